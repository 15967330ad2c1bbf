"""Starting, labelling, guarding and closing a blind pass."""

import json
from datetime import timedelta

import pytest

from labeller.workspace.agreement.blind_sampling import read_delay
from labeller.workspace.demo import open_demo
from labeller.workspace.review.blind_review import BlindReview
from tests.driving import Project
from tests.screen.keyboard import reviewing, showing
from tests.screen.samples import GUIDELINES, TEXT, cell, workspace_with

DOCS = [f"{letter}.txt" for letter in "abcdef"]


@pytest.fixture
def labelled(tmp_path):
    project = workspace_with(tmp_path, {doc: TEXT + doc for doc in DOCS})
    for doc in DOCS[:5]:
        project("label", doc, "price", "--value", "2500", "--rule", "2")
        project("label", doc, "units", "--value", "40")
    return project


def start(project, *options):
    return project.json("blind", "start", "--after", "0s", *options)["docs"]


@pytest.mark.parametrize(
    ("text", "hours"), [("24h", 24), ("0", 0), ("1.5 Days", 36), ("1h 30min", 1.5), ("1w", 168)]
)
def test_delays(text, hours):
    assert read_delay(text) == timedelta(hours=hours)


@pytest.mark.parametrize("text", ["24", "soon", "", "-1h", "2 months", "999999w"])
def test_a_delay_that_is_not_one_is_refused(labelled, text):
    assert "such as 24h" in labelled.refused("blind", "start", f"--after={text}")


def test_too_few_says_when_enough_will_qualify(labelled):
    assert "enough will at 20" in labelled.refused("blind", "start", "--docs", "3")
    assert "label 5 more, or pass --docs 5" in labelled.refused("blind", "start")
    assert labelled.json("blind", "status") == []


def test_the_sample_is_seeded_shuffled_and_only_of_own_documents(labelled):
    draws = []
    for seed in (1, 1, 2):
        draws.append(start(labelled, "--docs", "5", "--seed", seed))
        assert "has a blind pass open" in labelled.refused("blind", "start")
        labelled("blind", "finish")
    assert draws[0] == draws[1] != draws[2]
    assert sorted(draws[0]) == DOCS[:5] != draws[0]


def test_labels_by_a_model_an_import_or_someone_else_take_a_second_opinion(labelled, tmp_path):
    bo = labelled.by("bo")
    (tmp_path / "gold.jsonl").write_text(json.dumps({"id": "f.txt", "units": 40}))
    bo("import", "gold", tmp_path / "gold.jsonl", "--origin", "human")
    bo("label", "f.txt", "price", "--value", "1", "--origin", "model")
    assert "self-agreement does not apply" in bo.refused("blind", "start", "--after", "0s", "--docs", "1")
    assert sorted(start(bo, "--second-opinion", "--docs", "6")) == DOCS
    assert start(labelled, "--second-opinion", "--docs", "1") == ["f.txt"]


def test_blind_labels_never_vote(labelled):
    [doc] = start(labelled, "--docs", "1")
    labelled("label", doc, "price", "--value", "3000", "--blind")
    other = next(each for each in DOCS if each != doc)
    assert "not in this blind pass" in labelled.refused("label", other, "price", "--absent", "--blind")
    assert cell(labelled.by("bo"), "price", doc)["value"] == 2500
    assert labelled.json("release")["counts"]["labels"] == 10


def test_showing_answers_needs_confirmation_and_is_recorded(labelled):
    labelled("release")
    first, second = start(labelled, "--docs", "2")
    for command in (
        ["show", first],
        ["log"],
        ["log", first],
        ["changelog"],
        ["diff", "1.0.0"],
        ["review", first],
    ):
        assert "blind reveal" in labelled.refused(*command)
    assert "2,500" not in labelled.refused("label", first, "price", "--value", "1")
    labelled("show", "f.txt")
    labelled("blind", "reveal", first)
    labelled("show", first)
    with reviewing(labelled, doc="f.txt") as screen:
        screen.type(f"l/{second}").press("enter")
        assert "is recorded. Go on?" in screen
        assert screen.press("n", "escape").place[0] == "f.txt"
        assert labelled.json("blind", "status")[0]["revealed"] == [first]
        assert screen.type(f"l/{second}").press("enter", "y").place[0] == second
    assert labelled.json("blind", "status")[0]["revealed"] == [first, second]


def test_ordinary_review_steps_around_the_documents_of_the_pass(labelled):
    start(labelled, "--docs", "5")
    with reviewing(labelled, field="seller") as screen:
        assert screen.place == ("f.txt", "seller")
        assert "2,500.00" not in screen.go_to("price").press("p")
        assert screen.press("escape", "k", "x").place[0] == "f.txt"
    assert labelled.json("blind", "status")[0]["revealed"] == []


def test_a_pass_is_resumed_under_its_pinned_guidelines_and_closes_once_answers_are_seen(labelled):
    docs = start(labelled, "--docs", "2")
    (labelled.root / "guidelines.md").write_text(GUIDELINES.replace("net price", "gross price"))
    with labelled.open() as ws, showing(BlindReview(ws)) as screen:
        assert "net price" in screen
        screen.press("1", "enter", "x", "u", "x")
    with labelled.open() as ws, showing(BlindReview(ws)) as screen:
        assert screen.place == (docs[1], "price")
        assert "2/4" in screen.lines[0]
        assert "blind pass is finished" in screen.press("x", "x")
        labelled("show", docs[0])
        assert "has been closed" in screen.press("u")
    assert labelled.json("blind", "status")[0]["done"] == 4


def test_the_demo_allows_a_pass_at_once(tmp_path):
    open_demo(tmp_path, "ann").close()
    demo = Project(tmp_path)
    assert demo.json("blind", "start")["kind"] == "second_opinion"
    demo("blind", "finish")
    with reviewing(demo) as screen:
        screen.press("a")
    assert demo.json("blind", "start")["kind"] == "self"


def test_the_log_hides_others_on_a_shared_document_until_it_is_finished(labelled):
    labelled("assign", "bo", "cy", "--doc", "f.txt", "--overlap", "100%")
    labelled.by("bo")("label", "f.txt", "seller", "--value", "Secret Ltd")
    for command in (["log"], ["log", "f.txt", "--json"], ["show", "f.txt"]):
        outcome = labelled.by("cy").attempt(*command)
        assert "Secret" not in outcome.out
        assert "hidden until" in outcome.err
    assert "Secret" in labelled("log")
