import json

import pytest

from labeller import open_workspace
from labeller.quality.statistics.distributions import student_t
from tests.driving import new_project

SCHEMA = """locale = "en_GB"
[types.lease.fields]
tenant = "name"
rent = { type = "list", of = { type = "object", keys = { start = "date", end = "date", amount = "money" } } }
out = { type = "object", keys = { notice = "date", fee = { type = "object", keys = { sum = "money" } } } }
caps = "passages"
"""
ROWS = [{"start": f"202{n}-01-01", "end": f"202{n}-12-30", "amount": 1000 + 100 * n} for n in range(4)]
TABLE = ROWS[:3]
RUBBISH = [{"start": "1999-01-01", "end": "1999-02-02", "amount": 7}]
CAP = "Liability is capped at the fees paid in the year before the claim arose."
TEXT = f"1. Liability.\n{CAP} Neither party answers for lost profit.\n\n2. Notices.\nNotices are in writing."


class Lease:
    def __init__(self, folder, schema=SCHEMA):
        self.folder = folder
        (folder / "fields.toml").write_text(schema)
        self.project = new_project(folder / "ws", "--schema", folder / "fields.toml")

    def file(self, name, documents):
        path = self.folder / f"{name}.jsonl"
        path.write_text("".join(json.dumps({"doc_id": f"{d}.txt", **v}) + "\n" for d, v in documents.items()))
        return path

    def gold(self, **documents):
        self.project("import", "gold", self.file("gold", documents))

    def run(self, name="model", **documents):
        self.project("import", "predictions", self.file(name, documents), "--name", name)
        return json.loads(self.project("score", name, "--json"))["runs"][name]

    def text(self):
        (self.folder / "a.txt").write_text(TEXT)
        self.project("add", self.folder / "a.txt")


@pytest.fixture
def lease(tmp_path):
    return Lease(tmp_path)


def counts(group):
    return group["tp"], group["fp"], group["fn"]


def test_the_five_examples(lease):
    lease.gold(a={"rent": TABLE})
    off_by_a_digit = [
        {"start": r["start"][:-1] + "2", "end": r["end"][:-1] + "1", "amount": r["amount"] + 1} for r in TABLE
    ]
    tables = TABLE[::-1], [*TABLE[:2], TABLE[2] | {"amount": 5}], TABLE[:2], ROWS, off_by_a_digit
    runs = [lease.run(f"run{n}", a={"rent": table}) for n, table in enumerate(tables)]
    assert [round(run["metrics"]["part_f1"]["value"], 3) for run in runs] == [1, 0.889, 0.8, 0.857, 0]
    assert [counts(run["parts"]) for run in runs] == [(9, 0, 0), (8, 1, 1), (6, 0, 3), (9, 3, 0), (0, 9, 9)]
    assert [run["f1"] for run in runs] == [1, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("gold", "given", "expected"),
    [
        ({"tenant": "Gull Ltd"}, {"tenant": "Tern Ltd"}, (0, 1, 1)),
        ({"rent": [TABLE[0] | {"end": None}]}, {"rent": [TABLE[0] | {"end": None}]}, (2, 0, 0)),
        ({"rent": [TABLE[0] | {"end": None}]}, {"rent": TABLE[:1]}, (2, 1, 0)),
        ({"rent": None}, {"rent": TABLE}, (0, 9, 0)),
        ({"rent": TABLE}, {"rent": None}, (0, 0, 9)),
        ({"rent": TABLE}, {"rent": "see the annex"}, (0, 1, 9)),
        ({"rent": TABLE}, {"rent": [*TABLE[:2], TABLE[2] | {"amount": "ask"}]}, (8, 1, 1)),
        ({"rent": TABLE}, {"rent": [*TABLE[:2], TABLE[2] | {"page": 4}]}, (9, 0, 0)),
        ({"rent": TABLE[:1]}, {"rent": [TABLE[0] | {"start": "soon", "end": "30/12/2020"}]}, (2, 1, 1)),
        (
            {"rent": [TABLE[0] | {"start": "2020-02-01"}]},
            {"rent": [TABLE[0] | {"start": "01/02/2020", "amount": "ask"}]},
            (2, 1, 1),
        ),
        ({"out": {"notice": "2020-02-01"}}, {"out": {"notice": "2020-02-01", "fee": {"sum": 5}}}, (1, 0, 0)),
        (
            {"out": {"notice": "2020-02-01", "fee": {"sum": 5}}},
            {"out": {"notice": "01/02/2020", "fee": {"sum": "some"}}},
            (1, 1, 1),
        ),
    ],
)
def test_what_counts_as_a_part(lease, gold, given, expected):
    lease.gold(a=gold)
    assert counts(lease.run(a=given)["parts"]) == expected


