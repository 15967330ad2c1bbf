"""What a file says of a cell besides its value."""

import json

import pytest

from tests.commands.sample import cell, edit, import_gold, sample_project


@pytest.fixture
def project(tmp_path):
    return sample_project(tmp_path)


def imported(project, name, given, *options):
    (path := project.root.parent / "gold.jsonl").write_text(
        json.dumps({"doc": "a.txt", "fields": {name: given}})
    )
    return project.json("import", "gold", path, *options)


@pytest.mark.parametrize(
    ("given", "state"),
    [
        ({"value": None, "status": "pending"}, "flagged"),
        ({"value": None, "status": "found"}, "flagged"),
        ({"value": None, "not_found": False}, "flagged"),
        ({"quote": "Alder", "status": "found"}, "flagged"),
        ({"value": None, "status": "ok"}, "gold"),
        ({"value": None, "status": "not found"}, "gold"),
        ({"value": None}, "gold"),
    ],
)
def test_a_null_is_not_stated_only_if_its_state_agrees(project, given, state):
    imported(project, "tenant", given)
    assert cell(project, "tenant") == (state, None)


@pytest.mark.parametrize(
    ("amount", "period", "outcome"),
    [
        ("unlabelled", "stated", ("gold", {"period": "month"})),
        ("not_stated", "stated", ("gold", {"amount": None, "period": "month"})),
        ("failed", "stated", ("flagged", None)),
        ("unlabelled", "unlabelled", ("unlabelled", None)),
    ],
)
def test_a_part_without_a_label_never_becomes_not_stated(project, amount, period, outcome):
    pay = '[types.lease.fields.pay]\ntype = "object"\nkeys = {amount = "money", period = "text"}\n\n'
    edit(project, "schema.toml", "[types.lease.fields.start]", pay + "[types.lease.fields.start]")
    given = {"amount": {"value": 5, "status": amount}, "period": {"value": "month", "status": period}}
    imported(project, "pay", given)
    assert cell(project, "pay") == outcome


def test_a_second_import_can_add_evidence_and_mend_the_origin(project):
    import_gold(project, "--origin", "human", rent=30000)
    quoted = {"value": 30000, "quote": "$30,000.00"}
    assert [imported(project, "rent", quoted, "--origin", "model")["written"] for _ in "ab"] == [1, 0]
    last = project.json("log")[-1]
    assert (last["origin"], last["evidence"][0]["quote"]) == ("model", "$30,000.00")
    assert imported(project, "rent", 30000)["written"] == 0


def test_fresh_details_do_not_dispute_a_correction(project):
    import_gold(project, rent=30000)
    project("label", "a", "rent", "--value", "2500", "--reason", "monthly")
    assert imported(project, "rent", {"value": 30000, "quote": "$30,000.00"})["written"] == 0
    assert cell(project, "rent") == ("gold", 2500)
