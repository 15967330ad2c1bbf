"""Proposing a release's version from what changed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from labeller.core.plain_text import counted, listed
from labeller.core.schema import Field, Schema

_NUMBERED = re.compile(r"(v?)(\d+)(?:\.(\d+)(?:\.(\d+)(?:[-+].*)?)?)?")


class Proposal(NamedTuple):
    version: str
    step: str
    """first, major, minor or patch."""
    why: str


def propose(
    earlier: Sequence[str], before: Schema, after: Schema, kinds: Mapping[str, int], otherwise: str
) -> Proposal:
    """`kinds` counts the changed cells. `otherwise` says what is new where none is added or corrected."""
    numbered = [match for version in earlier if (match := _NUMBERED.fullmatch(version))]
    if not numbered:
        return Proposal("1.0.0", "first", "no earlier release has a number" if earlier else "a first release")
    major, minor, patch = max(tuple(int(part or 0) for part in match.groups()[1:]) for match in numbered)
    prefix = numbered[-1][1]
    if meanings := list(changed_meanings(before, after)):
        return Proposal(f"{prefix}{major + 1}.0.0", "major", f"a major step, as {listed(meanings, 3)}")
    if added := kinds.get("added"):
        why = f"a minor step, for {counted(added, 'new label')}"
        return Proposal(f"{prefix}{major}.{minor + 1}.0", "minor", why)
    cause = counted(kinds["corrected"], "correction") if kinds.get("corrected") else otherwise
    return Proposal(f"{prefix}{major}.{minor}.{patch + 1}", "patch", f"a patch, for {cause} and no new label")


def changed_meanings(before: Schema, after: Schema) -> Iterator[str]:
    """Each way in which a harness for the last release could misread this one."""
    for name, doc_type in before.types.items():
        if name not in after.types:
            yield f"the type {name} is gone"
            continue
        today = after.types[name]
        for old in doc_type.active.values():
            new = today.active.get(today.current_names.get(old.name, ""))
            if new and new.name != old.name:
                yield f"{old.name} is now {new.name}"
            else:
                yield from _changed(old.name, old, new)


def _changed(place: str, old: Field, new: Field | None) -> Iterator[str]:
    """A new choice, key or item is safe."""
    if new is None:
        yield f"{place} is no longer labelled"
    elif moved := [k for k in ("type", "revision", "unit", "currency") if getattr(old, k) != getattr(new, k)]:
        yield f"{place} has another {moved[0]}"
    else:
        for key in ("choices", "types", "items", "severities"):
            yield from (f"{place} lost {each}" for each in getattr(old, key) if each not in getattr(new, key))
        for name, part in old.keys.items():
            yield from _changed(f"{place}.{name}", part, new.keys.get(name))
        if old.of:
            yield from _changed(f"{place}[]", old.of, new.of)


def version_rank(version: str) -> tuple[int, ...]:
    """For sorting. A name without a number is lowest, and 1.0.0-b is below 1.0.0."""
    if not (match := _NUMBERED.fullmatch(version)):
        return ()
    return (*(int(part or 0) for part in match.groups()[1:]), "-" not in version)
