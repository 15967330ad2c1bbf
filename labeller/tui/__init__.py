"""The review screen: the only Textual code."""

import gc
import sys

from labeller.core.plain_text import counted, one_line
from labeller.tui.app import ReviewApp
from labeller.tui.modes.base import Mode
from labeller.tui.modes.contest import Contest
from labeller.tui.modes.reviewing import Reviewing
from labeller.tui.session import Session
from labeller.workspace.review.desks import Desk
from labeller.workspace.review.offers import contenders

_GREETINGS = {
    "demo": [
        "Welcome to the demo",
        "These leases are fictional, and some predictions are wrong on purpose.",
        "Right? Press a. Wrong? Press a candidate's digit, then Enter.",
    ]
}


def _resting_modes(session: Session) -> list[Mode]:
    question = session.focus.question
    settling = session.desk.route.name in ("disputed", "reconcile")
    if settling and question.contested and len(contenders(question)) > 1:
        return [Reviewing(session), Contest(session)]
    return [Reviewing(session)]


def review_app(desk: Desk, greeting: str | None = None) -> ReviewApp:
    session = Session(desk, _resting_modes)
    session.notice = _GREETINGS.get(greeting or "", [])
    return ReviewApp(session)


def review_in_terminal(desk: Desk, greeting: str | None = None) -> list[str]:
    """Returns what to print once the screen has closed."""
    # Keys get their turn sooner while candidates are being found in another thread.
    sys.setswitchinterval(0.001)
    app = review_app(desk, greeting)
    try:
        app.run()
    finally:
        app.session.remember()
        gc.unfreeze()
    if app.return_code:
        raise SystemExit(app.return_code)
    session = app.session
    lines = [f"{counted(session.decided.total(), 'decision')} saved."] * bool(session.decided)
    return lines + [f"Typed and not saved: {one_line(session.unsent or '')}"] * bool(session.unsent)
