"""A contract and its amendments: their order, and their texts read as one."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from labeller.core.document import IN_DOCUMENT, Clause, FrozenText, Span
from labeller.core.events import Event
from labeller.core.layout import Layout
from labeller.core.marks import DocumentInfo

_BETWEEN = "\n\n" + "━" * 24 + "\n\n"
"""It has no word, so no search or candidate finds it."""


def in_order(family: Iterable[DocumentInfo]) -> list[DocumentInfo]:
    """Each comes after what it amends, and otherwise in the order of linking."""
    waiting = {info.id: info for info in sorted(family, key=lambda info: (info.amendment, info.id))}
    ordered = []
    while waiting:
        # Two copies can each make half of a circle, which then has no first document.
        first = next((doc for doc, info in waiting.items() if info.amends not in waiting), None)
        ordered.append(waiting.pop(first or next(iter(waiting))))
    return ordered


class Member(NamedTuple):
    doc: str
    edition: str
    frozen: FrozenText
    rank: int
    """Its place in the family's order."""
    start: int = 0
    """In the joined text."""

    @property
    def end(self) -> int:
        return self.start + len(self.frozen.text)

    @property
    def short_name(self) -> str:
        return f"amdt {self.rank}" if self.rank else "base"


@dataclass(frozen=True)
class FamilyText(FrozenText):
    """A document's own text, at its own offsets, and then the others of its family.

    Whatever searches or shows one text thus covers them all. Spans of it are never stored as they are.
    """

    members: tuple[Member, ...] = ()
    own: str = ""

    def __hash__(self) -> int:
        return hash((self.own, *(member.edition for member in self.members)))

    @cached_property
    def by_doc(self) -> dict[str, Member]:
        return {member.doc: member for member in self.members}

    def member_at(self, offset: int) -> Member:
        return self.members[max(0, bisect_right(self.members, offset, key=lambda each: each.start) - 1)]

    def in_a_text(self, offset: int, *, backwards: bool) -> int:
        """An offset between two texts moves to the nearest character of one."""
        member = self.member_at(offset)
        if offset < member.end or member is self.members[-1]:
            return offset
        return (
            len(member.frozen.text.rstrip()) + member.start - 1 if backwards else member.end + len(_BETWEEN)
        )

    def page_at(self, offset: int) -> int | None:
        member = self.member_at(offset)
        return member.frozen.page_at(offset - member.start)

    def text_of(self, doc: str) -> FrozenText | None:
        return self.by_doc[doc].frozen if doc in self.by_doc else None

    def stored(self, span: Span) -> Span | None:
        """With the offsets of the one text that it is in. None if it runs out of that text."""
        member = self.member_at(span.start)
        if span.end > member.end:
            return None
        if member.doc == self.own:
            return span
        found = member.frozen.span(span.start - member.start, span.end - member.start)
        return replace(found, part=span.part, doc=member.doc, text_hash=member.frozen.hash)

    def has(self, span: Span) -> bool:
        """Whether a stored span is in a text that the family has today."""
        return not span.doc or bool((text := self.text_of(span.doc)) and text.hash == span.text_hash)

    def joined(self, spans: Iterable[Span]) -> tuple[Span, ...]:
        """The reverse of `stored`, without the spans that the family does not have."""
        return tuple(self._joined(span) for span in spans if self.has(span))

    def _joined(self, span: Span) -> Span:
        if not span.doc:
            return span
        shift = self.by_doc[span.doc].start
        return replace(self.span(span.start + shift, span.end + shift), part=span.part)


def joined_evidence(family: FamilyText | None, spans: Iterable[Span]) -> tuple[Span, ...]:
    return family.joined(spans) if family else tuple(span for span in spans if not span.doc)


def joined_event(family: FamilyText | None, event: Event) -> Event:
    if not any(span.doc for span in event.evidence):
        return event
    return replace(event, evidence=joined_evidence(family, event.evidence))


def join(own: str, texts: Sequence[Member]) -> FamilyText:
    members: list[Member] = []
    for member in sorted(texts, key=lambda each: (each.doc != own, each.rank)):
        members.append(member._replace(start=members[-1].end + len(_BETWEEN) if members else 0))
    layout = Layout(
        tuple(replace(each, at=each.at + m.start) for m in members for each in m.frozen.layout.struck),
        tuple(
            replace(each, start=each.start + m.start, end=each.end + m.start)
            for m in members
            for each in m.frozen.layout.tables
        ),
        tuple(
            replace(each, start=each.start + m.start, end=each.end + m.start)
            for m in members
            for each in m.frozen.layout.doubtful
        ),
    )
    clauses = tuple(_moved(clause, m, own) for m in members for clause in m.frozen.clauses)
    text = _BETWEEN.join(member.frozen.text for member in members)
    return FamilyText(text, clauses, members[0].frozen.pages, layout, tuple(members), own)


def _moved(clause: Clause, member: Member, own: str) -> Clause:
    if member.doc == own:
        return clause
    path = f"{member.doc}{IN_DOCUMENT}{clause.path}"
    return replace(clause, path=path, start=clause.start + member.start, end=clause.end + member.start)
