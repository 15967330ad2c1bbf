"""SQuAD files, and ranked candidates for their questions."""

import json
from decimal import Decimal

import pytest

from labeller.core.errors import LabellerError
from labeller.workspace.document_states import load_states
from tests.driving import new_project
from tests.formats.awkward import exported, native_rows
from tests.formats.samples import read, save, values
from tests.formats.test_exports import check_against_schemas
from tests.shared_data import CORPORA, needs_shared

TEXT = "\ufeff1. Gull 🐦 Ltd sells.\r\n\r\n2. Gull may not assign; ever. \r\n\r\n3. Gull pays."
PARTIES = [("Gull", TEXT.rindex("Gull")), ("Gull", TEXT.index("Gull"))]
CLAUSE = [(" Gull may not assign; ever. ", TEXT.index(" Gull may"))]
GOLD = {"Parties": PARTIES, "Anti-Assignment": CLAUSE, "Insurance": []}


def question(name, answers, **more):
    return {
        "id": f"Gull, Inc. 10.1__{name}",
        "question": f'Mark "{name.removesuffix("_0").removesuffix("_1")}". Details: What of it?',
        "answers": [{"text": text, "answer_start": start} for text, start in answers],
        "is_impossible": not answers,
    } | more


def nested(questions, **title):
    return {"version": "1", "data": [title | {"paragraphs": [{"context": TEXT, "qas": questions}]}]}


def flat(name, answers):
    columns = {"text": [text for text, _ in answers], "answer_start": [start for _, start in answers]}
    return question(name, answers) | {"title": "Gull, Inc. 10.1", "context": TEXT, "answers": columns}


QUESTIONS = [question(*pair) for pair in GOLD.items()]
SEPARATE = [question("Parties_0", PARTIES[:1]), question("Parties_1", PARTIES[1:]), *QUESTIONS[1:]]
LAYOUTS = {
    "nested.json": nested(QUESTIONS, title="Gull, Inc. 10.1"),
    "untitled.json": nested(QUESTIONS),
    "separate.json": nested(SEPARATE, title="Gull, Inc. 10.1"),
    "flat.jsonl": [flat(*pair) for pair in GOLD.items()],
    "flat.json": {"data": [flat(*pair) for pair in GOLD.items()]},
}


def imported(root, path):
    project = new_project(root, "--from", path)
    project("add", path)
    result = project.json("import", "gold", path)
    assert (result["format"], result["flagged"], result["warnings"]) == ("squad", [], [])
    project("release")
    return project


def passages(label):
    spans = label.get("evidence", [])
    assert [span["part"] for span in spans] == [str(index) for index in range(len(spans))]
    assert [span["quote"] for span in spans] == (label["value"] or [])
    return [(span["quote"], span["start"]) for span in spans]


@pytest.mark.parametrize("name", LAYOUTS)
def test_passages_and_offsets_come_back_equal(tmp_path, name):
    project = imported(tmp_path / "ws", save(tmp_path, name, LAYOUTS[name]))
    [(doc, row)] = native_rows(project, tmp_path / "out").items()
    check_against_schemas("native", tmp_path / "out/gold")
    assert doc == "Gull, Inc. 10.1"
    found = {name: passages(label) for name, label in row["labels"].items()}
    assert found == {"parties": PARTIES, "anti_assignment": CLAUSE, "insurance": []}
    assert 'description = "What of it?"' in (project.root / "schema.toml").read_text()


@pytest.mark.parametrize("format", ["native", "csv-parts"])
def test_an_export_places_each_passage_again(tmp_path, format):
    path = save(tmp_path, "a.json", LAYOUTS["nested.json"])
    out = exported(imported(tmp_path / "ws", path), format, tmp_path / "out")
    second = new_project(tmp_path / "second", "--from", out)
    second("import", "gold", out)
    second("add", path)
    second("release")
    [row] = native_rows(second, tmp_path / "back").values()
    assert [passages(label) for label in row["labels"].values()] == list(GOLD.values())


def test_a_passage_without_offsets_is_placed_only_where_that_is_sure(tmp_path):
    project = imported(tmp_path / "ws", save(tmp_path, "a.json", LAYOUTS["nested.json"]))
    record = {"doc_id": "Gull, Inc. 10.1", "insurance": ["Gull", "Gull pays."]}
    result = project.json("import", "gold", save(tmp_path, "b.json", record))
    assert "could not be placed" in result["warnings"][0]
    project("release")
    [row] = native_rows(project, tmp_path / "out").values()
    assert [(s["part"], s["quote"]) for s in row["labels"]["insurance"]["evidence"]] == [("1", "Gull pays.")]


def test_later_paragraphs_move_their_offsets(tmp_path):
    paragraphs = [{"context": "One.", "qas": []}, {"context": "Two.", "qas": [question("Law", [("Two", 0)])]}]
    [document] = read(tmp_path, "a.json", {"data": [{"title": "a", "paragraphs": paragraphs}]}).documents
    [quote] = document.entries["Law"].quotes
    assert document.text[quote.start : quote.end] == "Two"


