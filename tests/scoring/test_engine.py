import random
from decimal import Decimal
from statistics import fmean, pvariance

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeller.core.document import Clause, FrozenText
from labeller.core.entries import Entry, Quote
from labeller.core.finding import Finder
from labeller.core.predictions import read_prediction
from labeller.core.release import GoldDocument, GoldLabel
from labeller.core.schema import DocumentType, Field, Match, Schema
from labeller.core.values import Conventions
from labeller.quality.score.judging import judge
from labeller.quality.score.match_rules import RULES
from labeller.quality.score.metrics import metric_named
from labeller.quality.score.scoring import score
from labeller.quality.statistics.distributions import student_t

PER_YEAR = {"month": Decimal(12), "year": Decimal(1)}
FIELDS = [
    Field(name="tenant", type="name", match=Match(similarity=0.8)),
    Field(name="area", type="number", unit="sqft", match=Match(tolerance=Decimal("0.01"))),
    Field(name="rent", type="money", match=Match(unit_field="per", factors=PER_YEAR)),
    Field(name="per", type="choice", choices=("month", "year")),
    Field(name="start", type="date"),
    Field(name="months", type="integer"),
    Field(name="pets", type="boolean"),
    Field(name="uses", type="list"),
    Field(name="bonus", type="object", keys={"kind": Field(), "amount": Field(type="number")}),
    Field(name="sso", type="choice", choices=("supported", "unknown"), abstain="unknown"),
    Field(name="flags", type="checklist", items={"a": "red", "b": "red", "c": "info", "d": "info"}),
]
KIND = DocumentType(name="lease", fields={field.name: field for field in FIELDS})
SCHEMA = Schema(types={"lease": KIND})
TEXT = FrozenText(
    "1. The tenant is Alder Yard.\n2. The term is twelve months.",
    (Clause("1", "1", None, 1, 0, 28), Clause("2", "2", None, 1, 29, 58)),
)


def case(gold, text=None, citations=(), doc="d", **runs):
    labels = {
        name: GoldLabel(value, "ann", "model", "entered", "", (), citations=citations)
        for name, value in gold.items()
    }

    def read(name, value):
        entry = value if isinstance(value, Entry) else Entry(value)
        return read_prediction(KIND.fields[name], entry, text and Finder(text), Conventions())

    answers = {run: {name: read(name, value) for name, value in each.items()} for run, each in runs.items()}
    return GoldDocument(doc, doc, "lease", labels, text_hash=text and text.hash), answers


def result(*cases, rules="native"):
    return score(SCHEMA, cases, ["m"], RULES[rules]).runs["m"]


@pytest.mark.parametrize(
    ("rules", "field", "gold", "answer", "outcome"),
    [
        ("native", "tenant", "TDG Operations, LLC", "LLC", "wrong"),
        ("leaselens", "tenant", "TDG Operations, LLC", "LLC", "right"),
        ("leaselens", "tenant", "Alder", "“", "missed"),
        ("native", "tenant", None, "N/A", "absent"),
        ("leaselens", "tenant", None, "N/A", "invented"),
        ("native", "area", 5000, "5,000 sq. ft.", "right"),
        ("leaselens", "area", 5000, "5,000 sq. ft.", "missed"),
        ("leaselens", "area", 1000, 990, "right"),
        ("leaselens", "months", 5, "5 years", "right"),
        ("leaselens", "area", 83759805, "8375, 9805", "right"),
        ("native", "area", 83759805, "8375, 9805", "wrong"),
        ("native", "start", None, "soon", "invented"),
        ("leaselens", "start", None, "soon", "absent"),
        ("leaselens", "start", "2024-03-01", "03/01/2024", "right"),
        ("leaselens", "start", "2024-03-01", "9" * 40, "missed"),
        ("contractix", "area", 98000, 98009, "right"),
        ("contractix", "area", 98000, 98010, "wrong"),
        ("contractix", "area", 98000, "98000", "wrong"),
        ("contractix", "pets", True, 1, "wrong"),
        ("native", "pets", True, 1, "right"),
        ("contractix", "tenant", "Straße  1", "STRAßE 1", "right"),
        ("contractix", "tenant", "Straße", "Strasse", "wrong"),
        ("contractix", "uses", ["a", "b"], ["B", "A"], "right"),
        ("contractix", "uses", ["a", "a"], ["a", "b"], "wrong"),
        ("contractix", "months", None, Entry(6, "not_stated"), "absent"),
        ("contractix", "months", 6, Entry(6, "failed"), "missed"),
        ("contractix", "bonus", {"kind": "x"}, {"kind": "x", "cap": 1}, "right"),
        ("native", "bonus", {"kind": "x"}, {"kind": "x", "cap": 1}, "right"),
        ("native", "bonus", {"kind": "x"}, {"kind": "y", "cap": 1}, "wrong"),
        ("native", "bonus", {"amount": 1}, {"amount": "lots", "cap": 1}, "wrong"),
        ("native", "sso", "unknown", None, "absent"),
        ("native", "sso", "unknown", "supported", "invented"),
        ("native", "sso", "supported", "unknown", "missed"),
        ("snout", "sso", "unknown", None, "right"),
        ("snout", "sso", "supported", "Supported", "wrong"),
    ],
)
def test_outcomes(rules, field, gold, answer, outcome):
    document, runs = case({field: gold}, m={field: answer})
    [cell] = judge(SCHEMA, document, runs["m"], RULES[rules])
    assert (cell.outcome, bool(cell.why)) == (outcome, cell.failed)


