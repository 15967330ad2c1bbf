"""Every key draws the same screen in two workspaces that differ in hidden answers.

The keys come from the table of bindings, so a new one is pressed without being listed here.
"""

import pytest

from labeller.tui.bindings import BINDINGS
from labeller.workspace.review.queue_names import LISTED
from labeller.workspace.review.queues import QUEUES, ListedQueue, QueueItem
from labeller.workspace.review.reviews import FullReview
from tests.screen.keyboard import reviewing, showing
from tests.visibility.twins import PLAIN, SECRET, SECRETS, copy_of, make_twin, without_chance

TOTALS = {"R"}
"""A release is of the whole gold. It may count hidden answers, and must still not show one."""


def screens_after(project, key):
    """In the hidden document if it may be opened. Enter goes on into whatever the key has opened."""
    with project.open() as ws:
        doc = PLAIN if FullReview(ws).hides(SECRET) else SECRET
    with reviewing(project, (120, 30), doc=doc) as screen:
        seen = [screen.go_to("law").text]
        for each in (key, "y" if key in TOTALS else "enter"):
            if not screen.session.finished:
                seen.append(screen.press(each).text)
    return without_chance("\n".join(seen))


@pytest.mark.parametrize("key", [binding.keys[0] for binding in BINDINGS["review"]])
@pytest.mark.trial
def test_no_key_tells_the_twins_apart(twins, key, tmp_path):
    first, second = (screens_after(copy_of(twin, tmp_path / "copy"), key) for twin in twins)
    assert not [secret for secret in SECRETS if secret in first + second]
    assert first == second or key in TOTALS


@pytest.mark.parametrize("queue", [*QUEUES, *LISTED])
def test_no_queue_tells_the_twins_apart(twins, queue, tmp_path):
    outcomes = [copy_of(twin, tmp_path / "copy").attempt("review", "--queue", queue) for twin in twins]
    assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize("situation", ["shared", "unassisted"])
def test_a_queues_reasons_are_not_shown_where_answers_are_hidden(tmp_path, situation):
    with make_twin(tmp_path, situation, 0).open() as ws:
        review = FullReview(ws)
        review.queue = ListedQueue(
            "failures", [QueueItem(doc, "tenant", (SECRETS[0],)) for doc in (SECRET, PLAIN)]
        )
        with showing(review) as screen:
            assert screen.place == (SECRET, "tenant") and SECRETS[0] not in screen
            assert SECRETS[0] in screen.press("]")
