"""The review screen: the only Textual code."""

import gc
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from labeller.core.plain_text import counted, one_line
from labeller.tui.app import ReviewApp
from labeller.tui.bindings import key_for
from labeller.tui.key_file import load_keys
from labeller.tui.mode import Mode
from labeller.tui.modes.prompts import Confirming
from labeller.tui.modes.reviewing import Reviewing
from labeller.tui.session import CommonModes, Session
from labeller.workspace.review.cell_views import contenders
from labeller.workspace.review.reviews import Review

if TYPE_CHECKING:
    from labeller.workspace.training import Lesson


def _demo_greeting() -> list[str]:
    return [
        "Welcome to the demo",
        "These leases are fictional, and some predictions are wrong on purpose.",
        f"Right? Press {key_for('accept')}. "
        f"Wrong? Press a candidate's digit, then {key_for('choose', 'rule')}.",
    ]


def _resting_modes(session: Session) -> list[Mode]:
    cell_view = session.focus.cell_view
    settling = session.review.queue.name in ("disputed", "reconcile")
    if settling and cell_view.contested and len(contenders(cell_view)) > 1:
        from labeller.tui.modes.contenders import Contenders

        return [Reviewing(session), Contenders(session)]
    return [Reviewing(session)]


def _help(session: Session) -> Mode:
    from labeller.tui.modes.pages import help_page

    return help_page(session)


def _look_up(session: Session) -> None:
    from labeller.tui.modes.looking_up import LookingUp

    session.push(LookingUp(session))


def _follow_reference(session: Session) -> None:
    from labeller.tui.modes.looking_up import LookingUp

    LookingUp(session).follow_nearest()


def _lesson(session: Session, lesson: "Lesson", then: Callable[[], None]) -> Mode:
    from labeller.tui.modes.lesson import LessonPage

    return LessonPage(session, lesson, then)


def review_app(review: Review, greeting: str | None = None) -> ReviewApp:
    session = Session(
        review, CommonModes(_resting_modes, Confirming, _help, _look_up, _follow_reference, _lesson)
    )
    if greeting == "demo":
        session.notice = _demo_greeting()
    return ReviewApp(session)


def review_in_terminal(review: Review, greeting: str | None = None) -> list[str]:
    """Returns what to print once the screen has closed."""
    load_keys()
    # Keys get their turn sooner while candidates are being found in another thread.
    sys.setswitchinterval(0.0002)
    app = review_app(review, greeting)
    try:
        app.run()
    finally:
        app.session.remember()
        gc.unfreeze()
    if app.crashed or app.return_code:
        raise SystemExit(app.return_code or 1)
    session = app.session
    lines = []
    if session.decided:
        lines.append(f"{counted(session.decided.total(), 'decision')} saved.")
    unsent = (
        session.unsent,
        session.unadded_rule,
        *(editor.unsent() for editor in session.kept_editors.values()),
    )
    return lines + [f"Typed and not saved: {one_line(typed)}" for typed in unsent if typed]