def test_fields_columns_means_and_lifts_leave_out_one_document_at_a_time(lease):
    lease.gold(**{doc: {"tenant": "Gull Ltd", "rent": TABLE} for doc in "abc"})
    lease.run("old", **{doc: {"tenant": "Gull Ltd", "rent": RUBBISH} for doc in "abc"})
    run = lease.run(
        a={"tenant": "Gull Ltd", "rent": TABLE},
        b={"tenant": "Tern Ltd", "rent": TABLE[:2]},
        c={"tenant": "Gull Ltd", "rent": [*TABLE[:2], TABLE[2] | {"amount": 5}]},
    )

    def interval(whole, rests):
        half = student_t(2) * (2 / 3 * sum((rest - sum(rests) / 3) ** 2 for rest in rests)) ** 0.5
        return pytest.approx([max(0, whole - half), min(1, whole + half)])

    parts, rent = run["parts"], run["parts"]["fields"]["rent"]
    assert (counts(parts), counts(rent)) == ((25, 2, 5), (23, 1, 4))
    assert [counts(each) for each in rent["columns"].values()] == [(8, 0, 1), (8, 0, 1), (7, 1, 2)]
    assert run["metrics"]["part_f1"]["interval"] == interval(50 / 57, [30 / 37, 38 / 40, 32 / 37])
    mean = (46 / 51 + 2 / 3) / 2
    assert parts["macro"]["f1"] == pytest.approx(mean)
    rests = [(28 / 33 + 1 / 2) / 2, (34 / 36 + 1) / 2, (30 / 33 + 1 / 2) / 2]
    assert parts["macro"]["f1_interval"] == interval(mean, rests)
    [lift] = json.loads(lease.project("score", "old", "model", "--json"))["lifts"]
    assert lift["part_f1"]["value"] == pytest.approx(50 / 57 - 6 / 42)
    with open_workspace(lease.project.root, annotator="ann") as project:
        score = project.score("model")
    assert (score.parts.tp, score.part_f1.value) == (25, 50 / 57)
    assert score.parts.columns["rent"]["amount"].tally.wrong == 1


def test_the_report_leads_with_parts_only_where_the_schema_has_any(lease, tmp_path):
    (tmp_path / "flat").mkdir()
    flat = Lease(tmp_path / "flat", '[types.lease.fields]\ntenant = "name"')
    for each in (lease, flat):
        each.gold(a={"tenant": "Gull Ltd"})
        each.run(a={"tenant": "Gull Ltd"})
    text = lease.project("score")
    assert text.index("Runs, by part") < text.index("Runs, by whole cell")
    assert "part f1" not in flat.project("score").lower()
    flat.project("release")
    flat.project("score", "--pin")
    assert list(json.loads((flat.project.root / "labeller-baseline.json").read_text())["metrics"]) == ["f1"]


@pytest.fixture
def tables(lease):
    lease.gold(a={"rent": ROWS})
    lease.run("good", a={"rent": [*TABLE[:2], TABLE[2] | {"amount": 5}]})
    lease.run("rubbish", a={"rent": RUBBISH})
    lease.project("release")
    return lease


