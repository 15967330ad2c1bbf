"""Pages to read: help, guidelines, a cell's history, precedents and the changelog."""

from typing import TYPE_CHECKING

from labeller.core.document import FrozenText
from labeller.core.events import Event
from labeller.core.field_types import type_of
from labeller.core.gold import alive_events
from labeller.core.inbox import thread_of
from labeller.core.marks import Reply
from labeller.core.plain_text import one_line
from labeller.core.schema import Field
from labeller.tui.bindings import TITLES
from labeller.tui.cell_lines import SYMBOLS, clause_words, precedent_line, rule_heading
from labeller.tui.key_file import key_file
from labeller.tui.lines import Line
from labeller.tui.modes.text_page import IndentedLine, TextPage
from labeller.tui.session import Session
from labeller.words.cell_rows import size_words
from labeller.words.cells import event_words, when
from labeller.words.differences import differences
from labeller.words.inbox import reply_words, speaker_words
from labeller.workspace.review.document_views import FullView

if TYPE_CHECKING:
    from labeller.quality.people import PeopleReport

_MOST_SPANS = 12
_IN_TEXT = (
    ("[-words-]", "struck", "are struck out on the page: they are not in the text, and cannot be selected"),
    ("words", "doubtful", "that OCR was unsure of"),
    ("‹ ›", "key", "a table has more columns that way"),
)


def help_page(session: Session) -> TextPage:
    mode = session.mode
    bindings = mode.bindings()
    column = max(len(binding.shown) for binding in bindings) + 2
    lines = [
        IndentedLine([(b.shown.ljust(column), "key"), (b.help, ""), (f"  {b.action}", "dim")], column)
        for b in bindings
    ]
    if mode.editor:
        lines += [
            IndentedLine([]),
            IndentedLine([("Typing replaces what was offered. ← or → keeps it for editing.", "dim")]),
            IndentedLine([("Alt with ←, →, b or f moves by a word, and Alt+Backspace deletes one.", "dim")]),
        ]
    if mode.context == "review":
        lines += [IndentedLine([]), IndentedLine([("Symbols", "strong")])]
        for symbol, style, meaning in SYMBOLS.values():
            lines.append(IndentedLine([(symbol.ljust(3), style), (meaning, "")], 3))
        lines += [IndentedLine([]), IndentedLine([("In the text", "strong")])]
        lines += [
            IndentedLine([(words, style), (f" {meaning}", "")], 3) for words, style, meaning in _IN_TEXT
        ]
    where = f'To change a key, write action = "key" under [{mode.context}] in {key_file()}'
    lines += [IndentedLine([]), IndentedLine([(where, "dim")])]
    return TextPage(session, f"Keys: {TITLES[mode.context].lower()}", lines)


def guidelines_page(session: Session) -> TextPage:
    guidelines, own = session.view.guidelines, next(iter(session.governing()), None)
    title = f"Guidelines {session.review.ws.guidelines_name(guidelines.hash)}"
    return markdown_page(session, title, guidelines.text, own.line if own else 0)


def notices_page(session: Session) -> TextPage:
    lines = [IndentedLine([("! ", "warn"), (notice, "")], 2) for notice in session.view.notices]
    nothing = [IndentedLine([("Nothing is known to have been left out of this document.", "dim")])]
    return TextPage(session, "Notices from reading the file", lines or nothing, room="column")


