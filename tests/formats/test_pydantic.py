"""pydantic classes in and out, and the schema as an extractor takes it."""

import enum
import json
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Annotated, Any, Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator, validate
from pydantic import BaseModel, ConfigDict, Field

import labeller
from labeller.core.field_types.known_words import means_not_stated
from tests.driving import Project, new_project
from tests.gating.sample import write_rows
from tests.screen.keyboard import reviewing


class Period(enum.Enum):
    MONTH = "monthly"
    NEVER = "none"


class Fixed(BaseModel):
    model_config = ConfigDict(extra="forbid")
    kind: Literal["fixed"]
    amount: Decimal


class Indexed(BaseModel):
    kind: Literal["indexed"]
    amount: float
    index: str | None


class Clause(BaseModel):
    heading: str
    below: list["Clause"] = []


class Lease(BaseModel):
    """A lease of premises."""

    tenant: str = Field(description="Who takes the premises.", alias="tenantName")
    rent: Decimal | None
    start: date | None
    signed: datetime
    term: timedelta
    period: Period
    level: Literal[1, 2, "top"]
    pricing: Annotated[Fixed | Indexed, Field(discriminator="kind")]
    fees: dict[str, float]
    by_year: dict[int, list[Fixed]]
    pair: tuple[str, float | None]
    steps: tuple[int, ...]
    tags: set[str]
    grid: list[list[int]]
    gaps: list[int | None]
    cap: float | Literal["uncapped", "n/a"] | None
    end: date | Literal["perpetual"]
    notice: int | str
    renews: bool | Literal["unknown"]
    parties: str | list[str]
    outline: Clause
    extra: dict[str, Any]


# A text field holds neither outer spaces nor the words for not stated. Any other string is kept as it is.
WORDS = st.text("abÄ é-1", min_size=1, max_size=6).map(str.strip).filter(lambda t: not means_not_stated(t))
ODD = st.text('ab1 "[]{}.', max_size=4) | st.sampled_from(
    ["none", "N/A", "12", "12B", "007", "#N/A", "value", "true"]
)
WHOLE = st.integers(-(10**12), 10**12)
EXACT = st.decimals(-(10**20), 10**20, places=4)
FLOATS = st.decimals(-(10**9), 10**9, places=3).map(float)
DAYS = st.dates(date(1900, 1, 1), date(2150, 1, 1))
FIXED = st.builds(Fixed, kind=st.just("fixed"), amount=EXACT)
ANY = st.recursive(
    st.none() | st.booleans() | WHOLE | ODD,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(ODD, inner, max_size=2),
    max_leaves=3,
)
LEASES = st.builds(
    Lease,
    tenantName=WORDS,
    rent=st.none() | EXACT,
    start=st.none() | DAYS,
    term=st.timedeltas(timedelta(0), timedelta(9999)),
    pricing=FIXED | st.builds(Indexed, kind=st.just("indexed"), amount=FLOATS, index=st.none() | WORDS),
    fees=st.dictionaries(ODD, FLOATS, max_size=3),
    by_year=st.dictionaries(st.integers(0, 3000), st.lists(FIXED, max_size=2), max_size=2),
    pair=st.tuples(WORDS, st.none() | FLOATS),
    steps=st.lists(WHOLE, max_size=3).map(tuple),
    tags=st.sets(WORDS, max_size=3),
    grid=st.lists(st.lists(WHOLE, max_size=2), max_size=2),
    gaps=st.lists(st.none() | WHOLE, max_size=3),
    cap=st.none() | FLOATS | st.sampled_from(["uncapped", "n/a"]),
    end=DAYS | st.just("perpetual"),
    notice=WHOLE | ODD,
    parties=ODD | st.lists(ODD, max_size=2),
    outline=st.builds(Clause, heading=WORDS, below=st.lists(st.builds(Clause, heading=ODD), max_size=2)),
    extra=st.dictionaries(ODD, ANY, max_size=3),
)


def accept_all(project, root, docs):
    for doc in docs:
        for name, cell in Project(root).json("show", doc)["fields"].items():
            prediction = cell["predictions"]["m"]
            assert prediction["status"] in ("stated", "not_stated"), (name, prediction)
            project.label(doc, name, prediction["value"], origin="model")


