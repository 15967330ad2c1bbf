"""Other spellings of a gold value that count as right too."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from labeller.core.schema import Value


class Alternative(Struct, frozen=True, omit_defaults=True, gc=False):
    value: Value
    annotator: str
    part: str = ""
    """The path of the object's key that it is for."""
    rule: str | None = None
    reason: str | None = None
    runs: tuple[str, ...] = ()
    """The runs that gave it, when it was accepted."""

    @property
    def key_path(self) -> tuple[str, ...]:
        return tuple(self.part.split(".")) if self.part else ()


def of_key(also: Iterable[Alternative], path: str) -> tuple[Alternative, ...]:
    return tuple(replace(each, part="") for each in also if each.part == path)


def without_reasons(also: Iterable[Alternative]) -> tuple[Alternative, ...]:
    return tuple(replace(each, reason=None) for each in also)


def not_among(also: Iterable[Alternative], known: Iterable[Alternative]) -> tuple[Alternative, ...]:
    """Each value once, whoever accepted it."""
    seen, new = [(each.part, each.value) for each in known], []
    for each in also:
        if (each.part, each.value) not in seen:
            seen.append((each.part, each.value))
            new.append(each)
    return tuple(new)