def history_page(session: Session) -> TextPage:
    focus, view = session.focus, session.view
    events = view.history.get(focus.name, [])
    alive = {event.id for event in alive_events(events, view.blind)}
    standing = {event.id for event in focus.cell_view.cell.standing}
    lines: list[Line] = []
    thread = thread_of(view.info.replies, view.declared, focus.name) if isinstance(view, FullView) else []
    said: list[Event | Reply] = [*events, *thread]
    for event in sorted(said, key=lambda each: each.time)[::-1]:
        if isinstance(event, Reply):
            lines += [
                [(f"{when(event.time)} ", "dim"), (speaker_words(event), "accent")],
                [(f"  {reply_words(event)}", "")],
            ]
            continue
        fate = "superseded" if event.id in alive else "undone"
        if event.id in standing or event.kind == "undo":
            fate = ""
        lines += [
            [(f"{when(event.time)} ", "dim"), (event.annotator, "accent"), (f" {fate}", "dim")],
            *_event_lines(
                view.frozen, focus.cell_view.field, event, events, "strong" if event.id in standing else ""
            ),
        ]
        if then := session.review.rule_as_cited(event):
            lines.append([(f"  Rule {then.id} then read: {then.title}. {then.text}", "warn")])
    paragraphs = [IndentedLine(line, 2) for line in lines or [[("No decision yet.", "dim")]]]
    return TextPage(session, f"History of {focus.name}", paragraphs, room="column")


def _event_lines(
    frozen: FrozenText | None, field: Field, event: Event, history: list[Event], style: str
) -> list[Line]:
    """A list or a checklist is told by how it differs from the label that it replaced, or stands against."""
    earlier = [e for e in history[: history.index(event)] if e.kind == "label"]
    before = next(reversed([e for e in earlier if e.id in event.supersedes] or earlier), None)
    size, changes, spans = None, [], list(event.evidence)
    if (
        before
        and before.value
        and event.value
        and before.shape == event.shape
        and not type_of(field).is_scalar
    ):
        found = differences(field, before.value, event.value, before.evidence, event.evidence, limit=None)
        size = size_words(field, event.value) if isinstance(event.value, list) else field.name
        size += f", {'against' if found else 'the same as'} {before.annotator}'s of {when(before.time)}"
        known = {(span.start, span.end) for span in before.evidence}
        changes, spans = found, [span for span in spans if (span.start, span.end) not in known]
    lines: list[Line] = [[("  " + event_words(field, event, size), style)]]
    lines += [[(f"  {words}", "warn")] for words in changes]
    lines += [
        [(f"  {clause_words(frozen, s)} “{one_line(s.quote, 200)}”", "dim")] for s in spans[:_MOST_SPANS]
    ]
    if len(spans) > _MOST_SPANS:
        lines.append([(f"  and {len(spans) - _MOST_SPANS:,} more", "dim")])
    return lines


def precedents_page(session: Session) -> TextPage:
    review, field = session.full_review, session.focus.cell_view.field
    lines: list[Line] = []
    for rule in session.governing():
        found = [precedent_line(*each) for each in review.precedents(rule.id, session.view.id)]
        lines += [rule_heading(rule, "strong"), *(found or [[("  No other document cites it.", "dim")]])]
    paragraphs = [IndentedLine(line, 2) for line in lines or [[("No rule names this field.", "dim")]]]
    return TextPage(session, f"Precedents for {field.name}", paragraphs)


def changelog_page(session: Session) -> TextPage:
    return markdown_page(session, "Changelog", session.full_review.changelog())


def people_page(session: Session, report: "PeopleReport") -> TextPage:
    from labeller.words.layout import table
    from labeller.words.people import people_blocks

    lines: list[Line] = []
    for block in people_blocks(report):
        lines += [
            [(block.title, "strong")],
            *([(row, "")] for row in table(block.rows).splitlines() if block.rows),
        ]
        lines += [*([(note, "dim")] for note in block.notes), []]
    return TextPage(session, "People", [IndentedLine(line, 2) for line in lines])


def markdown_page(session: Session, title: str, text: str, line_number: int = 0) -> TextPage:
    """It opens at that line of the text."""
    from labeller.tui.markdown import markdown_paragraphs

    paragraphs = markdown_paragraphs(text)
    start = next((i for i, paragraph in enumerate(paragraphs) if paragraph.line_number >= line_number), 0)
    return TextPage(session, title, paragraphs, start)
