"""What a blind screen may show, and reconciling afterwards."""

import dataclasses

import pytest

from labeller.tui import bindings
from labeller.workspace.review.blind_review import BlindReview
from tests.driving import new_project
from tests.screen.keyboard import reviewing, showing
from tests.screen.samples import TEXT, add_run, cell, workspace_with
from tests.shared_data import LEASELENS, needs_shared

MARKER = "ZQXMARK"


def every_screen(project):
    """Each key of the review screen on each of the first fields, and the keys of whatever it opens."""
    seen = []
    with project.open() as ws, showing(BlindReview(ws), (160, 50)) as screen:
        assert MARKER not in repr(dataclasses.asdict(screen.session.view))
        for field in ("seller", "price", "billing"):
            for binding in bindings.BINDINGS["review"]:
                if binding.action in ("quit", "not_stated", "theme"):
                    continue
                for key in (binding.keys[0], "down", "?"):
                    seen.append([list(strip) for strip in screen.press(key).strips])
                screen.press(*["escape"] * 4, "[").go_to(field)
    return seen


@pytest.mark.trial
def test_no_pane_search_history_ranking_or_highlight_gives_an_answer_away(tmp_path):
    """Two workspaces differ only in what is hidden, so their blind screens must not differ at all."""
    screens = []
    for folder, planted in ((tmp_path / "plain", False), (tmp_path / "planted", True)):
        folder.mkdir()
        project = workspace_with(folder, {"a.txt": TEXT, "b.txt": TEXT + "b"})
        for field, value in (("seller", MARKER), ("price", "3000"), ("billing", "annual")):
            grounds = ["--value", value, "--rule", "1", "--reason", MARKER, "--quote", "$3,000.00"]
            project("label", "a.txt", field, *(grounds if planted else ["--absent"]))
        if planted:
            add_run(
                project, MARKER, {"a.txt": {"seller": {"value": MARKER, "quote": "Ruritania"}, "price": 90}}
            )
            project.by(MARKER)(
                "label", "b.txt", "seller", "--value", MARKER, "--rule", "1", "--reason", MARKER
            )
            project.by(MARKER)("label", "a.txt", "price", "--flag", "--reason", MARKER)
            project("mark", "a.txt", "--note", MARKER, "--tag", MARKER, "--held-out")
            project("release", "--withhold", "-m", MARKER)
            project("blind", "start", "--after", "0s", "--docs", "1")
            project("label", "a.txt", "seller", "--value", MARKER, "--blind")
            project("blind", "finish")
        project("blind", "start", "--after", "0s", "--docs", "1")
        screens.append(every_screen(project))
    assert MARKER not in repr(screens[1])
    assert "Quill Supply LLC" in repr(screens[1][0])
    assert screens[0] == screens[1]


def self_agreement(project):
    [found] = (each for each in project.json("agreement")["comparisons"] if each["kind"] == "self")
    return found["matches"], found["cells"]


@needs_shared
def test_a_pass_over_real_leases_from_start_through_agreement_to_reconciling(tmp_path):
    project = new_project(tmp_path / "ws")
    project("add", LEASELENS / "documents")
    project("import", "predictions", LEASELENS / "predictions/llm_structured.json")
    with reviewing(project) as screen:
        screen.press(*"a" * 100)
    project("blind", "start", "--after", "0s", "--docs", "3", "--seed", "4")
    with project.open() as ws, showing(BlindReview(ws), (80, 24)) as screen:
        while screen.session.left:
            screen.press(*(["1", "enter"] if screen.session.findings().candidates else ["x"]))
        assert "labeller agreement" in " ".join(screen.session.notice)
    matches, cells = self_agreement(project)
    assert 0 < matches < cells == 30

    with reviewing(project, (80, 24), queue="reconcile") as screen:
        assert screen.session.left == cells - matches
        assert all(words in screen for words in ("1 ann", "2 ann, blind"))
        (doc, field), blind = screen.place, screen.session.focus.cell_view.rivals[0].value
        screen.press("2", "enter").type("read more closely").press("enter")
        while screen.session.left:
            screen.press("1", "enter", "up", "enter")
    assert cell(project, field, doc)["value"] == blind
    assert project.json("log")[-1]["how"] == "adjudicated"
    assert self_agreement(project) == (matches, cells)
    assert "queue is empty" in project("reconcile")