def test_the_gate_fails_rubbish_against_a_pin_of_a_good_table_and_names_the_parts(tables):
    project, baseline = tables.project, tables.project.root / "labeller-baseline.json"
    project("score", "good", "--pin")
    project("export", "--format", "native", "--out", export := tables.folder / "export")
    assert project.attempt("score", "good", "--gate").code == 0
    assert project.attempt("gate", export, tables.folder / "good.jsonl", "--baseline", baseline).code == 0
    for outcome in (
        project.attempt("score", "rubbish", "--gate"),
        project.attempt("gate", export, tables.folder / "rubbish.jsonl", "--baseline", baseline),
    ):
        assert outcome.code == 1
        assert "rent.amount 0 0 4 1" in " ".join(outcome.out.partition("Gate FAILED")[2].split())


def test_a_baseline_without_part_f1_holds_as_it_is_and_gains_it_when_pinned_again(tables):
    project, path = tables.project, tables.project.root / "labeller-baseline.json"
    project("score", "good", "--pin")
    baseline = json.loads(path.read_text())
    del baseline["metrics"]["part_f1"]
    path.write_text(json.dumps(baseline))
    assert project.attempt("score", "rubbish", "--gate").code == 0
    project("score", "good", "--pin")
    assert project.attempt("score", "rubbish", "--gate").code == 1


def test_limits_on_a_field_and_on_a_column(tables):
    def gated(limit):
        return tables.project.attempt("score", "good", "--floor", limit, "--json")

    limits = "part_f1:rent=0.7", "part_f1:rent.start=0.8", "part_f1:rent.amount=0.8", "part_f1:rent.amont=0.8"
    assert [gated(limit).code for limit in limits] == [0, 0, 1, 2]
    [named] = json.loads(gated(limits[2]).out)["gate"]["runs"]["good"]["failing_parts"]
    assert named == {"path": "rent.amount", "right": 2, "wrong": 1, "missed": 1, "invented": 0}


def test_a_table_with_one_unreadable_value_is_no_invalid_run(tables):
    tables.run(a={"rent": [*TABLE, ROWS[3] | {"amount": "ask"}]})
    assert tables.project.attempt("score", "model", "--floor", "part_f1=0.9").code == 0


def test_passages_score_the_same_from_an_export_with_or_without_the_text(lease):
    lease.text()
    lease.gold(a={"caps": [CAP, "Neither party answers for lost profit."]})
    run = lease.run(a={"caps": ["Notices are in writing.", CAP.removesuffix(" arose.")]})
    assert counts(run["parts"]) == (1, 1, 1)
    lease.project("release")
    lease.project("export", "--format", "native", "--out", export := lease.folder / "export")
    for documents in (("--documents", lease.folder / "a.txt"), ()):
        gate = ("gate", export, lease.folder / "model.jsonl", "--floor", "part_f1=0.5", "--json")
        outcome = lease.project.attempt(*gate, *documents)
        assert json.loads(outcome.out)["metrics"]["part_recall"] == run["metrics"]["part_recall"]
        assert ("paired by their words" in outcome.err) == (not documents)


def test_the_brief_shows_only_the_parts_that_fail(lease):
    lease.gold(a={"rent": ROWS, "out": {"notice": "2020-02-01"}})
    table = [TABLE[2] | {"amount": "ask"}, *TABLE[:2]]
    lease.run(a={"rent": table, "out": {"notice": "2020-03-01", "fee": {"sum": 5}}})
    brief = json.loads(lease.project("brief", "model", "--json"))
    lines = {each["field"]: each["differences"] for each in brief["failures"]}
    assert lines["out"] == ["notice: 2020-02-01 → 2020-03-01"]
    assert [line.split(": ")[0] for line in lines["rent"]] == ["row 1, amount", "row 4 removed"]
    assert brief["part_metrics"][0]["name"] == "part_f1"
    text = lease.project("brief", "model")
    assert ("1,200.00 → ask" in text, "2021-01-01" in text) == (True, False)
