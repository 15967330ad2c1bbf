"""Editing the guidelines and the schema in the middle of a project."""

import pytest

from tests.screen.keyboard import reviewing
from tests.screen.samples import GUIDELINES, TEXT, cell, workspace_with


@pytest.fixture
def project(tmp_path):
    project = workspace_with(tmp_path, {"a.txt": TEXT})
    project("label", "a.txt", "seller", "--value", "Quill Supply LLC", "--rule", "1")
    project("label", "a.txt", "price", "--value", "2500", "--quote", "$2,500.00")
    project("label", "a.txt", "units", "--value", "40", "--rule", "2")
    project("label", "a.txt", "billing", "--value", "monthly", "--rule", "none")
    project("label", "a.txt", "law", "--value", "Ruritania")
    return project


def edit(project, name, old, new):
    path = project.root / name
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def values(project):
    return {
        name: (each["state"], each["value"]) for name, each in project.json("show", "a.txt")["fields"].items()
    }


def test_a_changed_rule_queues_what_it_governs_or_what_cites_it_and_changes_no_gold(project):
    before = values(project)
    edit(project, "guidelines.md", "net price", "gross price")
    assert "3 labels to check again" in project.attempt("status").err
    assert values(project) == before
    report = project.json("guidelines")
    assert [(c["kind"], c["after"]["id"]) for c in report["versions"][1]["changes"]] == [("changed", "2")]
    assert ([rule["citations"] for rule in report["rules"]], report["no_rule"]) == ([1, 1, 0], 1)
    assert all(
        words in project("guidelines") for words in ("- Prices: Take the net", "+ Prices: Take the gross")
    )
    assert project("guidelines", "--show", "1") == GUIDELINES
    with reviewing(project, queue="rule-changed") as screen:
        assert "Changed since this was labelled: rule 2" in screen
        assert "3 confirmed" in screen.press("a", "a", "a")
    assert (values(project), project.json("guidelines")["queued"]) == (before, 0)


def test_a_citation_keeps_its_text_and_its_count_after_renumbering(project):
    edit(project, "guidelines.md", "## 1 Parties", "## 7 Parties")
    edit(project, "guidelines.md", "## 3 Renewal", "## 1 Renewal")
    assert "1 is now 7" in project.attempt("status").err
    report = project.json("guidelines")
    assert {rule["id"]: rule["citations"] for rule in report["rules"]} == {"7": 1, "2": 1, "1": 0}
    assert report["queued"] == 0
    assert project.json("log")[0]["cited"]["text"] == "Take the company, never its signatory."
    assert "rule 1 then read: Parties" in project("log")
    with reviewing(project) as screen:
        assert "Rule 1 then read: Parties" in screen.go_to("seller").press("h")
        screen.press("escape", "a")
    assert cell(project, "seller")["rule"] == "7"


def test_a_removed_rule_is_still_counted_and_its_labels_are_queued(project):
    edit(project, "guidelines.md", "## 2 Prices\nTake the net price.\n", "")
    report = project.json("guidelines")
    assert (report["removed_rules_cited"], report["queued"]) == ({"2": 1}, 3)


@pytest.mark.parametrize(
    ("old", "new", "field", "expected"),
    [
        ("share =", 'extra = { type = "text" }\nshare =', "extra", ("unlabelled", None)),
        ("seller = {", 'vendor = { was = ["seller"],', "vendor", ("gold", "Quill Supply LLC")),
        ('units = { type = "integer"', 'units = { type = "number"', "units", ("gold", 40)),
        ('law = { type = "text"', 'law = { type = "date"', "law", ("stale", None)),
        ('law = { type = "text"', 'law = { revision = 2, type = "text"', "law", ("stale", None)),
        ('"monthly", "annual"]', '"monthly", "annual", "weekly"]', "billing", ("gold", "monthly")),
        ('"monthly", "annual"]', '"per month", "annual"]', "billing", ("stale", None)),
        (
            '"monthly", "annual"], synonyms = {',
            '"month", "annual"], synonyms = { month = ["monthly"],',
            "billing",
            ("gold", "month"),
        ),
    ],
)
def test_a_schema_edit_carries_a_label_over_or_queues_it(project, old, new, field, expected):
    events = project.json("log")
    edit(project, "schema.toml", old, new)
    assert values(project)[field] == expected
    assert project.json("status")["queues"].get("stale", 0) == (expected[0] == "stale")
    assert project.json("log") == events


def test_a_stale_label_is_offered_for_mending(project):
    edit(project, "schema.toml", '"monthly", "annual"]', '"per month", "annual"]')
    with reviewing(project, queue="stale") as screen:
        assert "stale (ann): monthly" in screen
        screen.press("1", "enter")
    assert values(project)["billing"] == ("gold", "per month")


@pytest.mark.parametrize(
    ("old", "new", "way_forward"),
    [("seller = {", "vendor = {", 'was = ["seller"]'), ("[types.deal.", "[types.sale.", "put it back")],
)
def test_an_edit_that_would_orphan_labels_is_refused(project, old, new, way_forward):
    before = values(project)
    edit(project, "schema.toml", old, new)
    assert way_forward in project.refused("status")
    (project.root / "schema.toml").unlink()
    assert values(project) == before


def test_another_unit_must_not_change_what_labels_mean_in_silence(project):
    edit(project, "schema.toml", 'units = { type = "integer"', 'units = { unit = "months", type = "integer"')
    assert values(project)["units"] == ("gold", 40)
    edit(project, "schema.toml", '"months"', '"days"')
    assert values(project)["units"] == ("stale", None)
