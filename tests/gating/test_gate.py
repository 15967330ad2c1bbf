"""Pinning, gating and the history, through `score`."""

import json

import pytest

from labeller.db import log
from labeller.db.log import Row
from labeller.quality.score.gate import MeasuredRun
from labeller.workspace.base import now
from labeller.workspace.scores import score_history
from labeller.workspace.teams.bundles import DamagedBundle
from labeller.workspace.teams.vetting import vet_records
from labeller.workspace.visibility import NOTHING_HIDDEN
from tests.commands.sample import edit, import_gold
from tests.gating.sample import DOCS, add_run, conforms, write_rows, wrong_rents


def baseline(project):
    return project.root / "labeller-baseline.json"


def gate(project, *arguments):
    return project.attempt("score", *arguments, "--gate")


def recorded(project):
    with project.open() as ws:
        return log.records(ws.db, MeasuredRun)


def trend(project, run, **options):
    with project.open() as ws:
        return [
            name
            for name, _ in score_history.trend(
                ws,
                score_history.measure(
                    ws, [run], options.get("release"), options.get("rules", "native"), NOTHING_HIDDEN
                )[1][0],
            )
        ]


def test_a_regression_beyond_what_is_allowed_fails(project):
    add_run(project, "good")
    add_run(project, "worse", wrong_rents(1))
    project("score", "good", "--pin")
    pinned = conforms(baseline(project).read_text(), "baseline")
    assert pinned["metrics"] == {"f1": {"baseline": 1.0, "allowed_regression": 0.02}}
    assert (pinned["pin"]["release"], pinned["pin"]["rulesets"]) == ("1.0.0", {"lease.flags": "1"})
    assert gate(project, "good").code == 0
    failed = gate(project, "worse")
    assert failed.code == 1
    assert "Gate FAILED: worse" in failed.out
    assert gate(project, "worse", "--allow", "f1=6%").code == 0
    both = json.loads(gate(project, "good", "worse", "--json").out)["gate"]
    assert [both["passed"], *(run["passed"] for run in both["runs"].values())] == [False, True, False]


@pytest.mark.parametrize(
    ("option", "limit", "code"),
    [
        ("--floor", "0.8", 0),
        ("--floor", "F1 = 90 %", 1),
        ("--floor", "f1:rent=0,5", 0),
        ("--floor", "f1:rent=0.51", 1),
        ("--floor", "held-out accuracy=0", 1),
        ("--ceiling", "hallucination_rate=1", 1),
        ("--ceiling", "unsupported_rate=0.2", 0),
        ("--ceiling", "unsupported_rate=0.1", 1),
        ("--floor", "hallucination_rate=0.1", 2),
        ("--floor", "f2=0.1", 2),
        ("--floor", "f1=80", 2),
        ("--floor", "f1=nan", 2),
        ("--allow", "f1=0.1", 2),
    ],
)
def test_limits_with_no_baseline_and_what_is_not_measured_never_passes(project, option, limit, code):
    add_run(project, "run", wrong_rents(3))
    assert project.attempt("score", "run", option, limit).code == code


def test_pinning_again_keeps_the_limits(project):
    add_run(project, "good")
    add_run(project, "worse", wrong_rents(3))
    project("score", "good", "--pin", "--floor", "recall=0.9")
    before = baseline(project).read_bytes()
    project("score", "good", "--pin")
    assert "fails the floor of 0.9" in project.refused("score", "worse", "--pin")
    assert "not measured" in project.refused("score", "good", "--pin", "--floor", "flag_f1=0.9")
    assert baseline(project).read_bytes() == before


