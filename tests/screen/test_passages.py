"""Checking passages in the text."""

import pytest

from tests.parts.loans import CAP, WAIVER, bring, loans
from tests.screen.keyboard import reviewing
from tests.screen.samples import cell, quotes

LAW = "The law of Erewhon governs."
TEXT = f"""1. Limits

First things come first. The cap is low; Gull Ltd bears the rest. Nothing else is owed.

A new paragraph starts here.

2. Law

{LAW}
"""
WHOLE = "The cap is low; Gull Ltd bears the rest."


def predicted(tmp_path, passages, text=None):
    project = loans(tmp_path, "b" if text else "a")
    if text:
        (tmp_path / "a.txt").write_text(text)
        project("add", tmp_path / "a.txt")
    bring(project, "predictions", {"a": {"limits": passages}})
    return project


def opened(project):
    return reviewing(project, (80, 24), doc="a.txt", field="limits")


def saved(project):
    assert cell(project, "limits")["value"] == (quotes(project, "limits") or None)
    return cell(project, "limits")["value"]


def test_each_passage_takes_one_key(tmp_path):
    project = predicted(tmp_path, [CAP, LAW, WAIVER])
    with opened(project) as screen:
        screen.press("c", "a", "x", "a", "enter", "enter")
    assert saved(project) == [CAP, WAIVER]
    assert [span["part"] for span in cell(project, "limits")["evidence"]] == ["0", "1"]


def test_no_passage_left_is_not_stated(tmp_path):
    project = predicted(tmp_path, [LAW])
    with opened(project) as screen:
        screen.press("c", "x", "enter", "enter")
    assert (cell(project, "limits")["state"], saved(project)) == ("gold", None)


@pytest.mark.parametrize(
    ("keys", "passage"),
    [
        ("", WHOLE),
        ("]", f"{WHOLE} Nothing else is owed."),
        ("{", f"First things come first. {WHOLE}"),
        ("{][}", WHOLE),
        ("j", "Nothing else is owed."),
        ("k", "First things come first."),
        ("hhL", "cap is low; Gull Ltd bears the"),
        ("p", f"First things come first. {WHOLE} Nothing else is owed."),
        ("c", TEXT[: TEXT.index("\n\n2.")]),
    ],
)
def test_a_passage_is_added_whole_and_its_ends_move(tmp_path, keys, passage):
    project = predicted(tmp_path, [LAW], TEXT)
    with opened(project) as screen:
        screen.type("cao/bears").press("enter", *keys, "enter", "enter", "enter", "enter")
    assert saved(project) == [passage, LAW]


def test_a_predicted_passage_gets_other_ends(tmp_path):
    project = predicted(tmp_path, ["The cap is low", LAW], TEXT)
    with opened(project) as screen:
        screen.press("c", "e", "s", "enter", "a", "a", "enter", "enter")
    assert saved(project) == [WHOLE, LAW]


def test_a_selection_on_the_main_screen_adds_one_passage_and_keeps_the_rest(tmp_path):
    project = predicted(tmp_path, [LAW], TEXT)
    with opened(project) as screen:
        screen.type("/bears").press("enter", "e", "s", "enter", "a", "a", "enter", "enter")
    assert saved(project) == [WHOLE, LAW]


def test_a_long_passage_is_read_to_its_end_before_it_is_accepted(tmp_path):
    long = " ".join(f"Sentence number {number} limits what is owed." for number in range(60))
    project = predicted(tmp_path, [long], f"1. Limits\n\n{long}\n")
    with opened(project) as screen:
        assert "1 to check" in screen.press("c", "a")
        read = ""
        while "1 to check" in screen:
            read = screen.text
            screen.press("a")
        assert read.count("owed.") > 2 and "59" in read
        screen.press("enter")
    assert saved(project) == [long]


def test_a_passage_that_the_text_lacks_is_selected_and_never_accepted(tmp_path):
    project = predicted(tmp_path, [CAP.replace("lost profit", "any lost profit")])
    with opened(project) as screen:
        assert "does not have these words" in screen.press("c", "a")
        screen.press("e", "s", "enter", "a", "enter", "enter")
    assert saved(project)[0].startswith(CAP)


def test_a_passage_is_saved_as_the_text_spells_it(tmp_path):
    project = predicted(tmp_path, [LAW.upper()])
    with opened(project) as screen:
        screen.press("c", "a", "enter", "enter")
    assert saved(project) == [LAW]


def test_a_new_passage_starts_after_the_last_and_says_where_it_overlaps(tmp_path):
    project = predicted(tmp_path, [CAP])
    with opened(project) as screen:
        assert "overlaps" not in screen.press("c", "a", "o")
        assert "overlaps passage 1" in screen.press("{")
        screen.press("}", "enter", "enter", "enter", "enter")
    assert saved(project) == [CAP, WAIVER]