def test_nothing_is_taken_for_not_stated_unless_the_file_says_so(tmp_path):
    questions = [
        question("A", [], is_impossible=False),
        question("B", PARTIES, is_impossible=True),
        {"id": "Gull, Inc. 10.1__C", "question": "C?"},
        question("D", [("Gull", 0)]),
    ]
    found = read(tmp_path, "a.json", nested(questions))
    states = {name: entry.status for name, entry in found.documents[0].entries.items()}
    assert states == {"A": "failed", "B": "failed", "D": "stated"}
    assert "so unlabelled" in found.warnings[0] and "not at its answer_start" in found.warnings[1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (nested([question("A", [], id="5733be28")]), "names no field"),
        (nested([question("A", []) | {"answers": [{"answer_start": 1}]}]), 'no "text"'),
        (nested([question("A", []) | {"answers": {"text": ["a"], "answer_start": []}}]), "one length"),
        ([flat("A", []), flat("B", []) | {"context": "Other."}], "has other text"),
        ({"a__A": [{"text": "x", "probability": 7}]}, "from 0 to 1"),
        ({"a__rent": [{"text": "x", "probability": 1}]}, 'the type "passages"'),
    ],
)
def test_a_bad_file_is_refused(tmp_path, content, message):
    with pytest.raises(LabellerError, match=message):
        read(tmp_path, "a.json", content, "predictions")


def scored(project):
    return json.loads(project("score", "--rules", "cuad", "--json"))["runs"]["run"]


def ranked(*pairs):
    return [{"text": text, "probability": probability, "start_logit": 1.5} for text, probability in pairs]


NBEST = {
    "Gull, Inc. 10.1__Insurance": [],
    "Gull, Inc. 10.1__Parties": ranked(("", 0.6), ("Gull", 0.3), ("pays", 0.1)),
    "Gull, Inc. 10.1__Anti-Assignment": ranked(("Gull pays.", "0.2"), ("Gull may not assign; ever.", 0.8)),
}


def test_the_likely_candidates_are_the_value_and_all_are_kept(tmp_path):
    found = read(tmp_path, "nbest_predictions_.json", NBEST, "predictions", None)
    assert values(found) == {
        "Gull, Inc. 10.1": {"Insurance": None, "Parties": None, "Anti-Assignment": [CLAUSE[0][0].strip()]}
    }
    quotes = found.documents[0].entries["Anti-Assignment"].quotes
    assert [(q.part, q.confidence) for q in quotes] == [("0", Decimal("0.8")), ("", Decimal("0.2"))]
    with pytest.raises(LabellerError, match="import predictions"):
        read(tmp_path, "nbest_predictions_.json", NBEST, "gold", None)


def test_candidates_below_the_value_count_in_the_curve_and_not_as_evidence(tmp_path):
    project = imported(tmp_path / "ws", save(tmp_path, "a.json", LAYOUTS["nested.json"]))
    project("import", "predictions", save(tmp_path, "run.json", NBEST))
    curve = scored(project)["curve"]
    points = {point["above"]: (point["precision"], point["recall"]) for point in curve}
    assert (points[0.5], points[0]) == (pytest.approx((1, 1 / 3)), pytest.approx((3 / 5, 1)))
    with project.open() as ws:
        [state] = load_states(ws, ["Gull, Inc. 10.1"])
    evidence = {
        name: [span.quote for span in runs["run"].evidence] for name, runs in state.predictions.items()
    }
    assert evidence == {"insurance": [], "parties": [], "anti_assignment": [CLAUSE[0][0].strip()]}


@needs_shared
def test_cuad_comes_back_equal_and_scores_as_its_own_evaluation_does(tmp_path):
    folder = CORPORA / "cuad"
    project = imported(tmp_path / "ws", folder / "squad-20.json")
    rows = native_rows(project, tmp_path / "out")
    articles = json.loads((folder / "squad-20.json").read_bytes())["data"]
    assert len(rows) == len(articles) == 20
    for article in articles:
        labels = rows[article["title"].strip()]["labels"]
        assert list(labels)[2:5] == ["cap_on_liability", "liquidated_damages", "post_termination_services"]
        assert [passages(label) for label in labels.values()] == [
            [(answer["text"], answer["answer_start"]) for answer in asked["answers"]]
            for asked in article["paragraphs"][0]["qas"]
        ]
    project("import", "predictions", folder / "nbest-20.json", "--name", "run")
    run = scored(project)
    points = {f"above_{point.pop('above'):g}": point for point in run["curve"]}
    for name, expected in json.loads((folder / "nbest-20-expected.json").read_bytes()).items():
        assert (points.get(name) or run["metrics"][name]["value"]) == pytest.approx(expected, abs=1e-6)
