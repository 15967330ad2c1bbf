"""The warning that the labelled cells are unlike the rest."""

import json
import random

import pytest

from tests.gating.sample import conforms
from tests.scoring.collection import FIELDS, Collection
from tests.screen.keyboard import reviewing

WARNING = "The labelled cells are unlike the rest"


@pytest.fixture
def deals(tmp_path):
    return Collection(tmp_path)


def warning(deals, *runs):
    return deals.project.json("score", *runs)["selection_warning"]


def test_imported_labels_on_disagreements_are_warned_of_everywhere(deals, monkeypatch):
    monkeypatch.chdir(deals.folder)
    project = deals.project
    deals.label(deals.differing()[:30])
    said = warning(deals, "old")
    assert "the runs disagree in 100% of the labelled cells and" in said
    assert "labeller sample" in said
    assert WARNING in project("score")
    assert WARNING in project("brief", "old")
    assert conforms(project("brief", "old", "--json"), "brief")["selection_warning"] == said
    gated = json.loads(project("score", "old", "--floor", "f1=0.1", "--json"))
    assert gated["gate"]["runs"]["old"]["selection_warning"] == said
    with reviewing(project, (80, 24)) as screen:
        assert WARNING in screen.press("S")
    project("release")
    assert warning(deals, "--release", "1.0.0") == said
    project("export", "--out", "gold")
    for page in ("DATACARD.md", "CHANGELOG.md"):
        assert WARNING in (deals.folder / "gold" / page).read_text()
    assert WARNING in project("gate", "gold", "old.jsonl", "--floor", "f1=0.1")
    assert project.json("gate", "gold", "old.jsonl", "--floor", "f1=0.1")["selection_warning"] == said


def test_a_label_records_its_queue_unless_the_cell_was_gone_to_by_hand(deals):
    with reviewing(deals.project, queue="disagree") as screen:
        doc, _ = screen.place
        by_hand = next(name for name in FIELDS if (doc, name) not in deals.differing())
        screen.go_to(by_hand).press("a", "a", "a")
    assert [each["queue"] for each in deals.project.json("log")] == [None, "disagree", "disagree"]
    assert "2 of 3 labels came from the disagree queue" in warning(deals)
    deals.project("release")
    deals.project("export", "--out", deals.folder / "gold")
    assert "| disagree | 2 |" in (deals.folder / "gold/DATACARD.md").read_text()


def test_one_field_alone_is_unlike_the_rest(deals):
    deals.label([(doc, "rent") for doc in deals.truth])
    assert "the field rent makes up 100% of the labelled cells and 0% of the others" in warning(deals)


@pytest.mark.parametrize("documents", [1, 5, 40, 120])
def test_documents_chosen_blindly_give_no_warning(deals, documents):
    docs = random.Random(documents).sample(sorted(deals.truth), documents)
    deals.label([(doc, name) for doc in docs for name in FIELDS])
    assert warning(deals) is None


def test_a_labelled_sample_points_to_the_flag_that_weights_it(deals):
    deals.draw("--cells", 4, "--seed", 1)
    with reviewing(deals.project, queue="sample") as screen:
        screen.press(*"aaaa")
    assert "score --sample" in warning(deals)
