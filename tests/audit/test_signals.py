import json

import pytest

from labeller.db import log
from labeller.workspace.review.deciding import Decision, decide
from labeller.workspace.review.document_views import open_view
from tests.audit.conftest import DOCS, LEASES, TRUTH

A, B, C = DOCS[:3]
AREA, RENT, TERM = "premises_area_sqft", "base_rent_amount", "term_length_months"


def test_true_gold_has_no_suspect_and_the_audit_writes_nothing(work):
    assert "no gold" in work.project("audit")
    work.gold()
    work.run("good")
    with work.project.open() as ws:
        before = list(log.all_events(ws.db))
        assert (work.suspects(), work.patterns()) == ({}, [])
        assert list(log.all_events(ws.db)) == before


def test_a_gap_comes_with_the_place_of_the_other_reading(work):
    work.gold({A: {AREA: None}})
    work.run("good")
    [suspect] = work.suspects().values()
    assert "the gold is not stated, but good gives" in suspect["reasons"][0]
    [span] = suspect["spans"]
    assert (suspect["run"], LEASES[0].text[span["start"] : span["end"]]) == ("good", span["quote"])
    assert f"{TRUTH[A][AREA]:,}" in span["quote"]


def test_a_value_that_the_text_lacks_needs_no_run(work):
    work.gold({A: {AREA: 7}, B: {"tenant_name": "Nobody At All, LLC"}})
    suspects = work.suspects()
    assert set(suspects) == {(A, AREA), (B, "tenant_name")}
    assert all("not found in the text" in each["reasons"][0] for each in suspects.values())


def test_a_weak_run_counts_only_with_another(textless):
    textless.gold()
    textless.run("good", {C: {AREA: 3}})
    for number, name in enumerate(("weak", "feeble"), 1):
        nonsense = {"landlord_name": name, "tenant_name": name, "property_address": name}
        nonsense |= {"lease_start_date": f"190{number}", "lease_end_date": f"190{number}", AREA: number}
        textless.run(name, dict.fromkeys(DOCS, nonsense) | {A: nonsense | {AREA: 5}})
    suspects = textless.suspects()
    assert list(suspects) == [(C, AREA), (A, AREA)]
    assert suspects[A, AREA]["reasons"] == ["weak and feeble give 5"]


def test_a_run_that_states_nothing_in_a_document_casts_no_doubt(textless):
    textless.gold()
    textless.run("good", {A: dict.fromkeys(TRUTH[A]), B: {AREA: None}})
    assert list(textless.suspects()) == [(B, AREA)]


def test_a_broken_check_names_its_cells_and_the_text_picks_one(work):
    work.gold({A: {TERM: TRUTH[A][TERM] + 7}, B: {"rent_frequency": None}})
    suspects = work.suspects()
    assert next(name for doc, name in suspects if doc == A) == TERM
    assert set(suspects) == {
        *((A, name) for name in (TERM, "lease_start_date", "lease_end_date")),
        *((B, name) for name in (RENT, "rent_frequency")),
    }


def test_the_same_figure_for_another_period(textless):
    textless.gold()
    textless.run("good", {A: {"rent_frequency": "annual"}})
    assert "the same figure as annual" in textless.suspects()[A, RENT]["reasons"][0]


@pytest.mark.parametrize(
    ("field", "quote", "doubted"),
    [
        (AREA, "Tenant shall keep the Premises clean", True),
        (AREA, LEASES[0].quotes[AREA], False),
        (TERM, LEASES[0].quotes[TERM], False),
        ("rent_frequency", "per month", False),
        ("rent_frequency", "fair wear excepted", True),
    ],
)
def test_evidence_must_support_the_value(work, field, quote, doubted):
    work.label(A, field, TRUTH[A][field], "--quote", quote)
    assert [each["signals"] for each in work.suspects().values()] == [["evidence"]] * doubted


def test_an_imported_quote_that_is_not_in_the_text(work):
    cell = {"value": TRUTH[A][AREA], "quote": "words that no lease contains"}
    (path := work.folder / "quoted.jsonl").write_text(json.dumps({"doc_id": A, "fields": {AREA: cell}}))
    work.project("import", "gold", path)
    assert "is not in the text" in work.suspects()[A, AREA]["reasons"][0]


def test_an_accept_too_fast_to_have_been_read(work):
    work.run("good")
    with work.project.open() as ws:
        for doc, field, spent in (
            (A, AREA, 120),
            (B, AREA, 900),
            (B, "property_address", 900),
            (C, AREA, None),
        ):
            view = open_view(ws, doc)
            shown = view.predictions(field)["good"]
            decide(ws, view, Decision(field, value=shown.value, shown=shown, runs=("good",), spent=spent))
    suspects = work.suspects()
    assert set(suspects) == {(A, AREA), (B, "property_address")}
    assert suspects[A, AREA]["reasons"] == ["ann accepted it in 0.12 s, too fast to have read it"]


def test_a_label_that_stands_alone(textless):
    textless.gold({A: {"tenant_name": None}, B: {"rent_frequency": "weekly"}})
    assert [each["signals"] for each in textless.suspects().values()] == [["rarity"]] * 2


def test_each_pattern_is_reported_once_whatever_the_number_of_runs(textless):
    some = DOCS[:4]
    textless.gold(
        {doc: {"property_type": "retail", "lease_start_date": f"202{n}-03-04"} for n, doc in enumerate(some)}
    )
    changes = {doc: {"landlord_name": f"Signer {doc}"} for doc in DOCS}
    for n, doc in enumerate(some):
        changes[doc] |= {
            RENT: TRUTH[doc][RENT] * 12,
            "property_type": "other",
            "lease_start_date": f"202{n}-04-03",
        }
    textless.run("one", changes)
    textless.run("two", changes)
    for doc in some:
        textless.label(doc, AREA, TRUTH[doc][AREA], "--rule", "none")
    assert sorted(textless.patterns()) == [
        ("confusion", "property_type", some),
        ("day_month", "lease_start_date", some),
        ("field", "landlord_name", DOCS),
        ("no_rule", AREA, some),
        ("ratio", RENT, some),
    ]


def test_the_text_alone_shows_swapped_dates(work):
    starts = {doc: TRUTH[doc]["lease_start_date"].split("-") for doc in DOCS}
    swapped = {doc: {"lease_start_date": f"{y}-{d}-{m}"} for doc, (y, m, d) in starts.items() if m != d}
    work.gold(swapped)
    assert work.patterns() == [("day_month", "lease_start_date", list(swapped))]


def test_limit_and_plain_text(textless):
    textless.gold()
    textless.run("good", {doc: {"tenant_name": "Esc\x1b[2Jape"} for doc in DOCS[:5]})
    report = textless.project.json("audit", "--limit", 2)
    assert (len(report["suspects"]), report["suspect_cells"], len(textless.suspects())) == (2, 5, 5)
    printed = textless.project("audit", "--limit", 2)
    assert "3 more" in printed
    assert "\x1b" not in printed


def test_a_label_on_the_scale_of_the_run_where_others_are_not(work):
    annual = {doc: {RENT: TRUTH[doc][RENT] * 12} for doc in (A, B, C)}
    work.gold({C: annual[C]})
    work.run("good", annual)
    suspect = work.suspects()[C, RENT]
    assert "other_scale" in suspect["signals"]
    assert f"{TRUTH[C][RENT]:,}" in suspect["spans"][0]["quote"]
