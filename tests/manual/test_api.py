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