def test_a_changed_pin_is_refused_with_the_way_forward(project):
    add_run(project, "run")
    project("score", "run", "--pin")
    assert "--rules native" in project.refused("score", "run", "--gate", "--rules", "leaselens")
    project("mark", DOCS[0], "--held-out")
    assert "--release 1.0.0" in project.refused("score", "run", "--gate")
    assert "labeller release" in project.refused("score", "run", "--pin")
    edit(project, "schema.toml", "0.01", "0.5")
    edit(project, "schema.toml", 'ruleset = "1"', 'ruleset = "2"')
    project("release")
    message = project.refused("score", "run", "--gate")
    assert "match rules have changed" in message
    assert "ruleset of lease.flags was 1 and is 2" in message
    assert gate(project, "run", "--release", "1.0.0").code == 0
    project("score", "run", "--pin")
    assert gate(project, "run").code == 0


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"labeller_baseline": 1', '"labeller_baseline": 2', "upgrade"),
        ("allowed_regression", "alowed_regression", "alowed_regression"),
        ("0.02", "2", "from 0 to 1"),
        ('"run":', "<<<<<<< HEAD", "not a readable baseline"),
        ('"f1"', '"f9"', "no metric"),
    ],
)
def test_a_damaged_baseline_is_refused(project, old, new, words):
    add_run(project, "good")
    assert "--pin" in project.refused("score", "good", "--gate")
    project("score", "good", "--pin")
    assert "elsewhere.json" in project.refused(
        "score", "good", "--baseline", "elsewhere.json", "--floor", "0"
    )
    edit(project, baseline(project).name, old, new)
    assert words in project.refused("score", "good", "--gate")


def test_a_checklist_violation_fails_whatever_the_figures(project):
    import_gold(project, doc=DOCS[0], flags={"no_break": "red", "high_deposit": False})
    project("release")
    add_run(project, "good", lambda n: {"flags": {"no_break": "red"}})
    add_run(project, "loud", lambda n: {"flags": {"no_break": "red", "high_deposit": "amber"}})
    add_run(project, "mute")
    failed = gate(project, "loud", "--floor", "0")
    assert failed.code == 1
    assert "lease-1.txt, high_deposit: raised, and not expected" in failed.out
    assert "violation" in project.refused("score", "loud", "--pin")
    assert project.json("brief", "loud")["failures"][0]["kind"] == "violation"
    project("score", "good", "--pin")
    assert [gate(project, run).code for run in ("good", "mute")] == [0, 1]


@pytest.mark.parametrize(
    "rows",
    [
        [{"doc": "other.txt", "rent": 1}],
        [{"doc": doc, "rent": "ask the agent"} for doc in DOCS],
        [{"doc": doc, "rent": None, "tenant": None} for doc in DOCS],
    ],
    ids=["other documents", "unreadable", "all null"],
)
def test_an_invalid_run_fails_and_is_written_nowhere(project, tmp_path, rows):
    project("import", "predictions", write_rows(tmp_path / "bad.jsonl", rows), "--name", "bad")
    assert "invalid" in project.attempt("score", "bad").err
    assert gate(project, "bad", "--floor", "0").code == 1
    assert "not pinned" in project.refused("score", "bad", "--pin", "--release", "1.0.0")
    assert not baseline(project).exists()
    assert not recorded(project)


def test_the_history_has_no_repeats_and_the_trend_only_comparable_scores(project):
    for count, run in enumerate("abc"):
        add_run(project, run, wrong_rents(count))
    for arguments in (["b"], ["a"], ["a", "b"], ["a", "--release", "1.0.0"], ["c", "--rules", "leaselens"]):
        project("score", *arguments)
    assert len(recorded(project)) == 3
    assert (trend(project, "a"), trend(project, "a", rules="leaselens")) == (["a", "b"], ["c"])
    project("mark", DOCS[0], "--exclude", "a duplicate")
    project("score", "c")
    project("release")
    project("score", "c")
    assert len(recorded(project)) == 4
    assert (trend(project, "a"), trend(project, "a", release="1.0.0")) == (["c"], ["a", "b"])


def test_a_release_that_withholds_an_unreadable_value_can_be_pinned(project):
    import_gold(project, doc="unwritten", rent="ask the agent")
    project("release", "--withhold")
    add_run(project, "run")
    project("score", "run", "--pin")
    assert gate(project, "run").code == 0
    [failure] = project.json("brief", "run", "--rules", "contractix")["failures"]
    assert failure["expected"] == "ask the agent"


def test_sync_refuses_a_damaged_score(project):
    with project.open() as ws:
        vet_records(ws, ws)
        with ws.db.writing():
            log.insert(ws.db, [Row("records", ("id", "score", "ann", now(), '{"run": 7}'))])
        with pytest.raises(DamagedBundle, match="history of scores"):
            vet_records(ws, ws)
