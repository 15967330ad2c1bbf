import json

import pytest

from labeller.workspace.review.deciding import Decision, decide
from labeller.workspace.review.document_views import open_view
from tests.commands.sample import edit, import_gold, sample_project


def add_run(project, name, **documents):
    path = project.root.parent / "run.json"
    path.write_text(json.dumps({f"{doc}.txt": fields for doc, fields in documents.items()}))
    project("import", "predictions", path, "--name", name)


@pytest.fixture
def project(tmp_path):
    project = sample_project(tmp_path)
    import_gold(project, rent=2500, furnished=None)
    import_gold(project, doc="b.txt", rent=None, tenant="Birch")
    add_run(project, "old", a={"rent": 30000, "furnished": True}, b={"rent": None})
    add_run(project, "new", a={"rent": 2500}, b={"tenant": "Birch"})
    return project


def test_json(project):
    report = project.json("score", "old", "new")
    old = report["runs"]["old"]
    assert [old[key] for key in ("tp", "fp", "fn", "missed", "invented", "wrong")] == [0, 2, 2, 1, 1, 1]
    assert old["metrics"]["held_out_accuracy"].items() >= {"hits": 0, "total": 0, "value": None}.items()
    assert (report["unlabelled"], report["self_agreement"], report["lifts"][0]["f1"]["value"]) == (4, None, 1)
    assert json.loads(project("score", "old", "new", "--format", "json")).keys() == report.keys()


def test_text_says_what_was_not_measured_and_quiet_drops_the_glossary(project):
    text, quiet = project("score", "--full"), project("--quiet", "score", "--full")
    for words in ("4 unlabelled", "(always abstain)", "Lift of new over old", "not measured", "▁█"):
        assert words in text
        assert words in quiet
    assert ("What the figures mean" in text, "What the figures mean" in quiet) == (True, False)


def test_a_release_keeps_its_gold_and_its_match_rules(project):
    project("release", "1.0.0")
    add_run(project, "near", a={"rent": 2510})
    edit(project, "schema.toml", 'type = "money"', 'type = "money"\nmatch.tolerance = 0.01')
    import_gold(project, doc="b.txt", tenant="Cinder")
    assert "within 1% of gold" in project("score", "near", "--full")
    now, then = (project.json("score", *options)["runs"] for options in ((), ("--release", "1.0.0")))
    assert [(runs["near"]["tp"], runs["new"]["tp"]) for runs in (now, then)] == [(1, 1), (0, 2)]


def test_slices_and_users_text(project):
    project("mark", "a", "--tag", "<b>|scan", "--held-out")
    run = project.json("score", "new")["runs"]["new"]
    assert list(run["slices"]) == ["held out", "not held out", "tag=<b>|scan"]
    assert run["metrics"]["held_out_accuracy"]["total"] == 1
    page = project("score", "new", "--format", "markdown", "--by", "tag")
    assert r"| tag=\<b\>\|scan | 1 |" in page
    assert "| held out |" not in page


def test_flagged_gold_is_withheld_unless_a_harness_would_score_it(project):
    import_gold(project, start="upon signing")
    project("label", "b", "tenant", "--flag", "--reason", "unsure")
    add_run(project, "typed", a={"start": "Upon signing"})
    native, harness = (project.json("score", "typed", "--rules", rules) for rules in ("native", "contractix"))
    assert (native["withheld"], native["runs"]["typed"]["tp"]) == (2, 0)
    assert (harness["withheld"], harness["as_typed"], harness["runs"]["typed"]["tp"]) == (1, 1, 1)


def test_the_gate_sets_the_exit_code(project):
    project("release", "1.0.0")
    project("score", "new", "--pin")
    assert "Gate passed" in project("score", "new", "--gate")
    failed = project.attempt("score", "old", "--gate", "--json")
    assert (failed.code, json.loads(failed.out)["gate"]["passed"]) == (1, False)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nwe"], "no run 'nwe'"),
        (["--rules", "lease"], "no match rules"),
        (["--format", "pdf"], "no format"),
        (["--release", "9"], "no release"),
        (["--by", "region"], "no slice"),
    ],
)
def test_refusals(project, arguments, words):
    assert words in project.refused("score", *arguments)


def test_self_agreement_and_a_run_on_screen_stand_beside_f1(project):
    with project.open() as ws:
        decide(ws, open_view(ws, "a.txt"), Decision("tenant", value="Alder", runs=("new",)))
    project("blind", "start", "--after", "0s", "--docs", "1")
    project("label", "a", "tenant", "--value", "Alder", "--blind")
    project("blind", "finish")
    text = project("score")
    assert "new was on screen while 1 of the 5 cells" in text
    assert "old was on screen" not in text
    assert "Self-agreement on 1 cell: 1.000" in text
    assert project.json("score")["self_agreement"]["cells"] == 1
