"""Evidence, anchors, confidence and provenance, part by part."""

import json
import random
from decimal import Decimal

import pytest

from labeller.core.anchors import placed_quotes, resolve
from labeller.core.document import Clause, FrozenText
from labeller.core.entries import Entry, Quote
from labeller.core.exact_json import loads
from labeller.core.finding import Finder
from labeller.core.schema_text import parse_schema
from labeller.db import log
from labeller.workspace.review.cell_views import cell_view_of, evidence_for
from labeller.workspace.review.deciding import Decision, decide
from labeller.workspace.review.document_views import open_view
from labeller.workspace.teams.bundles import same_content
from tests.driving import new_project

SCHEMA = """
[types.lease.fields]
rent.type = "list"
rent.of = { type = "object", keys = { year = "integer", start = "date", amount = "money" } }
fees = { type = "list", of = { type = "object", keys = { amount = "money", currency = "text" } } }
lenders = { type = "list", of = "name" }
limits = "passages"
parties = { type = "object", keys = { landlord = "name", tenant = "name" } }
"""
FIELDS = parse_schema(SCHEMA).type("lease").fields
RENT, LIMITS = FIELDS["rent"], FIELDS["limits"]
ROWS = [{"year": n, "start": f"{2025 + n}-04-01", "amount": 4000 + 125 * n} for n in range(1, 13)]
LAYOUTS = {
    "pipes": "| {year} | April 1, {y} | ${amount:,}.00 |\n",
    "tabs": "{year}\tApril 1, {y}\t${amount:,}.00\n",
    "a paragraph each": "Year {year}: from April 1, {y}, ${amount:,}.00\n\n",
    "a line for each value": "{year}\nApril 1, {y}\n${amount:,}.00\n",
}
CAP, NOTICE = "Liability is capped; nothing more is owed.", "Neither party is liable."


def table(rows, layout="pipes"):
    return "".join(LAYOUTS[layout].format(y=row["start"][:4], **row) for row in rows)


def lease(layout="pipes"):
    """The deposit table comes first, with the same years and dates and two of the amounts."""
    decoy = [row | {"amount": row["amount"] + (0 if row["year"] in (1, 12) else 3000)} for row in ROWS]
    return [
        "1. Parties. Gull Ltd lets to Tern Inc.\n\n",
        f"2. Deposit. It is:\n\n{table(decoy, layout)}\n",
        f"3. Rent. It is:\n\n{table(ROWS, layout)}\n",
        f"4. Liability. {NOTICE} {CAP} {NOTICE}\n",
    ]


def finder_of(clauses):
    starts = [sum(map(len, clauses[:n])) for n in range(len(clauses) + 1)]
    found = tuple(Clause(str(n), None, None, 1, *starts[n - 1 : n + 1]) for n in range(1, len(starts)))
    return Finder(FrozenText("".join(clauses), found))


def changed(index, **values):
    return [row | values if at == index else row for at, row in enumerate(ROWS)]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("is_shuffled", [False, True])
def test_rows_are_located_in_their_own_table(layout, is_shuffled):
    rows = random.Random(1).sample(ROWS, 12) if is_shuffled else ROWS
    anchor = resolve(finder_of(lease(layout)), RENT, rows)
    assert (anchor.status, {span.clause for span in anchor.evidence}) == ("located", {"3"})
    quotes = {span.part: span.quote for span in anchor.evidence}
    assert len(quotes) == 36
    assert all(quotes[f"{at}.amount"] == f"${row['amount']:,}.00" for at, row in enumerate(rows))


@pytest.mark.parametrize("index", [0, 4, 11])
@pytest.mark.parametrize("amount", [9999, 7625, 4750], ids=["nowhere", "other table", "other row"])
def test_a_wrong_value_is_missing_and_the_others_keep_their_places(index, amount):
    anchor = resolve(finder_of(lease()), RENT, changed(index, amount=amount))
    assert (anchor.status, anchor.missing) == ("missing", (f"{index}.amount",))
    assert [span.clause for span in anchor.evidence] == ["3"] * 35


def test_a_currency_alone_places_no_row():
    anchor = resolve(finder_of(lease()), FIELDS["fees"], [{"amount": 77, "currency": "USD"}])
    assert (anchor.evidence, anchor.missing) == ((), ("0.amount",))


