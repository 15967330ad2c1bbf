"""What numbers, dates and durations share: the text is scanned for mentions of them."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any

from labeller.core.document import Span
from labeller.core.field_types.base import FieldType, ScoredCandidate
from labeller.core.scanning.mentions import Mention
from labeller.core.scanning.scans import Scans
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import Conventions

_BARE = 0.15


class MentionedType(FieldType):
    @abstractmethod
    def mentions(self, scans: Scans, field: Field) -> Iterator[Mention]: ...

    def conventions_shown(self, field: Field, raws: Iterable[Any]) -> Iterator[Conventions]:
        return map(self._conventions_of, {raw for raw in raws if isinstance(raw, str) and len(raw) <= 300})

    def _conventions_of(self, text: str) -> Conventions:
        return Conventions.of_number(text)

    def can_locate(self, field: Field) -> bool:
        return True

    def candidates(self, scans: Scans, field: Field, clause_starts: list[int]) -> Iterator[ScoredCandidate]:
        nearness = scans.nearness(field)
        for start, end, value, is_bare in self.mentions(scans, field):
            if not is_bare:
                yield nearness.prominence(start, end), start, end, value
            elif nearness.score(start, end) > 0.5:
                yield _BARE * nearness.prominence(start, end), start, end, value

    def values_inside(self, scans: Scans, field: Field, span: Span) -> list[Value]:
        inside = [
            one for one in self.mentions(scans, field) if span.start <= one.start and one.end <= span.end
        ]
        inside = [one for one in inside if not one.is_bare] or inside
        return list({self.key(field, one.value): one.value for one in inside}.values())
