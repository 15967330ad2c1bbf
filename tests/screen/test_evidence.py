"""Selecting, keeping and removing evidence."""

import pytest
from rich.cells import cell_len
from textual import events

from tests.screen.keyboard import reviewing
from tests.screen.samples import cell, quotes, workspace_with

AWKWARD = ["契約書の本文", "👨‍👩‍👧‍👦 ❤️", "e\u0301a\u0308", "a\tb\x0cc", "plain"]


def drag_over(screen, words):
    y = next(y for y, line in enumerate(screen.lines) if words in line[: screen.session.pane_size[0] + 20])
    x = cell_len(screen.lines[y].split(words)[0])
    screen.mouse(events.MouseDown, x, y).mouse(events.MouseMove, x + 1, y)
    return screen.mouse(events.MouseUp, x + len(words) - 1, y)


def test_a_value_and_its_evidence_are_corrected_at_80_by_24_by_keys_alone(typed):
    with reviewing(typed, (80, 24)) as screen:
        screen.go_to("signed").type("/March").press("enter").type("elll")
        assert "= 2024-03-04" in screen
        screen.press("enter", "enter", "enter")
    assert (cell(typed, "signed")["value"], quotes(typed, "signed")) == ("2024-03-04", ["March 4, 2024"])


@pytest.mark.parametrize(
    ("keys", "quote"),
    [
        ("", "two"),
        ("l", "two years"),
        ("llh", "two years"),
        ("HH", "term is two"),
        ("HHL", "is two"),
        ("w", "years"),
        ("b", "is"),
        ("l<)", "wo year"),
        ("s", "The term is two years and renews by itself."),
        ("ss", "The term is two years and renews by itself. Notice must be in writing."),
        ("c", "3. Term. The term is two years and renews by itself. Notice must be in writing."),
    ],
)
def test_selecting_by_character_word_sentence_and_clause(typed, keys, quote):
    with reviewing(typed) as screen:
        screen.go_to("term").type("e/two").press("enter").type(keys + "a")
    assert quotes(typed, "term") == [quote]


def test_spans_are_added_and_removed_and_undo_leaves_the_others_untouched(typed):
    with reviewing(typed) as screen:
        screen.go_to("price").type("+/net").press("escape").type("/billed").press("enter", "a")
        both = ["$3,000.00 with tax", "billed"]
        assert quotes(typed, "price") == both
        screen.go_to("price").type("+ca")
        assert len(quotes(typed, "price")) == 3
        screen.press("u")
        assert quotes(typed, "price") == both
        screen.press(".", "-", "a")
        assert quotes(typed, "price") == both[:1]
        screen.press("-", "a")
    assert quotes(typed, "price") == []


def test_an_approximate_anchor_shows_its_differences_and_counts_only_once_taken(typed):
    with reviewing(typed) as screen:
        assert "[-whole-]" in screen.go_to("term")
        screen.press("a", "]").go_to("term").press("t", "a")
    assert quotes(typed, "term") == []
    assert quotes(typed, "term", "b.txt") == ["The term is two years and renews by itself"]


def test_the_hits_of_an_ambiguous_anchor_are_stepped_through(typed):
    with reviewing(typed) as screen:
        assert "2 of 2" in screen.go_to("renews").press(".")
        screen.press("t", "a")
    assert [span["clause"] for span in cell(typed, "renews")["evidence"]] == ["4"]


@pytest.mark.parametrize("before", AWKWARD)
def test_offsets_and_highlights_are_right_after_awkward_text(tmp_path, before):
    project = workspace_with(
        tmp_path, {"a.txt": f"{before} Target Ltd sells.\n"}, {"a.txt": {"law": "sells"}}
    )
    with reviewing(project) as screen:
        drag_over(screen, "Target Ltd").press("enter", "enter", "enter").go_to("law")
        green = [s.text for s in screen.strips[2] if s.style.bgcolor.name == "#84d196"]
        assert green == ["sells"]
    shown = project.json("show", "a.txt")
    [span] = shown["fields"]["seller"]["evidence"]
    assert shown["text"][span["start"] : span["end"]] == span["quote"] == "Target Ltd"


def test_a_span_over_odd_spaces_equals_its_slice(tmp_path):
    project = workspace_with(tmp_path, {"a.txt": "Alpha  beta\u00a0gamma\tdelta\nepsilon end\n"})
    with reviewing(project) as screen:
        screen.go_to("law").type("/Alpha").press("enter").type("ellll").press("enter", "enter", "enter")
    shown = project.json("show", "a.txt")
    [span] = shown["fields"]["law"]["evidence"]
    assert shown["text"][span["start"] : span["end"]] == span["quote"]
    assert span["quote"].split() == ["Alpha", "beta", "gamma", "delta", "epsilon"]


def test_editing_evidence_on_the_last_page_leaves_the_view_where_it_is(tmp_path):
    text = (
        "".join(f"{n}. Clause. Words of clause {n}.\n\n" for n in range(1, 200)) + "The price is $5.00 net.\n"
    )
    project = workspace_with(tmp_path, {"a.txt": text}, {"a.txt": {"price": 5}})
    with reviewing(project) as screen:
        screen.go_to("price").press("a").go_to("price")
        top = screen.session.pane.top
        screen.type("ela")
        assert (screen.session.pane.top, screen.place) == (top, ("a.txt", "price"))
    assert top > 0
    assert quotes(project, "price") == ["$5.00 net"]


def test_changed_evidence_survives_a_look_at_another_field_and_holds_up_quitting(typed):
    with reviewing(typed) as screen:
        screen.go_to("price").press("-", "j", "q")
        assert "Evidence that you changed is not saved" in screen
        screen.press("n", "k", "a")
    assert quotes(typed, "price") == []
