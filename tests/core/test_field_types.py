"""What every field type answers, and that a new one needs nothing but its class."""

import json
import re

import pytest

from labeller.core.document import FrozenText
from labeller.core.errors import LabellerError, Unreadable
from labeller.core.exact_json import loads
from labeller.core.field_types import FIELD_TYPES, FieldType, type_of
from labeller.core.finding import Finder
from labeller.core.schema import Field
from labeller.core.schema_text import parse_schema
from labeller.formats import EXPORT_FORMATS, draft_guidelines
from tests.driving import new_project

CLOCK = re.compile(r"(\d{1,2})(?::(\d\d))? ?([ap]m)?")


class TimeType(FieldType):
    """A time of day, such as "17:30"."""

    name = "time"

    def checked(self, field, place):
        if field.unit:
            raise LabellerError("is a time, which has no unit")
        return field

    def read(self, field, raw, conventions):
        if not (found := CLOCK.fullmatch(str(raw))):
            raise Unreadable(f"{raw!r} is not a time of day")
        hour = int(found[1]) % 12 + 12 if found[3] == "pm" else int(found[1])
        return f"{hour:02}:{found[2] or '00'}"

    def show(self, field, value):
        return f"{value} h"

    def mismatch(self, field, gold, given, units, mutual):
        return None if gold[:2] == given[:2] else "another hour"

    def match_words(self, field):
        return "the same hour"

    def can_locate(self, field):
        return True

    def places(self, scans, field, value):
        times = (found for found in CLOCK.finditer(scans.plain) if found[3])
        return [found.span() for found in times if self.read(field, found[0], None) == value], []

    def advice(self, field):
        return "Give local time."


SCHEMA = """
[types.shop.fields]
opens = "time"
closes = "time"
deliveries = { type = "list", of = "time" }
"""


@pytest.fixture
def with_time(monkeypatch):
    monkeypatch.setitem(FIELD_TYPES, "time", TimeType())


def test_a_new_type_declares_and_describes_itself(with_time):
    assert "Give local time." in draft_guidelines(parse_schema(SCHEMA))
    with pytest.raises(LabellerError, match=r"\[types.a.fields.b\] is a time, which has no unit"):
        parse_schema('[types.a.fields]\nb = { type = "time", unit = "days" }')


def test_a_new_type_is_found_in_the_text_as_an_item_of_a_list(with_time):
    finder = Finder(FrozenText("Vans come at 7 am and 2 pm.", ()))
    located = finder.locate_parts(parse_schema(SCHEMA).type("shop").field("deliveries"), ["14:00", "20:00"])
    assert ([span.quote for span in located.spans], located.lacking) == (["2 pm"], ["20:00 h"])


def test_a_type_that_is_not_listed_is_refused():
    with pytest.raises(LabellerError, match="unknown type 'time'"):
        parse_schema(SCHEMA)


def test_a_new_type_goes_from_import_to_export(with_time, tmp_path):
    (tmp_path / "schema.toml").write_text(SCHEMA)
    (tmp_path / "a.txt").write_text(
        "The shop opens at 9 am and shuts at 5:30 pm. Vans come at 7 am and 2 pm."
    )
    answers = {"id": "a", "opens": "9am", "closes": "6pm", "deliveries": ["2:15 pm", "7"]}
    (tmp_path / "run.jsonl").write_text(json.dumps(answers))
    project = new_project(tmp_path / "ws", "--schema", tmp_path / "schema.toml")
    project("add", tmp_path / "a.txt")
    project("import", "predictions", tmp_path / "run.jsonl", "--name", "model")

    assert "'noon' is not a time of day" in project.refused("label", "a", "opens", "--value", "noon")
    project("label", "a", "opens", "--value", "9:00")
    project("label", "a", "closes", "--value", "5:30 pm")
    project("label", "a", "deliveries", "--value", "7 am; 2 pm")
    assert "17:30 h" in project("show", "a")

    # The list matches only by the type's own rule, and `closes` is an hour out.
    run = project.json("score")["runs"]["model"]
    assert (run["tp"], run["fp"], run["fn"]) == (2, 1, 1)
    assert "another hour" in project("brief", "model")

    project("release")
    for format in EXPORT_FORMATS:
        if format != "snout":  # It takes only verdicts.
            project("export", "--format", format, "--out", tmp_path / format)
    (line,) = (tmp_path / "native" / "gold" / "gold.jsonl").read_text().splitlines()
    labels = loads(line)["labels"]
    assert {name: label["value"] for name, label in labels.items()} == {
        "opens": "09:00",
        "closes": "17:30",
        "deliveries": ["07:00", "14:00"],
    }
    project("verify", tmp_path / "native")


ROW = Field(type="object", keys={"amount": Field(type="money"), "payers": Field(type="list", of=Field())})


@pytest.mark.parametrize(
    ("field", "value", "parts"),
    [
        (Field(type="date"), "2024", [("", "date", "2024")]),
        (ROW, None, [("", "object", None)]),
        (ROW, {"amount": None}, [("amount", "money", None)]),
        (Field(type="list", of=ROW), [], []),
        (
            Field(type="list", of=ROW),
            [{"amount": 5}, {"amount": 6, "payers": ["A", "B"]}],
            [
                ("0.amount", "money", 5),
                ("1.amount", "money", 6),
                ("1.payers.0", "text", "A"),
                ("1.payers.1", "text", "B"),
            ],
        ),
        (Field(type="checklist", items={"CAP": "red"}), {"CAP": False}, [("CAP", "choice", False)]),
    ],
)
def test_parts_have_dotted_paths(field, value, parts):
    assert [(part.path, part.field.type, part.value) for part in type_of(field).parts(field, value)] == parts


def test_digits_pick_choices_and_yes_or_no():
    fields = [Field(type="boolean"), Field(type="choice", choices=("a", "b")), Field(type="money")]
    assert [type_of(field).options(field) for field in fields] == [(True, False), ("a", "b"), ()]
