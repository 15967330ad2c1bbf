import csv
import json

from labeller.workspace.agreement.report import self_agreement
from labeller.workspace.review.deciding import Decision, decide
from labeller.workspace.review.document_views import open_view
from tests.commands.sample import import_gold
from tests.driving import new_project
from tests.shared_data import CORPORA, needs_shared


def only(project, kind):
    [found] = [each for each in project.json("agreement")["comparisons"] if each["kind"] == kind]
    return found


def at_once(project, doc, field, values, **more):
    """Everyone opens the document before anyone decides."""
    with project.open() as ws:
        view = open_view(ws, doc)
        for ws.annotator, value in values.items():
            decide(ws, view, Decision(field, value=value, **more))


def own_pass(project):
    project("label", "a", "rent", "--value", "2500", "--rule", "1.1", "--quote", "$2,500.00 a month")
    project("label", "a", "furnished", "--absent")
    project("label", "b", "rent", "--absent")
    project("blind", "start", "--after", "0s", "--docs", "2")
    project("label", "a", "rent", "--value", "30000", "--blind", "--quote", "$30,000.00")


def test_nothing_to_compare(project):
    assert project.json("agreement")["comparisons"] == []
    assert "there has been no blind pass" in project("agreement")


def test_a_pass_from_open_to_reconciled(project):
    own_pass(project)
    early = only(project, "self")
    assert (early["cells"], early["withheld"], early["disagreements"]) == (1, 1, [])
    assert "in progress" in project("agreement") and "2,500" not in project("agreement")
    with project.open() as ws:
        assert self_agreement(ws) == "open"
    project("label", "a", "furnished", "--absent", "--blind")
    project("label", "b", "rent", "--absent", "--blind")
    done = only(project, "self")
    assert (done["cells"], done["matches"], done["blind_pass"]["in_progress"]) == (3, 2, False)
    assert done["positive_agreement"]["value"] == done["evidence_overlap"]["value"] == 0
    assert done["fields"]["furnished"]["choices"]["cohen_kappa"]["status"] == "undefined"
    assert done["fields"]["furnished"]["positive_agreement"]["status"] == "undefined"
    assert 0 < done["delay"]["least"] <= done["delay"]["most"]
    assert "rule 1.1" in project("agreement")
    project("label", "a", "rent", "--value", "30000", "--reason", "reconciled")
    assert only(project, "self") == done
    with project.open() as ws:
        assert self_agreement(ws).matches == 2


def test_labels_after_a_reveal_are_left_out(project):
    own_pass(project)
    project("blind", "reveal", "a")
    project("label", "a", "furnished", "--absent", "--blind")
    found = only(project, "self")
    assert (found["cells"], found["blind_pass"]["after_reveal"]) == (1, 1)
    assert "a.txt were shown" in project("agreement")


def test_a_second_opinion_is_filed_by_who_made_the_first_labels(project):
    import_gold(project, "--origin", "model", rent=2500)
    project.by("bo")("label", "a", "furnished", "--absent")
    project("blind", "start", "--second-opinion", "--docs", "1")
    project("label", "a", "rent", "--value", "2500", "--blind")
    project("label", "a", "furnished", "--value", "yes", "--blind")
    assert (only(project, "model")["matches"], only(project, "between")["matches"]) == (1, 0)
    assert "does not apply: the first labels came from a model" in project("agreement")
    assert "does not apply: the first labels came from someone else" in project("agreement")


def test_only_independent_labels_count_and_adjudicating_changes_nothing(project):
    at_once(project, "a.txt", "rent", {"ann": 2500, "bo": 30000})
    project("label", "b", "rent", "--absent")
    project.by("bo")("label", "b", "rent", "--absent")
    before = project.json("agreement")
    assert (only(project, "between")["cells"], only(project, "between")["matches"]) == (1, 0)
    project("label", "a", "rent", "--value", "30000", "--reason", "bo is right")
    project.by("bo")("label", "a", "rent", "--value", "30000")
    assert project.json("agreement") == before


def test_a_model_label_that_the_person_saw(project):
    project.by("bot")("label", "a", "rent", "--value", "2500", "--origin", "model")
    project("label", "a", "rent", "--value", "2500")
    found = only(project, "model")
    assert (found["cells"], found["matches"], found["on_screen"]) == (1, 1, 1)


def with_choices(folder, choices, docs):
    (folder / "s.toml").write_text(
        f'[types.case.fields.kind]\ntype = "choice"\nchoices = {json.dumps(choices)}'
    )
    project = new_project(folder / "ws", "--schema", folder / "s.toml")
    for doc in docs:
        (folder / doc).write_text(f"Case {doc}")
    project("add", *(folder / doc for doc in docs))
    return project


@needs_shared
def test_fleiss_1971_through_real_labels(tmp_path):
    head, *rows = csv.reader((CORPORA / "fleiss-1971" / "diagnoses.csv").read_text().splitlines())
    project = with_choices(tmp_path, sorted({v for r in rows for v in r[1:]}), [f"{r[0]}.txt" for r in rows])
    for row in rows:
        at_once(project, f"{row[0]}.txt", "kind", dict(zip(head[1:], row[1:], strict=True)))
    found = only(project, "between")
    assert (found["cells"], len(found["pairs"]), found["choices"]["cohen_kappa"]) == (30, 15, None)
    assert round(float(found["fields"]["kind"]["choices"]["fleiss_kappa"]["value"]), 3) == 0.430
    assert "0.430" in project("agreement")


def test_anchoring(tmp_path):
    docs = [f"{n}.txt" for n in range(20)]
    project = with_choices(tmp_path, ["lease", "nda"], docs)
    rows = [json.dumps({"doc": doc, "field": "kind", "value": "lease"}) for doc in docs]
    (tmp_path / "run.jsonl").write_text("\n".join(rows))
    project("import", "predictions", tmp_path / "run.jsonl", "--name", "m")
    assert "not a share" in project.refused("anchoring", "--share", "20")
    hidden = project.json("anchoring", "--share", "50%", "--seed", "3")["in_share"]
    assert "unassisted_share = 0.5" in (project.root / "schema.toml").read_text()
    right = 0
    with project.open() as ws:
        for n, doc in enumerate(docs):
            view = open_view(ws, doc)
            value = "nda" if view.unassisted and n % 2 else "lease"
            right += view.unassisted and value == "lease"
            decide(ws, view, Decision("kind", value=value, runs=tuple(view.predictions("kind"))))
    run = project.json("anchoring")["runs"]["m"]
    assert (run["unassisted"]["hits"], run["unassisted"]["total"]) == (right, hidden)
    assert run["assisted"]["hits"] == run["on_screen"] == only(project, "model")["on_screen"] == 20 - hidden
    assert run["gap"]["interval"][0] < run["gap"]["value"] < run["gap"]["interval"][1]
    assert abs(float(run["gap"]["value"]) - (1 - right / hidden)) < 1e-9
    for doc in docs:
        project("label", doc, "kind", "--value", "lease", "--reason", "the run is right")
    assert project.json("agreement")["anchoring"]["runs"]["m"] == run
    assert "accuracy, unassisted" in project("agreement", "--all")


def test_a_shared_document_stays_hidden_until_it_is_finished(project):
    project("assign", "ann", "bo", "cy", "--overlap", "100%", "--each", "3")
    project("label", "a", "rent", "--value", "2500")
    project.by("bo")("label", "a", "rent", "--value", "30000")
    found = only(project.by("cy"), "between")
    assert (found["cells"], found["withheld"], found["disagreements"]) == (1, 1, [])
    assert len(only(project.by("lead"), "between")["disagreements"]) == 1
