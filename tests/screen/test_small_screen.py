"""What gets the room at 80x24."""

from labeller.workspace.review.training_review import TrainingReview
from tests.screen.keyboard import reviewing, showing


def right_side(screen):
    return [line[41:-1].strip() for line in screen.lines[1:-2]]


def prose(screen):
    return " ".join(right_side(screen))


def test_the_value_in_focus_is_whole_in_the_list_and_clicks_find_their_fields(demo):
    with reviewing(demo, (80, 24)) as screen:
        assert right_side(screen)[2] == "Alder Yard Holdings, LLC"
        assert screen.click("property_type").place[1] == "property_type"
        assert screen.click("tenant_name").place[1] == "tenant_name"


def test_the_words_around_the_evidence_and_the_candidates_come_before_the_hits(demo):
    with reviewing(demo, (80, 24)) as screen:
        screen.go_to("base_rent_amount")
        assert "pay base rent of $30,000.00 per year, in equal monthly" in prose(screen)
        assert "a security deposit of $5,000.00" in prose(screen)
        assert [row for row in right_side(screen)[:-1] if row][-1].endswith("likely places")


def test_hits_stay_in_view_when_no_value_is_stated_and_a_click_goes_there(demo):
    with reviewing(demo, (80, 24)) as screen:
        rows = right_side(screen.go_to("premises_area_sqft"))
        first = next(i for i, row in enumerate(rows) if row.endswith("likely places")) + 1
        screen.click(rows[first])
        assert screen.session.hits.current == screen.session.findings().term_hits[0]


def test_a_long_note_and_a_long_reply_stay_in_view_as_they_are_typed(demo):
    words = "Is the suffix part of the name, or 契約 should it be dropped here?"
    with reviewing(demo, (80, 24)) as screen:
        for keys in (["f"], ["enter", "k", "M"]):
            screen.press(*keys).type(words)
            assert "› Is the suffix" in screen and "here?" in screen
        assert "Ω" in screen.type(" and on" * 40 + "Ω")


def test_the_scoreboard_has_room_for_the_names(demo):
    with reviewing(demo, (80, 24)) as screen:
        assert "premises_area_sqft" in screen.press("S") and "wrong missed invented" in screen


def test_training_offers_no_key_that_it_refuses(demo):
    demo("training", "start", "--for", "kim", "--docs", "1")
    with demo.by("kim").open() as ws, showing(TrainingReview(ws), (200, 40)) as screen:
        assert "correct" in screen.lines[-1]
        assert "flag" not in screen.lines[-1] and "undo" not in screen.lines[-1]
        assert "Which rule" in screen.press("1") and "new rule" not in screen
