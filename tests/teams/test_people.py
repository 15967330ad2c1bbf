import pytest

from labeller.workspace.review.deciding import Decision
from labeller.workspace.review.reviews import FullReview
from tests.screen.keyboard import reviewing
from tests.teams.firm import LEAD


def flag_in(project, doc, field, seconds):
    with project.open() as ws:
        review = FullReview(ws)
        review.save(review.view(doc), Decision(field, "flag", spent=seconds * 1000))


def test_pace_leaves_idle_time_out_and_gives_the_time_left(firm):
    bob = firm.lead.by("bob")
    for doc, field, seconds in (("one", "rent", 20), ("two", "rent", 40), ("two", "start", 7200)):
        flag_in(bob, f"{doc}.txt", field, seconds)
    report = bob.json("status", "--people")
    own = report["people"]["bob"]
    assert (own["cells"], own["timed_cells"], own["cells_per_hour"]["value"]) == (3, 2, 120)
    assert own["cells_per_hour"]["interval"][0] < 120 < own["cells_per_hour"]["interval"][1]
    assert float(report["hours_left"]["value"]) == pytest.approx(report["cells_left"] / 120, abs=1e-3)
    assert report["people"][LEAD]["cells_per_hour"]["value"] is None


def test_changed_labels_and_wrong_acceptances_are_counted(firm):
    bob = firm.lead.by("bob")
    with reviewing(bob, doc="three.txt") as screen:
        screen.press("a", "a")
    firm.lead("label", "three", "rent", "--value", "1100", "--reason", "Net.")
    firm.lead("label", "three", "tenant", "--value", "Cedar Quay Inc")
    own = bob.json("status", "--people")["people"]["bob"]
    assert own["changed"]["value"] == own["accepted_wrong"]["value"] == 0.5
    with reviewing(firm.lead, size=(80, 24)) as screen:
        screen.press("U").wait_for("Labels that did not stand")
        assert "1/2  50%" in screen
