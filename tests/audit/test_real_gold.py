"""LeaseLens's gold, whichever way the workspace was made, and the other harnesses' kinds of value."""

import pytest

from benchmarks.audit import FIRST_GOLD, RUN_SETS, later_corrected, leaselens, trial
from labeller.core.document import stem
from tests.driving import Project, new_project
from tests.shared_data import CONTRACTIX, LEASELENS, needs_shared

pytestmark = needs_shared
starts = pytest.mark.parametrize("start", ["pack", "from"])
with_or_without_texts = pytest.mark.parametrize("texts", [True, False])
run_sets = pytest.mark.parametrize("runs", RUN_SETS, ids=len)


@starts
@with_or_without_texts
@run_sets
def test_the_first_suspects_were_later_corrected(tmp_path, start, texts, runs):
    hits, _, _ = later_corrected(leaselens(tmp_path / "ws", FIRST_GOLD / "gold", start, texts, runs))
    assert hits >= 24


@starts
@with_or_without_texts
@run_sets
def test_the_five_annual_rents_are_one_pattern(tmp_path, start, texts, runs):
    report = Project(leaselens(tmp_path / "ws", LEASELENS / "gold", start, texts, runs)).json("audit")
    [ratio] = [each for each in report["patterns"] if each["kind"] == "ratio"]
    assert (ratio["field"], "12 times" in ratio["words"]) == ("base_rent_amount", True)
    ends = [stem(doc).rpartition("-")[2][-6:] for doc in ratio["docs"]]
    assert ends == ["ex1089", "een749", "ex1011", "ex10x7", "nandco"]


@starts
def test_planted_errors_are_among_the_suspects(tmp_path, start):
    result = trial(tmp_path, 20, start)
    assert sum(map(bool, result.all_ranks)) >= 0.9 * len(result.all_ranks) >= 140
    assert max(result.suspects) < result.cells / 2


def test_objects_and_booleans(tmp_path):
    project = new_project(tmp_path / "ws", "--from", CONTRACTIX / "predictions.jsonl")
    project("add", CONTRACTIX / "documents")
    project("import", "predictions", CONTRACTIX / "predictions.jsonl", "--name", "haiku")
    project("import", "gold", CONTRACTIX / "gold" / "extraction.jsonl")
    suspects = project.json("audit")["suspects"]
    assert len(suspects) <= 4, "a code such as cash_settled is not expected in the text"
    differing = {each["field"] for each in suspects if each["run"]}
    assert differing == {"bonus", "anti_dilution_protection"}
