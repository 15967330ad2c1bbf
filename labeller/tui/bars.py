"""The header, the message line and the footer."""

from functools import lru_cache

from labeller.core.events import TRAINING
from labeller.core.plain_text import counted
from labeller.tui.bindings import Binding, key_for, key_name
from labeller.tui.cell_lines import shortened
from labeller.tui.lines import Line, bar, fit, joined, width_of, wrap
from labeller.tui.session import Session
from labeller.workspace.review.document_views import DocumentView, FullView


def header(session: Session, width: int) -> Line:
    review, view, queue = session.review, session.view, session.review.queue
    index, (done, total) = queue.index(view.id), session.progress
    left = f"{queue.field or queue.name} {session.left:,} left" if queue.name != "open" or queue.field else ""
    run, version = review.run or session.focus.cell_view.run, review.ws.guidelines_name(view.guidelines.hash)
    wanted: list[Line] = [
        [(" ".join(_document_marks(view)), "warn")],
        [("" if view.blind else left, "accent")],
        [*bar(done, total, 10 if width >= 100 else 5), (f" {done:,}/{total:,}", "")],
        [(f"run {run}" if run and view.predictions(session.focus.name) else "", "dim")],
        [(review.ws.annotator, "accent")],
        [(f"guidelines {version}", "dim")],
    ]
    place = f"  {index + 1:,}/{len(queue.documents):,}" if index is not None else ""
    while (
        len(wanted) > 1 and width_of(joined(wanted, "   ")) > width - len(place) - min(len(view.id), 26) - 4
    ):
        wanted.pop()
    right = [*joined(wanted, "   "), (" ", "")]
    name = shortened(view.id, width - width_of(right) - len(place) - 3)
    title = fit([(f" {name}", "strong"), (place, "dim")], max(0, width - width_of(right)))
    return fit([*title, *right], width, "band")


def _document_marks(view: DocumentView) -> list[str]:
    marks = {
        "TRAINING" if (view.blind or "").startswith(TRAINING) else "BLIND": bool(view.blind),
        f"{counted(len(view.notices), 'notice')} ({key_for('notices')})": bool(view.notices),
    }
    if family := view.family:
        own = family.by_doc[view.id].short_name
        marks[f"{own} of {len(family.members)} texts ({key_for('next_text')})"] = True
    if isinstance(view, FullView):
        info = view.info
        marks |= {
            "unassisted": view.unassisted,
            "independent": view.independent,
            "excluded": bool(info.excluded),
            "held out": info.held_out,
            **{f"#{tag}": True for tag in info.tags[:3]},
            f"✉{len(info.notes)}": bool(info.notes),
        }
    return [mark for mark, applies in marks.items() if applies]


def footer(session: Session, width: int) -> Line:
    mode = session.mode
    help_key = None if mode.context in ("page", "wait") else mode.help_key
    return _hints(tuple(each for each in mode.bindings() if each.keys), help_key, width)


@lru_cache(maxsize=32)
def _hints(bindings: tuple[Binding, ...], help_key: str | None, width: int) -> Line:
    last: Line = [(help_key, "key"), (" help ", "dim")] if help_key else []
    line: Line = [(" ", "")]
    for binding in bindings:
        key = "1-9" if binding.shown == "1-9" else key_name(binding.keys[0])
        hint: Line = [(key, "key"), (f" {binding.hint}  ", "")]
        if binding.hint and width_of([*line, *hint, *last]) <= width + 1:
            line += hint
    line[-1] = line[-1][0].rstrip(), ""
    return fit([*fit(line, width - width_of(last)), *last], width, "band")


def message_rows(session: Session, width: int) -> list[Line]:
    """The message, then the mode's prompt."""
    rows = wrap(session.message, width - 2, 2, 3) if session.message else []
    if prompt := session.mode.prompt(width - 2):
        rows.append(prompt)
    return [fit([(" ", ""), *row], width) for row in rows or [[]]]
