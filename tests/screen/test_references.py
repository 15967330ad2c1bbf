import pytest

from labeller.tui.themes import rich_style
from tests.screen.keyboard import reviewing
from tests.screen.samples import cell, quotes, workspace_with

FILLER = "The parties shall act in good faith at all times.\n\n" * 40
TEXT = f"""1. Definitions.

“Closing Date” means the Funding Date.

“Funding Date” means March 3, 2027, or the day that Section 3 gives.

“Buyer” means Heron Books Inc.

2. Sale. It was offered on May 5, 2020.

{FILLER}3. Delay. A delay adds nine working days.

{FILLER}4. Signing. The Buyer has signed on the Closing Date.

{FILLER}"""
ANSWERS = {
    "signed": {"value": "2020-01-01", "quote": "on the Closing Date"},
    "parties": {"value": ["Buyer"], "quote": "The Buyer has signed"},
}


@pytest.fixture
def deal(tmp_path):
    return workspace_with(tmp_path, {"a.txt": TEXT}, {"a.txt": ANSWERS})


def test_references_are_marked_without_a_key(deal):
    with reviewing(deal) as screen:
        screen.go_to("signed")
        screen.session.reveal(screen.session.view.frozen.span(0, 1))
        for _ in range(1000):
            screen.pause(0.02)
            marked = [piece for strip in screen.strips for piece in strip if piece.text == "Section 3"]
            if marked:
                break
        assert marked[0].style.color == rich_style("dark", "reference").color


@pytest.mark.parametrize("size", [(140, 40), (80, 24)])
def test_a_definition_is_shown_beside_the_text_which_stays(deal, size):
    with reviewing(deal, size) as screen:
        before = screen.go_to("signed").text
        assert "“Closing Date” means" in screen.press("d") and "4. Signing" in screen
        assert "“Buyer” means Heron" in screen.press("j")
        assert screen.press("escape").text == before


def test_jumps_are_retraced_one_by_one(deal):
    with reviewing(deal) as screen:
        pane = screen.go_to("signed").session.pane
        positions = [pane.position]
        for opening in ("“Closing Date” means", "“Funding Date” means", "3. Delay"):
            screen.press("ctrl+g")
            assert TEXT[pane.top :].startswith(opening)
            positions.append(pane.position)
        for position in reversed(positions[:-1]):
            assert screen.press("ctrl+o").session.pane.position == position
        assert "no jump to go back from" in screen.press("ctrl+o")


def test_any_term_is_found_by_its_name(deal):
    with reviewing(deal) as screen:
        assert "None is in view" in screen.press("G", "d")
        assert "No defined term has these words" in screen.press("/").type("fundx").press("enter")
        assert "March 3, 2027" in screen.press("backspace", "enter")
        screen.press("enter")
        assert TEXT[screen.session.pane.top :].startswith("“Funding Date”")


def test_typing_outlives_a_look_and_a_jump(deal):
    with reviewing(deal) as screen:
        screen.go_to("signed").press("c").type("2027-03")
        assert "“Closing Date” means" in screen.press("ctrl+t")
        screen.press("enter", "ctrl+o").type("-03").press("enter", "enter")
    assert cell(deal, "signed")["value"] == "2027-03-03"


def test_a_grid_stays_open_through_a_jump(deal):
    with reviewing(deal) as screen:
        grid = screen.go_to("parties").press("c").session.mode
        assert "“Buyer” means Heron" in screen.press("/").type("Buyer has").press("enter", "ctrl+t")
        assert "2. Sale" in screen.press("enter") and "4. Signing" not in screen
        assert screen.session.mode is grid
        assert "4. Signing" in screen.press("ctrl+o")


def test_the_value_in_a_definition_of_a_definition_is_the_first_candidate(deal):
    with reviewing(deal) as screen:
        screen.go_to("signed").press("1", "enter")
    assert (cell(deal, "signed")["value"], quotes(deal, "signed")) == ("2027-03-03", ["March 3, 2027"])


def test_a_selected_term_suggests_the_value_in_its_definition(tmp_path):
    with reviewing(workspace_with(tmp_path, {"a.txt": TEXT})) as screen:
        screen.go_to("signed").press("/").type("on the Closing Date").press("enter", "e", "enter", "down")
        assert screen.session.mode.value == "2027-03-03"


def test_a_short_definition_is_a_candidate_for_text(tmp_path):
    text = "“Chosen Law” means the law of Ruritania; nothing else.\n\nThe Chosen Law applies to the sale."
    project = workspace_with(tmp_path, {"a.txt": text})
    (project.root / "schema.toml").write_text(
        (project.root / "schema.toml").read_text().replace("governed by", "chosen law")
    )
    with reviewing(project) as screen:
        screen.go_to("law").press("/").type("Chosen Law applies").press("enter", "e", "enter", "down")
        assert screen.session.mode.value == "the law of Ruritania"


def test_no_candidate_has_only_a_sign_for_its_context(tmp_path):
    text = (
        "1. Parties. The seller is Quill Supply and Trading LLC, and the seller's agent is Heron Books Inc."
    )
    with reviewing(
        workspace_with(tmp_path, {"a.txt": text + " The seller owns Gull Ltd."}), (80, 24)
    ) as screen:
        rows = [line for line in screen.lines if "‹it›" in line]
        assert rows and all("…" in row for row in rows), screen