@settings(max_examples=12, derandomize=True, deadline=None, database=None)
@given(st.lists(LEASES, min_size=3, max_size=3))
def test_whatever_is_valid_for_the_class_comes_back_equal(tmp_path_factory, leases):
    root, instances = tmp_path_factory.mktemp("ws"), {f"d{n}": each for n, each in enumerate(leases)}
    with labeller.create_workspace(root, schemas=Lease) as project:
        project.add_predictions("m", instances)
        accept_all(project, root, instances)
        assert project.release().models(Lease, strict=True) == instances
        assert project.score("m").f1.value == 1


class Quoted(BaseModel):
    value: float | None
    quote: str | None


class Deal(BaseModel):
    payer: str
    fee: Quoted
    cap: float | Literal["uncapped"] | None = None
    fees: dict[str, float] = {}
    pair: tuple[str, float] | None = None


@pytest.fixture
def deals(tmp_path):
    with labeller.create_workspace(tmp_path / "ws", schemas=[Deal, Lease]) as project:
        text = "Pellwick Ltd pays $900.00. The cap is $5,000.00. Parking is $50.00, and the label $2.00."
        project.add_texts(dict.fromkeys("abc", text), type="deal")
        yield project


def test_the_json_of_an_instance_is_valid_and_the_screen_takes_it(deals, tmp_path):
    answer = {"payer": "Pellwick Ltd", "fee": {"value": 900, "quote": "pays $900.00"}, "cap": 5000}
    answer |= {"fees": {"parking": 50, "label": 2}, "pair": ["Parking", 50]}
    deals.add_predictions("m", write_rows(tmp_path / "m.jsonl", [{"doc": "a", **answer}]))
    with reviewing(Project(tmp_path / "ws"), doc="a") as screen:
        screen.press(*"aaaaaa")
        assert "1 5,000" in screen.go_to("cap")
        screen.press("c").type("Uncapped").press("enter", "0")
    with pytest.warns(UserWarning, match=r"no Deal for 2 documents: b \(payer is unlabelled\)"):
        gold = deals.release()
        assert gold.models(Deal) == {"a": Deal(**answer)}
    assert gold.values()["b"] == {"cap": "uncapped"}


def test_not_stated_is_none_or_the_default_and_never_made_up(deals):
    for doc, payer in (("a", "Pellwick Ltd"), ("b", None), ("c", "Pellwick Ltd")):
        for name, value in {"payer": payer, "fee": None, "cap": None, "fees": None}.items():
            deals.label(doc, name, value)
        deals.label(doc, "pair" if doc < "c" else "pair.item_1", None)
    gold = deals.release()
    with pytest.raises(labeller.LabellerError, match=r"b \(payer is not stated.*c \(pair"):
        gold.models(Deal, strict=True)
    with pytest.warns(UserWarning):
        assert gold.models(Deal) == {"a": Deal(payer="Pellwick Ltd", fee=Quoted(value=None, quote=None))}


def test_init_runs_the_file_and_descriptions_become_rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models.py").write_text(
        "from __future__ import annotations\nfrom pydantic import BaseModel, Field\n"
        "class LoanNote(BaseModel):\n    lender: Party = Field(description='Who lends, *not* the agent.')\n"
        "class Party(BaseModel):\n    name: str\n"
    )
    project = new_project(tmp_path / "ws", "--schema", "models.py:LoanNote", "models.py:Party")
    assert "[types.loan_note.fields.lender.keys.name]" in (project.root / "schema.toml").read_text()
    assert r"Who lends, \*not\* the agent." in (project.root / "guidelines.md").read_text()
    assert "is then run" in " ".join(project("init", "--help").split())
    (tmp_path / "broken.py").write_text("1 / 0")
    for schema, words in {
        "models.py": "name the class too",
        "models.py:LoanNot": "did you mean 'LoanNote'",
        "models.py:Field": "not a pydantic model",
        "broken.py:A": "ZeroDivisionError",
        "gone.py:A": "no such file",
    }.items():
        assert words in project.refused("init", "other", "--schema", schema)


def nodes(schema):
    yield schema
    for inner in (
        *schema.get("properties", {}).values(),
        *schema.get("anyOf", ()),
        *filter(None, [schema.get("items")]),
    ):
        yield from nodes(inner)


def example(node):
    if "properties" in node:
        return {
            key: "pays" if key == "quote" else example(inner) for key, inner in node["properties"].items()
        }
    if "anyOf" in node or "items" in node:
        return example(node["anyOf"][0]) if "anyOf" in node else [example(node["items"])]
    plain = {"integer": 6, "number": 6, "boolean": True}.get(node.get("type"), "6 months")
    return node["enum"][0] if "enum" in node else "2024-03-01" if "format" in node else plain