def test_names_are_located_where_they_stand_together():
    clauses = ["Tern Bank acts.\n" * 300, "\nLenders:\nTern Bank\nGull Bank\nAuk Bank\n"]
    anchor = resolve(finder_of(clauses), FIELDS["lenders"], ["Tern Bank", "Gull Bank", "Auk Bank"])
    assert [(span.part, span.clause) for span in anchor.evidence] == [("0", "2"), ("1", "2"), ("2", "2")]


def test_a_value_that_every_row_repeats_is_found_in_each():
    rows = [{"amount": 5000 + n, "currency": "euro cents"} for n in range(2100)]
    finder = finder_of(["".join(f"Fee | {row['amount']} | euro cents\n" for row in rows)])
    anchor = resolve(finder, FIELDS["fees"], rows)
    assert (anchor.missing, len({span.start for span in anchor.evidence})) == ((), 4200)


def test_a_quote_that_two_tables_have_is_placed_in_its_row():
    quotes = [Quote(f"April 1, {row['start'][:4]}", part=f"{at}.start") for at, row in enumerate(ROWS)]
    finder = finder_of(lease())
    anchor = resolve(finder, RENT, ROWS, quotes)
    assert (anchor.status, [span.clause for span in anchor.evidence]) == ("exact", ["3"] * 36)
    evidence, unplaced = placed_quotes(finder, RENT, ROWS, quotes)
    assert ([span.clause for span in evidence], unplaced) == (["3"] * 12, ())


def test_a_quote_of_the_whole_table_still_shows_the_wrong_part():
    anchor = resolve(finder_of(lease()), RENT, changed(4, amount=1), [Quote(table(ROWS))])
    assert (anchor.status, anchor.missing) == ("exact", ("4.amount",))


def test_passages_are_placed_whole_and_never_guessed():
    finder = finder_of(lease())
    anchor = resolve(finder, LIMITS, [CAP, NOTICE, "Rent is never owed to sheep."])
    assert [(span.part, span.quote) for span in anchor.evidence] == [("0", CAP)]
    assert (anchor.unsure, anchor.missing) == (("1",), ("2",))
    second = finder.frozen.text.rindex(NOTICE)
    anchor = resolve(finder, LIMITS, [NOTICE, CAP], [Quote(NOTICE, second), Quote(CAP, 3), Quote("other")])
    assert [span.start for span in anchor.evidence] == [second, finder.frozen.text.index(CAP)]


def test_a_run_is_the_same_with_and_without_its_parts():
    plain = Entry(["a"], quotes=(Quote("a"),), confidence=Decimal("0.5"))
    parted = Entry(["a"], quotes=(Quote("a", part="0"),), confidence=Decimal("0.5"))
    parted.confidences = {"0": Decimal("0.5")}
    rows = [log.prediction_row("m", "d", {"f": entry}) for entry in (plain, parted, Entry(["b"]))]
    assert same_content(rows[0], rows[1])
    assert not same_content(rows[1], rows[2])


@pytest.fixture
def project(tmp_path):
    (tmp_path / "schema.toml").write_text(SCHEMA)
    (tmp_path / "a.txt").write_text("".join(lease()))
    project = new_project(tmp_path / "ws", "--schema", tmp_path / "schema.toml")
    project("add", tmp_path / "a.txt")
    return project


def bring(project, role, *options, **values):
    path = project.root.parent / "values.jsonl"
    path.write_text(json.dumps({"doc_id": "a.txt", **values}))
    project("import", role, path, *options)


def shown(project, field):
    return project.json("show", "a")["fields"][field]


def exported(project, field):
    project("release")
    project("export", "--out", project.root.parent / "gold")
    return loads((project.root.parent / "gold" / "gold" / "gold.jsonl").read_text())["labels"][field]


CITED = [None, ROWS[1], {"Year": 3, "Amount": {"value": 4375, "quote": "$4,375.00", "confidence": 0.4}}]


def test_a_parts_quote_and_confidence_follow_it_into_the_value_that_is_read(project):
    parties = {
        "landlord": {"value": "Gull Ltd", "confidence": 0.9},
        "tenant": {"value": "Tern Inc.", "confidence": 0.2},
    }
    bring(project, "predictions", "--name", "m", rent=CITED, parties=parties)
    prediction = shown(project, "rent")["predictions"]["m"]
    assert (prediction["spans"][0]["part"], list(prediction["confidences"])) == ("1.amount", ["1.amount"])
    keys = shown(project, "parties")["keys"]
    assert [str(key["predictions"]["m"]["confidence"]) for key in keys.values()] == ["0.9", "0.2"]


