"""Previewing the next release, and making it."""

from functools import partial

from labeller.core.plain_text import counted
from labeller.core.records import Release
from labeller.tui.bindings import key_for
from labeller.tui.modes.pages import changelog_page, markdown_page
from labeller.tui.modes.prompts import Confirming, Prompt
from labeller.tui.modes.waiting import Waiting
from labeller.tui.session import Session
from labeller.words.changelog import size_words
from labeller.workspace.releases.releasing import make_release


def start_release(session: Session) -> None:
    review = session.full_review
    blocked = sum(review.queue_size(state) for state in ("flagged", "disputed", "stale"))

    def released(made: Release) -> None:
        session.reload()
        if not review.hides():
            session.push(changelog_page(session))
        session.message = [(f"✓ Released {made.version}: ", "good"), (size_words(made.counts), "")]

    def release(message: str) -> None:
        session.push(
            Waiting(session, partial(make_release, message=message, withhold=bool(blocked)), released)
        )

    def ask(proposed: Release) -> None:
        if not review.hides():
            session.push(markdown_page(session, f"Not released yet: {proposed.version}", proposed.changelog))
        label = f"{key_for('done', 'prompt')} releases {proposed.version}. Message:"
        session.push(Prompt(session, label, release, precious=True))

    def try_out() -> None:
        session.push(Waiting(session, partial(make_release, withhold=bool(blocked), dry_run=True), ask))

    if blocked:
        cells = counted(blocked, "flagged, disputed or stale cell")
        session.push(Confirming(session, f"Release, withholding {cells}?", try_out))
    else:
        try_out()
