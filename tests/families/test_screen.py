"""The screen over a family's texts."""

import re

import pytest

from labeller.workspace.review.blind_review import BlindReview
from tests.families.leases import RAISED, cell, places, raise_rent
from tests.screen.keyboard import reviewing, showing


def test_the_menu_links_an_amendment_and_takes_the_link_back(unlinked):
    with reviewing(unlinked, doc="first.txt") as screen:
        assert "no family" in screen.press("F")
        screen.press(*"mjjjj", "enter").type("lease").press("enter")
        assert "amdt 1 of 2 texts (F)" in screen
        assert unlinked.json("show", "first")["amends"] == "lease.txt"
        assert "It does not amend lease.txt" in screen.press("m")
        screen.press(*"jjjj", "enter")
        assert "texts (F)" not in screen
    assert unlinked.json("show", "first")["family"] == []


def test_one_key_goes_round_the_texts_and_the_fields_stay(family):
    with reviewing(family, (80, 24), doc="first.txt") as screen:
        screen.go_to("options").press("home")
        for name, words in [
            ("second", "Second amendment"),
            ("lease", "between Quill"),
            ("first", "First am"),
        ]:
            screen.press("F")
            assert f"of 3: {name}.txt" in screen and words in screen
            assert screen.place[0] == "first.txt"


def test_a_candidate_from_an_amendment_is_saved_with_its_document(family):
    with reviewing(family, doc="lease.txt") as screen:
        assert "amdt 1 §1" in screen.go_to("rent")
        screen.press(re.search(r"│ (\d) 2,750", screen.text)[1], "enter")
    assert (cell(family, "rent")["value"], places(family, "rent")) == (2750, [("first.txt", "$2,750.00")])


def test_search_covers_the_family_and_no_other_document(family):
    with reviewing(family, doc="lease.txt") as screen:
        screen.go_to("ends").type("/900").press("enter")
        assert not (screen.session.hits and screen.session.hits.spans)
        screen.press("escape").type("/June 30, 2029").press("enter", "e", "enter", "enter", "enter")
    assert places(family, "ends") == [("second.txt", "June 30, 2029")]


def test_a_saved_span_is_shown_in_its_text_and_confirming_keeps_it(family):
    raise_rent(family)
    family("label", "lease", "ends", "--value", "2026-03-31", "--quote", "March 31, 2026")
    with reviewing(family.by("ben"), (80, 24), doc="lease.txt") as screen:
        assert "A later amendment mentions" in screen.go_to("ends")
        assert "payable in zloty" in screen.go_to("rent")
        screen.press("a")
    assert places(family, "rent") == [("first.txt", RAISED)]


def test_a_blind_pass_shows_the_amendments(family):
    raise_rent(family)
    ben = family.by("ben")
    ben("blind", "start", "--second-opinion", "--docs", "1")
    with ben.open() as ws, showing(BlindReview(ws), (80, 24)) as screen:
        assert "First amendment" in screen.press("F")


def test_the_name_typed_is_the_base_though_it_is_every_documents_type_too(unlinked):
    with reviewing(unlinked, doc="second.txt") as screen:
        screen.press(*"mjjjj", "enter").type("lease").press("enter")
    assert unlinked.json("show", "second")["amends"] == "lease.txt"


@pytest.mark.parametrize("doc", ["lease.txt", "second.txt"])
def test_an_amendment_leads_to_the_section_of_the_base(family, doc):
    with reviewing(family, doc=doc) as screen:
        screen.type("/Section 2").press("enter", "ctrl+g")
        [lit] = screen.session.pane.followed
        assert screen.session.view.frozen.text[lit.start : lit.end].startswith("2. Rent. The rent is $2,500")


def test_stepping_through_sentences_passes_from_text_to_text(family):
    with reviewing(family, (80, 24), doc="lease.txt") as screen:
        screen.go_to("options").press("c", "o")
        quotes = [screen.press(key).session.mode.span.quote for key in "j" * 25 + "k" * 30]
    assert not any("━" in quote for quote in quotes)
    assert any("June 30, 2029" in quote for quote in quotes) and quotes[-1].startswith("This lease")
