"""Precision against coverage, and the report's first screen."""

import random
from decimal import Decimal

import pytest

from labeller.quality.score.thresholds import ThresholdCounter, lowest_that_holds
from tests.gating.sample import write_rows
from tests.scoring.collection import Collection


def thresholds(documents):
    counter = ThresholdCounter()
    for given in documents:
        counter.add(len(given), given)
    return counter.result()


def test_one_threshold_needs_59_right_answers_and_two_need_72():
    sure = [(Decimal("0.9"), True)]
    assert lowest_that_holds(thresholds([sure] * 59), 0.95).least == 0.9
    assert lowest_that_holds(thresholds([sure] * 58), 0.95) is None
    unsure = [[(Decimal("0.1"), False)]] * 50
    assert lowest_that_holds(thresholds([sure] * 71 + unsure), 0.95) is None
    assert lowest_that_holds(thresholds([sure] * 72 + unsure), 0.95).least == 0.9


def test_many_cells_of_a_few_documents_show_little():
    assert lowest_that_holds(thresholds([[("high", True)] * 40] * 5), 0.9) is None


def test_a_named_threshold_rarely_falls_short():
    """Precision rises evenly from 0.8 to 1 with confidence, so it is 0.95 from 0.5 up."""
    rng, named = random.Random(1), []
    for _ in range(60):
        confidences = [rng.random() for _ in range(700)]
        found = lowest_that_holds(thresholds([(c, rng.random() < 0.8 + c / 5)] for c in confidences), 0.93)
        named += [found.least] if found else []
    assert len(named) > 30
    assert sum(least < 0.3 for least in named) <= 3


@pytest.fixture
def deals(tmp_path):
    deals = Collection(tmp_path, errors=(0.2, 0.03))
    rows = [
        {"doc": doc, "field": name, "value": value, "confidence": 0.3 if value == 7 else 0.92}
        for doc, fields in deals.answers["old"].items()
        for name, value in fields.items()
    ]
    deals.project("import", "predictions", write_rows(tmp_path / "sure.jsonl", rows), "--name", "sure")
    return deals


def test_the_score_plots_and_names_the_threshold_on_one_screen(deals):
    deals.label(deals.cells())
    text = deals.project("score", "sure")
    assert "holds from confidence 0.9 up" in text
    assert "● sure" in text
    assert len(text.splitlines()) <= 23
    assert len(deals.project("score", "sure", "--full").splitlines()) > 50
    run = deals.project.json("score", "sure")["runs"]["sure"]
    assert (run["threshold"], [each["least"] for each in run["thresholds"]]) == (
        Decimal("0.9"),
        [Decimal("0.2"), Decimal("0.9")],
    )
    assert float(run["thresholds"][1]["coverage"]["value"]) == pytest.approx(deals.accuracy("old"))
    assert "too few labels" in deals.project("score", "sure", "--precision", "99.9%")
    assert "Precision, as" not in deals.project("score", "new")


def test_a_sample_names_one_and_picked_cells_do_not(deals):
    deals.label(deals.differing())
    assert "No threshold is named" in deals.project("score", "sure", "--precision", "0.1")
    deals.label(deals.draw("--cells", 200, "--seed", 1))
    assert "holds from confidence 0.9 up" in deals.project("score", "sure", "--sample")
