"""Pages to read: help, guidelines, a cell's history, precedents and the changelog."""

from labeller.core.gold import alive_events
from labeller.core.plain_text import one_line
from labeller.tui.bindings import TITLES
from labeller.tui.cell_lines import SYMBOLS, clause_words, precedent_line, rule_heading
from labeller.tui.lines import Line
from labeller.tui.modes.text_page import IndentedLine, TextPage
from labeller.tui.session import Session
from labeller.words.cells import event_words, when


def help_page(session: Session) -> TextPage:
    mode = session.mode
    bindings = mode.bindings()
    column = max(len(binding.shown) for binding in bindings) + 2
    lines = [IndentedLine([(b.shown.ljust(column), "key"), (b.help, "")], column) for b in bindings]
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
    return TextPage(session, f"Keys: {TITLES[mode.context].lower()}", lines)


def guidelines_page(session: Session) -> TextPage:
    guidelines, own = session.view.guidelines, next(iter(session.governing()), None)
    title = " ".join(filter(None, ("Guidelines", guidelines.version)))
    return markdown_page(session, title, guidelines.text, own.line if own else 0)


def history_page(session: Session) -> TextPage:
    focus, view = session.focus, session.view
    events = view.history.get(focus.name, [])
    alive = {event.id for event in alive_events(events, view.blind)}
    standing = {event.id for event in focus.cell_view.cell.standing}
    lines: list[Line] = []
    for event in reversed(events):
        fate = "superseded" if event.id in alive else "undone"
        if event.id in standing or event.kind == "undo":
            fate = ""
        lines += [
            [(f"{when(event.time)} ", "dim"), (event.annotator, "accent"), (f" {fate}", "dim")],
            [("  " + event_words(focus.cell_view.field, event), "strong" if event.id in standing else "")],
            *([(f"  {clause_words(s)} “{one_line(s.quote, 200)}”", "dim")] for s in event.evidence),
        ]
        if then := session.review.rule_as_cited(event):
            lines.append([(f"  Rule {then.id} then read: {then.title}. {then.text}", "warn")])
    paragraphs = [IndentedLine(line, 2) for line in lines or [[("No decision yet.", "dim")]]]
    return TextPage(session, f"History of {focus.name}", paragraphs, room="column")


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


def markdown_page(session: Session, title: str, text: str, line_number: int = 0) -> TextPage:
    """It opens at that line of the text."""
    from labeller.tui.markdown import markdown_paragraphs

    paragraphs = markdown_paragraphs(text)
    start = next((i for i, paragraph in enumerate(paragraphs) if paragraph.line_number >= line_number), 0)
    return TextPage(session, title, paragraphs, start)