@pytest.mark.parametrize(("yearly", "right"), [("902353", 1), ("902352.96", 1), ("902354", 0)])
def test_rent_in_another_unit_may_be_rounded_to_cents(yearly, right):
    gold = {"rent": Decimal("75196.08"), "per": "month"}
    assert result(case(gold, m={"rent": Decimal(yearly), "per": "year"})).fields["rent"].tally.right == right


def test_unlabelled_cells_are_counted_and_never_scored():
    scores = score(SCHEMA, [case({"months": 6}, m={"months": 7, "area": 1}), case({}, m={"area": 1})], ["m"])
    run = scores.runs["m"]
    assert (scores.documents, scores.cells, scores.unlabelled) == (1, 1, 2 * len(FIELDS) - 1)
    assert (run.tally.tp, run.tally.fp, run.tally.fn) == (0, 1, 1)
    assert run.metrics["hallucination_rate"].status == "not_measured"


def test_nothing_is_measured_on_no_gold():
    assert {figure.status for figure in result().metrics.values()} == {"not_measured"}


def test_citations_and_support_need_the_text():
    answers = {"tenant": "Alder Yard", "months": Entry(6, quotes=(Quote("payable quarterly in advance"),))}
    gold = {"tenant": "Alder Yard", "months": 12}
    with_text, without = (result(case(gold, text, ("1",), m=answers)).metrics for text in (TEXT, None))
    for name in ("citation_recall", "unsupported_rate"):
        assert (with_text[name].hits, with_text[name].total, without[name].status) == (1, 2, "not_measured")


@pytest.mark.parametrize(("hints", "cited"), [((), 0), (("1",), 1)])
def test_contractix_cites_the_hints_where_there_is_no_quote(hints, cited):
    one = case({"tenant": "Alder Yard"}, TEXT, ("1",), m={"tenant": Entry("Alder Yard", citations=hints)})
    assert result(one, rules="contractix").metrics["citation_recall"].hits == cited


@pytest.mark.parametrize(("rules", "false"), [("native", 2), ("contractix", 3)])
def test_flags_by_severity(rules, false):
    raised = {"a": "red", "b": "info", "c": "info", "d": "info"}
    cases = case({"flags": {"a": "red", "b": "red", "c": False}}, m={"flags": raised})
    flags = result(cases, case({"flags": {"d": "info"}}, m={}), rules=rules).flags
    assert (flags.overall.tally.tp, flags.overall.tally.fp, flags.overall.tally.fn) == (1, false, 2)
    assert [each.item for each in flags.first_violations] == ["b", "c"]
    assert (flags.severities["red"].f1.value, flags.severities["info"].f1.value) == (0.5, 0)


def test_banded_confidence_is_in_order():
    answers = {"months": Entry(6, confidence="High"), "area": Entry(2, confidence="low")}
    buckets = result(case({"months": 6, "area": 1}, m=answers)).calibration
    assert [(b.name, b.accuracy.value, b.mean_confidence) for b in buckets] == [
        ("low", 0, None),
        ("high", 1, None),
    ]


def test_an_unknown_metric_goes_by_its_raw_name():
    assert metric_named("rouge_l").title == "rouge_l"


@pytest.mark.parametrize("rules", ["native", "leaselens"])
@pytest.mark.parametrize("seed", range(5))
def test_intervals_equal_scoring_again_without_each_document(seed, rules):
    chance = random.Random(seed)

    def values(names=("months", "area", "rent")):
        return {name: chance.choice([None, 1, 1, 2]) for name in names}

    # One document alone has a date, so that field drops out of the macro figures without it.
    cases = [case(values() | {"months": 1}, m=values(), n=values()) for _ in range(12)]
    cases.append(case({"months": 1, "start": "2024-03-01"}, m={"start": "2024-03-01"}))

    def figures(some):
        scores = score(SCHEMA, some, ["m", "n"], RULES[rules])
        names = ("f1", "recall", "macro_f1", "macro_precision", "macro_recall", "coverage")
        return [*(scores.runs["m"].metrics[name] for name in names), scores.lifts[0].f1]

    rests = [figures(cases[:n] + cases[n + 1 :]) for n in range(len(cases))]
    for index, figure in enumerate(figures(cases)):
        values_without = [rest[index].value for rest in rests]
        half = student_t(12) * (12 * pvariance(values_without, fmean(values_without))) ** 0.5
        assert figure.interval[1] == pytest.approx(min(1, figure.value + half))


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=12) | st.decimals(-1e9, 1e9, places=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["kind", "a", "x"]), inner),
    max_leaves=5,
)


@given(ANY_JSON, st.sampled_from(list(RULES)))
def test_any_answer_is_scored_once(answer, rules):
    gold = {"tenant": "A", "area": 1, "per": "year", "start": "2024-03", "pets": False, "uses": ["a"]}
    gold |= {"bonus": {"kind": "x"}, "sso": None, "flags": {"a": "red"}}
    run = result(case(gold, m=dict.fromkeys(gold, answer)), rules=rules)
    assert run.tally.cells == len(gold) - 1
    assert run.flags.overall.tally.tp + run.flags.overall.tally.fn == 1
