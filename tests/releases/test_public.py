import json
import re

import pytest

from labeller.formats import EXPORT_FORMATS
from tests.driving import Project
from tests.teams.firm import LEAD, Firm, all_text

REMARKS = ("Per month, plainly", "Ask quillon", "A duplicate, says marrow", "Dictated by marrow")


@pytest.fixture
def lead(tmp_path):
    lead = Firm(tmp_path).lead
    lead("release")
    marrow = lead.by("marrow")
    marrow("label", "three", "rent", "--flag", "--reason", REMARKS[1])
    marrow("label", "one", "tenant", "--value", "Alder Yard", "--reason", REMARKS[3])
    marrow("mark", "two", "--exclude", REMARKS[2])
    lead("release", "--withhold")
    return lead


def exported(project, folder, format="native"):
    project("export", "--format", format, "--out", folder, "--public")
    project("verify", folder)
    return all_text(folder)


def test_no_format_holds_a_name_or_a_remark(lead, tmp_path):
    for format in EXPORT_FORMATS:
        if lead.attempt("export", "--format", format, "--out", tmp_path / "inside" / format).code == 0:
            text = exported(lead, tmp_path / "outside" / format, format)
            assert [words for words in (LEAD, "marrow", *REMARKS) if words in text] == [], format
    assert len(list((tmp_path / "outside").iterdir())) > 5


def test_each_person_has_one_pseudonym_in_every_copy(lead, tmp_path):
    text = exported(lead, tmp_path / "first")
    assert len(set(re.findall(r"annotator-\w+", text))) == 2
    lead("sync")
    copy = Project(tmp_path / "cy", "cy")
    copy("join", tmp_path / "team.git", copy.root)
    assert exported(copy, tmp_path / "second") == text


def test_it_names_the_release_that_it_came_from_also_after_a_purge(lead, tmp_path):
    lead("purge", "one", "--reason", "Asked by marrow.", "--yes")
    lead("export", "--format", "native", "--out", tmp_path / "inside")
    text = exported(lead, tmp_path / "outside")
    inside, outside = (
        json.loads((tmp_path / n / "manifest.json").read_text()) for n in ("inside", "outside")
    )
    assert outside["release_hash"] == inside["hash"] != outside["hash"]
    assert "marrow" not in text and "Purged since this release" in text


def test_a_name_in_the_guidelines_is_warned_of(lead, tmp_path):
    with (lead.root / "guidelines.md").open("a") as file:
        file.write("\nIf in doubt, ask marrow.\n")
    lead("release", "--withhold")
    outcome = lead.attempt("export", "--format", "native", "--out", tmp_path / "out", "--public")
    assert "guidelines.md may name marrow" in outcome.err
