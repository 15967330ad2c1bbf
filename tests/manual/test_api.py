"""The Python API."""

from datetime import date
from decimal import Decimal

import pytest

import labeller
from tests.driving import Project

TEXT = "1. Term. It starts on March 1, 2025.\n\n2. Rent. The rent is $2,500.10 a month.\n"


@pytest.fixture
def project(tmp_path):
    with labeller.create_workspace(tmp_path / "ws", pack="lease", locale="en_US", annotator="ann") as made:
        made.add_texts({"a": TEXT})
        yield made


def test_predictions_are_read_and_anchored_as_an_import_would(project, tmp_path):
    fields = {
        "lease_start_date": date(2025, 3, 1),
        "base_rent_amount": labeller.Cited(2500.1, "$2,500.10", "2", 0.5),
    }
    assert project.add_predictions("m", {"a": fields | {"tenant_name": None}}).written == 3
    assert project.add_predictions("m", {"a": fields | {"tenant_name": None}}).unchanged == 3
    shown = {
        name: each["predictions"].get("m")
        for name, each in Project(tmp_path / "ws").json("show", "a")["fields"].items()
    }
    assert (shown["lease_start_date"]["value"], shown["lease_start_date"]["anchor"]) == (
        "2025-03-01",
        "located",
    )
    assert (shown["base_rent_amount"]["value"], shown["base_rent_amount"]["anchor"]) == (
        Decimal("2500.1"),
        "exact",
    )
    assert (shown["tenant_name"]["status"], shown["landlord_name"]) == ("not_stated", None)


@pytest.mark.parametrize("value", [float("nan"), object(), labeller.Cited(1, confidence=80)])
def test_what_is_no_value_is_refused_and_stores_nothing(project, value):
    with pytest.raises(labeller.LabellerError, match="a, base_rent_amount"):
        project.add_predictions("m", {"a": {"base_rent_amount": value}})
    assert project.runs() == []


def test_texts_are_added_whole_or_not_at_all(project, tmp_path):
    with pytest.raises(labeller.LabellerError, match="other text"):
        project.add_texts({"b": TEXT, "a": "Other words."})
    (tmp_path / "b.txt").write_text(TEXT)
    added = project.add_files(tmp_path / "b.txt", tmp_path / "missing.pdf")
    assert (added.outcomes["added"], len(added.failed)) == (1, 1)


def test_a_release_keeps_not_stated_apart_from_unlabelled(project, tmp_path):
    command = Project(tmp_path / "ws")
    command("label", "a", "tenant_name", "--absent")
    command("label", "a", "base_rent_amount", "--value", "2500.10", "--quote", "$2,500.10")
    command("release")
    command("label", "a", "landlord_name", "--absent")
    command("release")
    gold = project.read_release("1.0.0")
    assert project.releases() == ["1.0.0", "1.1.0"]
    assert gold.values() == {"a": {"tenant_name": None, "base_rent_amount": Decimal("2500.10")}}
    [document] = gold.documents()
    [span] = document.labels["base_rent_amount"].evidence
    assert gold.text(document)[span.start : span.end] == "$2,500.10"


@pytest.mark.parametrize(
    "given",
    [
        labeller.Cited(2500.1, ["$2,500.10", "a month"], 2, "0.5"),
        {"value": 2500.1, "quote": "$2,500.10", "confidence": 0.5},
    ],
)
def test_evidence_may_come_as_a_file_would_give_it(project, tmp_path, given):
    assert project.add_predictions("m", {"a": {"base_rent_amount": given}}).warnings == []
    command = Project(tmp_path / "ws")
    shown = command.json("show", "a")["fields"]["base_rent_amount"]["predictions"]["m"]
    assert (shown["value"], shown["anchor"], shown["confidence"]) == (Decimal("2500.1"), "exact", 0.5)
    command("verify")


@pytest.mark.parametrize(
    "predictions",
    [
        [{"doc": "a"}],
        {"a": None},
        {1: {"tenant_name": "A"}},
        {"a": {"tenant_name": labeller.Cited("A", quote=1)}},
        {"a": {"tenant_name": labeller.Cited("A", confidence=True)}},
    ],
)
def test_another_shape_never_reaches_the_log(project, predictions):
    with pytest.raises(labeller.LabellerError):
        project.add_predictions("m", predictions)
    assert project.runs() == []


def test_invalid_values_and_unknown_documents_are_warned_of(project):
    given = {"a": {"base_rent_amount": "lots"}, "typo": {"base_rent_amount": 1}}
    invalid, textless = project.add_predictions("m", given).warnings
    assert ("1 prediction" in invalid, "1 document" in textless) == (True, True)


def test_a_program_can_gate(project, tmp_path):
    project.add_predictions("m", {"a": {"base_rent_amount": 2500.1, "tenant_name": "Nobody"}})
    commands = Project(tmp_path / "ws")
    commands("label", "a", "base_rent_amount", "--value", "2500.10")
    commands("label", "a", "tenant_name", "--absent")
    assert project.gate("m", floors={"recall": 1}).passed
    verdict = project.gate("m", floors={"precision": 0.9})
    assert (verdict.passed, verdict.checks[0].value) == (False, 0.5)
