import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeller.core.errors import LabellerError
from labeller.core.exact_json import digest
from labeller.core.guidelines import Rule, parse_guidelines
from labeller.core.schema import Field
from tests.shared_data import LEASELENS, needs_shared

FIELDS = ["rent", "rent_period", "tenant_name"]
SAMPLE = """\
# House style v2.3

## 1. General
Read the **whole**
document, `twice`.

- first *point*
- second [point](https://example.invalid)

#### Example
2. A numbered step.

## Fields
Belongs to no rule.

### `tenant_name` (text)
The defined party; see §4.2 and 4.1.

### 3.2 Rent
The monthly figure.

## 4 Hard cases

**4.1 Signatories** → never the
person who signs.

More on signatories.

**4.2 Guarantors.** Not parties.
**4.3** Keep tenant_name as written, and rent_period too.
"""


def parse(text):
    return parse_guidelines(text, FIELDS)


def governing(text, **field):
    return [rule.id for rule in parse(text).governing(Field(**field))]


def test_rules_come_in_order_as_plain_words():
    general = "Read the whole document, twice.\n- first point\n- second point\nExample\n2. A numbered step."
    assert list(parse(SAMPLE).rules.values()) == [
        Rule("1", "General", general, 3),
        Rule("tenant_name", "tenant_name (text)", "The defined party; see §4.2 and 4.1.", 16),
        Rule("3.2", "Rent", "The monthly figure.", 19),
        Rule("4", "Hard cases", "", 22),
        Rule("4.1", "Signatories", "never the person who signs.\nMore on signatories.", 24),
        Rule("4.2", "Guarantors", "Not parties.", 29),
        Rule("4.3", "", "Keep tenant_name as written, and rent_period too.", 30),
    ]


def test_title_version_and_hash():
    found = parse(SAMPLE)
    assert (found.title, found.version, found.hash) == ("House style v2.3", "2.3", digest(SAMPLE))


def test_a_file_saved_on_windows_has_the_same_rules():
    found = parse("\ufeff" + SAMPLE.replace("\n", "\r\n"))
    assert (found.title, found.rules) == ("House style v2.3", parse(SAMPLE).rules)


@pytest.mark.parametrize(
    ("text", "version"),
    [
        ("# Style\n\n**Version:** 1.1, by Dana\n\n## 1 A", "1.1"),
        ("# Style\n## 1 A\n\nVersion 4", "4"),
        ("# Style\n## 1 A\nUse version 2 of the form.", None),
        ("", None),
    ],
)
def test_version(text, version):
    assert parse(text).version == version


@pytest.mark.parametrize(
    ("text", "id", "title"),
    [
        ("4.9 Dates\n---", "4.9", "Dates"),
        ("4. Dates\n========", "4", "Dates"),
        ("## **4.9.** Dates ##", "4.9", "Dates"),
        ('## <a id="dates"></a>§ 4.9 – Dates', "4.9", "Dates"),
        ("## Rule 7: Dates", "7", "Dates"),
        ("## A.1 Dates", "A.1", "Dates"),
        ("- __4.9a Dates:__ text", "4.9a", "Dates"),
        ("> **7. Dates** text", "7", "Dates"),
        ("**4.9 `rent` in steps** text", "4.9", "rent in steps"),
        ("4. **Dates.** text", "4", "Dates"),
        ("## Rent period", "rent_period", "Rent period"),
    ],
)
def test_ways_to_write_a_rule(text, id, title):
    assert [(rule.id, rule.title) for rule in parse(text).rules.values()] == [(id, title)]


@pytest.mark.parametrize(
    "text",
    [
        "```\n## 1. Code\n**1.1 Code** x\n```",
        "~~~\n## rent\n~~~",
        "<!--\n## 1. Draft\n-->",
        "**12 months** is usual.",
        "**1.5 times** the rent.",
        "As in **4.9 Dates** above.",
        "## 2026-08-15",
        "## V1.0",
        "## Rental",
        "## rent_review",
        "1. A plain list",
    ],
)
def test_what_is_not_a_rule(text):
    assert parse(text).rules == {}


def test_a_numbered_list_with_bold_openings_is_a_list_of_rules():
    rules = parse("# Style\n1. **Names**: in full.\n   - with Inc.\n2. **Dates** as written.").rules
    assert list(rules.values()) == [
        Rule("1", "Names", "in full.\n- with Inc.", 2),
        Rule("2", "Dates", "as written.", 4),
    ]


def test_a_list_inside_a_rule_stays_its_text():
    rules = parse("## 1 Steps\n1. **Read** it.\n2. **Search** it.\n## 2 Dates").rules
    assert [(rule.title, rule.text) for rule in rules.values()] == [
        ("Steps", "1. Read it.\n2. Search it."),
        ("Dates", ""),
    ]


def test_tables_and_placeholders_stay_readable():
    rule = parse("## 1 A\nWrite <reason> or [/b].\n\n| a | b |\n|-|-|\n| *c* | d |").rule("1")
    assert rule.text == "Write <reason> or [/b].\na | b\nc | d"


def test_the_first_of_a_repeated_id_wins():
    found = parse("## 1 First\none\n## 1 Second\ntwo")
    assert found.rules == {"1": Rule("1", "First", "one", 1)}
    (warning,) = found.warnings
    assert warning.startswith("line 3: rule 1 is already on line 1")


@pytest.mark.parametrize(
    ("typed", "id"),
    [
        ("§4.1", "4.1"),
        (" § 4.1. ", "4.1"),
        ("rule 4.1", "4.1"),
        ("TENANT_NAME", "tenant_name"),
        ("rent", "3.2"),
    ],
)
def test_citing_is_forgiving(typed, id):
    assert parse(SAMPLE).rule(typed).id == id


def test_an_unknown_rule_gets_a_suggestion():
    with pytest.raises(LabellerError, match="did you mean 'tenant_name'"):
        parse(SAMPLE).rule("tennant_name")


def test_a_field_prefers_the_heading_that_is_only_its_name():
    assert parse("## 1 Rent against deposit\n## 2 rent (money)").rule("rent").id == "2"


def test_governing_rules_go_from_declared_to_mentioning():
    expected = ["1", "4.1", "tenant_name", "4.2", "4.3"]
    assert governing(SAMPLE, name="tenant_name", rules=("1", "9.9", "§4.1")) == expected


def test_a_longer_name_is_not_a_mention():
    assert governing(SAMPLE, name="rent") == ["3.2"]


def test_a_renamed_field_keeps_its_rules():
    assert governing(SAMPLE, name="lessee", was=("tenant_name",)) == ["tenant_name", "4.2", "4.1", "4.3"]


PIECES = ["# ", "**", "1", "1. ", "2.1 ", "a", "R", "rent", "\n", "\n\n", "- ", "```", "|", "---", "§", " "]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_every_rule_of_any_text_can_be_cited(text):
    found = parse(text)
    assert [found.rule(id) for id in found.rules] == list(found.rules.values())


@needs_shared
def test_somebody_elses_guidelines():
    names = ["landlord_name", "tenant_name", "property_type", "base_rent_amount", "rent_frequency"]
    found = parse_guidelines((LEASELENS / "annotation-guidelines.md").read_text(encoding="utf-8"), names)
    assert (found.version, found.warnings) == ("1.0", ())
    assert all(found.rules[id].text for id in ["4.9", *names])
    assert [rule.id for rule in found.governing(Field(name="tenant_name"))] == ["tenant_name", "4.1", "4.9"]
