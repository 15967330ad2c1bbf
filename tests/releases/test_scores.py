"""Each run's score before and after a change of the gold, and the warning of drift."""

import json

import pytest

from tests.commands.sample import edit, files_in, import_gold
from tests.driving import new_project
from tests.shared_data import LEASELENS, needs_shared

RUN = LEASELENS / "predictions" / "llm_structured.json"
EARLIER = LEASELENS / "history" / "v3-before-gap-fill-40" / "gold"
STEPS = {
    "text": ("add", LEASELENS / "documents"),
    "old": ("import", "gold", EARLIER),
    "new": ("import", "gold", LEASELENS / "gold"),
    "run": ("import", "predictions", RUN),
    "release": ("release", "--withhold"),
}
VALUES = {"tenant": "Alder", "rent": 2500, "furnished": True, "start": "2024-03-01"}
OTHERS = {"tenant": "Birch", "rent": 1, "furnished": False, "start": None}


def import_run(project, name="model", **documents):
    path = project.root.parent / f"{name}.json"
    path.write_text(json.dumps({f"{doc}.txt": values for doc, values in documents.items()}))
    project("import", "predictions", path, "--name", name)


def f1(project, *options):
    return project.json("score", "model", *options)["runs"]["model"]["f1"]


@needs_shared
@pytest.mark.parametrize(
    "order",
    ["text run old release new release", "old release new release run", "old release text run new release"],
)
@pytest.mark.parametrize(
    "start",
    [["--pack", "lease"], ["--from", EARLIER], ["--from", LEASELENS / "gold"], ["--from", RUN]],
    ids=["pack", "old", "new", "run"],
)
def test_the_41_gaps_of_leaselens(tmp_path, start, order):
    project = new_project(tmp_path / "ws", *start)
    for step in order.split():
        project(*STEPS[step])
    for text in (
        project("changelog", "--rules", "leaselens"),
        project("diff", "1.0.0", "1.0.1", "--rules", "leaselens"),
    ):
        for words in ("41 changes in 17 documents", "F1 0.718 to 0.803", "all 41 equal `llm_structured`"):
            assert words in text
        assert text.count("drifting toward `llm_structured`") == 1
    assert "all 41 equal" in project("changelog")
    run = project.json("diff", "1.0.0", "--rules", "leaselens")["runs"]["llm_structured"]
    assert (float(run["f1_before"]), float(run["f1_after"])) == pytest.approx((0.7178, 0.8033), abs=5e-5)
    assert run["changes_matching"] == 41
    scored = project.json("score", "llm_structured", "--release", "1.0.1", "--rules", "leaselens")
    assert scored["runs"]["llm_structured"]["f1"] == pytest.approx(run["f1_after"])


def test_new_labels_are_no_drift_and_corrections_are(project):
    import_run(project, a=VALUES, b=VALUES)
    import_run(project, "other", a=OTHERS | {"rent": 2500})
    import_gold(project, rent=7)
    project("release")
    for doc in ("a.txt", "b.txt"):
        import_gold(project, doc=doc, **VALUES)
    run = project.json("diff", "1.0.0")["runs"]["model"]
    assert (run["changes_matching"], run["corrections_matching"], run["drifting"]) == (8, 1, False)
    for doc in ("a.txt", "b.txt"):
        import_gold(project, doc=doc, **OTHERS)
    project("release")
    import_gold(project, **VALUES)
    assert "drifting" not in project("diff", "1.1.0")
    import_gold(project, doc="b.txt", rent=2500, tenant="Cinder")
    runs = project.json("diff", "1.1.0")["runs"]
    assert [(run["changes_matching"], run["drifting"]) for run in runs.values()] == [(5, True), (1, False)]
    import_gold(project, doc="b.txt", start="2020-01-01")
    assert "drifting" not in project("diff", "1.1.0")
    import_gold(project, doc="b.txt", start="2024-03-01")
    assert "drifting toward model" in project.attempt("release").err


def test_not_stated_equals_only_a_run_that_says_so(project):
    import_run(project, a={"rent": None})
    import_gold(project, rent=1, tenant="Alder")
    project("release")
    import_gold(project, rent=None, tenant=None)
    run = project.json("diff", "1.0.0")["runs"]["model"]
    assert (run["changes_matching"], run["f1_before"], run["f1_after"]) == (1, 0, None)


@pytest.mark.parametrize("rules", ["native", "leaselens", "contractix", "snout"])
def test_the_scores_are_those_of_score_across_a_rename_and_an_exclusion(project, rules):
    import_run(project, a=VALUES, b=VALUES)
    import_gold(project, **VALUES | {"rent": 3})
    import_gold(project, doc="b.txt", **OTHERS | {"rent": 2500})
    project("release")
    edit(project, "schema.toml", "fields.tenant]", 'fields.lessee]\nwas = ["tenant"]')
    project("mark", "b", "--exclude", "a draft")
    frozen = project.json("release", "--rules", rules)["runs"]
    wanted = [f1(project, "--rules", rules, "--release", version) for version in ("1.0.0", "2.0.0")]
    assert wanted[0] != wanted[1]
    for versions in (["1.0.0"], ["1.0.0", "2.0.0"]):
        assert project.json("diff", *versions, "--rules", rules)["runs"] == frozen
    assert [frozen["model"]["f1_before"], frozen["model"]["f1_after"]] == pytest.approx(wanted)


def test_scoring_again_changes_no_export(project, tmp_path, monkeypatch):
    import_gold(project, **VALUES)
    import_run(project, a=VALUES)
    project("release", "--rules", "contractix", "-m", "### Scores")
    import_gold(project, rent=1)
    assert project.json("release")["rules"] == "contractix"
    project("export", "--out", tmp_path / "first")
    import_run(project, "later", a=OTHERS)
    entry = project.json("changelog", "--rules", "snout")[0]["changelog"]
    assert (entry.count("### Scores"), "snout" in entry, "contractix" in entry) == (1, True, False)
    assert "2,500.00 → 1.00" in entry
    assert "`later`: F1 0.000 to" in project("changelog")
    monkeypatch.setattr("labeller.workspace.releases.entries.MOST_UNASKED", 1)
    assert "--rules contractix` scores every run" in project.attempt("changelog").err
    project("export", "--out", tmp_path / "second")
    assert files_in(tmp_path / "first") == files_in(tmp_path / "second")


@pytest.mark.parametrize("command", [["release"], ["changelog"], ["diff", "1.0.0"]])
def test_unknown_rules_are_refused(project, command):
    import_gold(project, rent=1)
    project("release")
    assert "leaselens" in project.refused(*command, "--rules", "leaselns")