def test_imported_gold_keeps_the_part_of_each_quote(project):
    bring(project, "gold", rent=CITED, limits=[CAP])
    assert [span["part"] for span in shown(project, "limits")["evidence"]] == ["0"]
    assert [(span["part"], span["quote"]) for span in exported(project, "rent")["evidence"]] == [
        ("1.amount", "$4,375.00")
    ]


def test_a_corrected_list_records_which_parts_came_from_which_run(project):
    bring(project, "predictions", "--name", "m", rent=[ROWS[0], ROWS[1] | {"amount": 1}])
    bring(project, "predictions", "--name", "n", rent=[ROWS[0], ROWS[2]])
    with project.open() as ws:
        view = open_view(ws, "a.txt")
        decide(
            ws, view, Decision("rent", value=ROWS[:3], shown=view.predictions("rent")["m"], runs=("n", "m"))
        )
    project("label", "a", "rent", "--value", json.dumps(ROWS[1:4]), "--reason", "a year later")
    assert exported(project, "rent")["accepted"] == {
        "m": ["0.year", "0.start"],
        "n": ["1.year", "1.start", "1.amount"],
    }


def test_a_typed_list_is_given_no_evidence_that_was_not_shown(project):
    with project.open() as ws:
        view = open_view(ws, "a.txt")
        assert evidence_for(cell_view_of(view, "rent", None), Finder(view.frozen), ROWS) == [()]
    project("label", "a", "rent", "--value", json.dumps(ROWS))
    assert shown(project, "rent")["evidence"] == []


def test_label_places_passages_or_refuses_them(project):
    project("label", "a", "limits", "--value", CAP)
    assert [(span["part"], span["quote"]) for span in shown(project, "limits")["evidence"]] == [("0", CAP)]
    assert "more than once" in project.refused("label", "a", "limits", "--value", NOTICE, "--reason", "r")
    assert "not in the text" in project.refused("label", "a", "limits", "--value", "Sheep.", "--reason", "r")


def test_confirming_a_list_in_another_order_moves_its_evidence(project):
    project("label", "a", "limits", "--value", json.dumps([CAP, "Gull Ltd lets"]))
    with project.open() as ws:
        decide(ws, open_view(ws, "a.txt"), Decision("limits", value=["Gull Ltd lets", CAP]))
    quotes = {span["part"]: span["quote"] for span in shown(project, "limits")["evidence"]}
    assert quotes == {"0": "Gull Ltd lets", "1": CAP}


def test_show_and_log_give_rows_once_and_then_differences(project):
    bring(project, "predictions", "--name", "m", rent=changed(4, amount=9999))
    assert "amount 9,999.00 3 (amount missing)" in " ".join(project("show", "a").split())
    project("label", "a", "rent", "--value", json.dumps(changed(4, amount=9999)))
    project("label", "a", "rent", "--value", json.dumps(ROWS), "--reason", "misread")
    out = project("show", "a")
    assert (out.count("2030-04-01"), "row 5, amount: 4,625.00 → 9,999.00" in out) == (1, True)
    *_, decision, change = project("log", "a", "rent").splitlines()
    assert decision.endswith("corrected 12 rows · misread")
    assert change.strip() == "row 5, amount: 9,999.00 → 4,625.00"


def test_a_native_export_comes_back_with_its_parts(project, tmp_path):
    bring(project, "predictions", "--name", "m", rent=changed(4, amount=1))
    with project.open() as ws:
        view = open_view(ws, "a.txt")
        run = view.predictions("rent")["m"]
        decide(ws, view, Decision("rent", value=ROWS, evidence=run.evidence, shown=run, runs=("m",)))
    first = exported(project, "rent")
    (tmp_path / "other").mkdir()
    other = new_project(tmp_path / "other" / "ws", "--schema", tmp_path / "schema.toml")
    other("add", tmp_path / "a.txt")
    other("import", "gold", tmp_path / "gold")
    again = exported(other, "rent")
    assert (len(first["accepted"]["m"]), len(first["evidence"])) == (35, 35)
    assert (again["accepted"], again["evidence"]) == (first["accepted"], first["evidence"])