@pytest.mark.parametrize("cited", [[], ["--cited"]])
@pytest.mark.parametrize("start", ["lease", "nda", "employment", "cuad", Lease])
def test_an_answer_in_the_printed_schema_is_valid_here(tmp_path, start, cited):
    options = {"pack": start} if isinstance(start, str) else {"schemas": start}
    with labeller.create_workspace(tmp_path, **options) as workspace:
        project = Project(tmp_path)
        schema = json.loads(project("schema", *cited))
        Draft202012Validator.check_schema(schema)
        for node in nodes(schema):
            assert node.get("required") == (list(node["properties"]) if "properties" in node else None)
            assert "properties" not in node or node["additionalProperties"] is False
            assert not cited or node.keys() & {"type", "anyOf"}
        validate(answer := example(schema), schema)
        names = {}
        exec(project("schema", "--format", "pydantic", *cited), names)
        instance = list(names.values())[-1].model_validate(answer)
        for run, said in (("json", json.dumps(answer)), ("instance", instance)):
            assert len(workspace.add_predictions(run, {"a": said}).warnings) == 1
    for name, cell in project.json("show", "a")["fields"].items():
        one, other = cell["predictions"].values()
        assert (one["status"], other["status"]) == ("stated", "stated"), name
        assert bool(one["quotes"]) == bool(cited) or start == "cuad", name


def test_odd_names_and_descriptions_stay_text_in_the_printed_classes(tmp_path):
    fields = ["class", "Notice Period", "json", "1st", "str", "größe", "datetime"]
    lines = [f'{json.dumps(name)} = {{ type = "date", description = "\\"\\"\\" \\\\ x" }}' for name in fields]
    (tmp_path / "fields.toml").write_text("\n".join(['[types."1 a".fields]', *lines]))
    project, names = new_project(tmp_path / "ws", "--schema", tmp_path / "fields.toml"), {}
    exec(project("schema", "--format", "pydantic"), names)
    properties = list(names.values())[-1].model_json_schema()["properties"]
    assert (list(properties), properties["json"]["description"]) == (fields, '""" \\ x')


class Terms(BaseModel):
    rate: Decimal
    steps: list[Decimal]
    cap: float | Literal["uncapped"]
    reference: int | str
    fees: dict[str, float]


TERMS = Terms(rate="4.125", steps=["1.250"], cap="uncapped", reference="2024", fees={"Parking": 12.5})


def terms_project(folder, locale=None):
    project = labeller.create_workspace(folder / "ws", schemas=Terms, locale=locale)
    project.add_texts({doc: f"{doc}. Liability is uncapped. The rate is 4.125." for doc in ("a", "b")})
    return project


@pytest.mark.parametrize("locale", [None, "de_DE"])
def test_the_json_of_a_decimal_is_read_alike_in_every_locale(tmp_path, locale):
    write_rows(tmp_path / "run.jsonl", [{"doc": "a", "output": TERMS.model_dump_json()}])
    with terms_project(tmp_path, locale) as project:
        project.add_predictions("m", tmp_path / "run.jsonl")
    fields = Project(tmp_path / "ws").json("show", "a")["fields"]
    assert [fields[name]["predictions"]["m"]["value"] for name in ("rate", "steps")] == [
        TERMS.rate,
        TERMS.steps,
    ]


def test_a_table_still_follows_the_locale(tmp_path):
    (tmp_path / "run.csv").write_text("doc;rate\na;4.125\n")
    with terms_project(tmp_path, "de_DE") as project:
        project.add_predictions("m", tmp_path / "run.csv")
    assert Project(tmp_path / "ws").json("show", "a")["fields"]["rate"]["predictions"]["m"]["value"] == 4125


def test_a_label_from_a_program_keeps_its_python_type(tmp_path):
    with terms_project(tmp_path) as project:
        for name, value in TERMS.model_dump().items():
            project.label("a", name, value)
        with pytest.warns(UserWarning, match="no Terms for 1 document"):
            assert project.release().models(Terms) == {"a": TERMS}
        with pytest.raises(labeller.LabellerError, match="stands twice"):
            project.label("b", "fees", [{"key": "A", "value": 1}, {"key": "A", "value": 2}])


def test_the_screen_learns_from_the_word_of_a_union(tmp_path):
    with terms_project(tmp_path) as project:
        project.add_predictions("m", {"a": TERMS, "b": TERMS})
    with reviewing(Project(tmp_path / "ws"), field="cap") as screen:
        assert screen.press("a").place == ("b", "cap") and "uncapped" in screen
