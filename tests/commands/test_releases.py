"""release, diff, changelog and export."""

import json
import re

import pytest

from labeller.core.exact_json import digest, dumps
from tests.commands.sample import cell, edit, files_in, import_gold, sample_project


def export(project, name, *options):
    project("export", "--out", project.root.parent / name, *options)
    return files_in(project.root.parent / name)


def latest_entry(project):
    return re.sub(r"\d{4}-\d\d-\d\d", "DAY", project.json("changelog")[0]["changelog"])


def test_the_changelog_gives_rule_reason_before_after_and_who(project):
    import_gold(project, rent=30000, tenant="Jo Alder", furnished=True)
    import_gold(project, doc="b.txt", rent=12)
    project("release")
    for doc, rent in [("a", 2500), ("b", 1)]:
        project("label", doc, "rent", "--value", rent, "--rule", "1.1", "--reason", "annual was taken")
    project.by("bo")("label", "a", "furnished", "--absent", "--rule", "none", "--reason", "only implied")
    project("label", "a", "tenant", "--flag", "--rule", "1.2", "--reason", "a signatory?")
    project("label", "b", "tenant", "--absent")
    project("label", "b", "start", "--absent")
    project("undo")
    assert "--withhold" in project.refused("release")
    assert project.json("release", "--withhold", "-m", "Second reading.")["version"] == "1.1.0"
    assert latest_entry(project).split("\n\n") == [
        "Second reading.",
        "Released by ann. 4 labels (2 not stated) in 2 documents; 3 cells unlabelled, 1 withheld.",
        "5 changes in 2 documents: 3 corrected, 1 added, 1 withheld.",
        "### Corrected",
        "**No rule covers this: only implied**: 1 cell",
        "- `a.txt` `furnished`: yes → *not stated* (bo, DAY)",
        "**Rule 1.1 (Monthly rent): annual was taken**: 2 cells",
        "- `a.txt` `rent`: 30,000.00 → 2,500.00 (ann, DAY)\n- `b.txt` `rent`: 12.00 → 1.00 (ann, DAY)",
        "### Added",
        "- `b.txt` `tenant`: *unlabelled* → *not stated* (ann, DAY)",
        "### Withheld",
        "**Rule 1.2 (Parties): a signatory?**: 1 cell",
        "- `a.txt` `tenant`: Jo Alder → *flagged* (ann)",
    ]
    changes = project.json("diff", "1.0.0", "v1.1.0")["changes"]
    assert changes == project.json("diff", "1.0.0")["changes"]
    wanted = {"doc": "a.txt", "field": "rent", "before": 30000, "after": 2500, "rule": "1.1"}
    assert any(change.items() >= (wanted | {"reason": "annual was taken"}).items() for change in changes)


def test_a_change_by_undo_is_put_down_to_whoever_undid(project):
    import_gold(project, rent=30000)
    bo = project.by("bo")
    bo("label", "a", "rent", "--value", "2500", "--reason", "monthly")
    bo("label", "a", "tenant", "--absent")
    project("release")
    bo("undo")
    bo("undo")
    changes = project.json("diff", "1.0.0")["changes"]
    assert [(c["kind"], c["after"], c["annotator"], c["reason"]) for c in changes] == [
        ("removed", None, "bo", "A decision was undone"),
        ("corrected", 30000, "bo", "A decision was undone"),
    ]


def test_the_changelog_tells_of_rules_fields_and_documents(project):
    import_gold(project, rent=1, furnished=False)
    import_gold(project, doc="b.txt", rent=2)
    project("release")
    edit(project, "guidelines.md", "monthly figure", "annual figure")
    edit(project, "schema.toml", '"boolean"', '"boolean"\nretired = true')
    project("mark", "a", "--held-out")
    project("mark", "b", "--exclude", "a draft")
    assert project.json("release")["version"] == "2.0.0"
    for words in [
        "- Rule 1.1 (Monthly rent): changed",
        "- `lease.furnished` is no longer labelled",
        "**The field is no longer labelled**: 1 cell",
        "**The document is no longer in the gold**: 1 cell",
        "- `b.txt` is excluded: a draft",
        "- `a.txt`: held-out mark changed",
    ]:
        assert words in latest_entry(project)
        assert words in project("diff", "1.0.0", "2.0.0")


@pytest.mark.parametrize("format", ["native", "contractix", "leaselens"])
def test_a_release_exports_the_same_bytes_whatever_follows(project, format):
    import_gold(project, rent=30000, tenant="Alder", furnished=None, start="2024-03-01")
    project("release")
    first = export(project, "first", "--format", format)
    project("label", "a", "rent", "--value", "2500", "--reason", "monthly")
    project("mark", "a", "--note", "checked")
    edit(project, "guidelines.md", "Monthly rent", "Rent")
    edit(project, "schema.toml", "fields.tenant]", 'fields.lessee]\nwas = ["tenant"]')
    project("release")
    assert export(project, "second", "--format", format) != first
    assert export(project.by("bo"), "second", "--format", format, "--release", "1.0.0") == first
    manifest = json.loads(first.pop("manifest.json"))
    assert manifest["files"] == {name: digest(content) for name, content in first.items()}
    assert b"| furnished | 0 | 1 | 1 | 0 |" in first["DATACARD.md"]
    assert b"| ann | unknown | imported | 4 |" in first["DATACARD.md"]


@pytest.mark.parametrize("format", ["native", "contractix", "leaselens"])
def test_zero_false_not_stated_and_unlabelled_stay_themselves(project, tmp_path, format):
    project("label", "a", "rent", "--value", "0")
    project("label", "a", "furnished", "--value", "false")
    project("label", "a", "start", "--absent")
    project("label", "a", "tenant", "--value", "0")
    project("label", "b", "rent", "--value", "0")
    project("release")
    export(project, "out", "--format", format)
    (tmp_path / "other").mkdir()
    other = sample_project(tmp_path / "other")
    other("import", "gold", tmp_path / "out")
    values = [cell(other, name) for name in ("rent", "furnished", "start", "tenant")]
    assert dumps(values) == '[["gold",0],["gold",false],["gold",null],["gold","0"]]'
    assert cell(other, "start", "b") == ("unlabelled", None)
    # LeaseLens would read the open cells as not stated, so it gets none of that document.
    assert cell(other, "rent", "b") == (("unlabelled", None) if format == "leaselens" else ("gold", 0))


def test_a_native_export_loses_nothing(project, tmp_path):
    project(
        "label", "a", "rent", "--value", "2500.50", "--quote", "a month", "--rule", "1.1", "--reason", "why"
    )
    project.by("bo")("label", "b", "tenant", "--absent", "--origin", "model")
    project("mark", "a", "--note", "faint", "--tag", "scan", "--held-out")
    project("release")
    first = export(project, "out")
    (tmp_path / "other").mkdir()
    other = sample_project(tmp_path / "other").by("cy")
    other("import", "gold", tmp_path / "out")
    other("release")
    assert export(other, "out")["gold/gold.jsonl"] == first["gold/gold.jsonl"]


def test_versions(project):
    project("label", "a", "rent", "--value", "1")
    project("release", "v0.3")
    assert "nothing has changed" in project.refused("release")
    project("label", "a", "rent", "--value", "2", "--reason", "misread")
    assert "exists" in project.refused("release", "0.3")
    assert project.json("release")["version"] == "v0.3.1"
    assert [entry["version"] for entry in project.json("changelog")] == ["v0.3.1", "v0.3"]
    assert "no release '9'" in project.refused("diff", "9")


def test_an_export_never_overwrites_somebodys_files(project, tmp_path):
    project("label", "a", "rent", "--value", "1")
    project("release")
    export(project, "out")
    (tmp_path / "out" / "mine.txt").write_text("mine")
    before = files_in(tmp_path / "out")
    for target in (tmp_path / "out", tmp_path / "a.txt", project.root):
        assert "choose a new or empty folder" in project.refused("export", "--out", target)
    assert files_in(tmp_path / "out") == before


def test_a_failed_export_leaves_the_earlier_one(project, tmp_path, monkeypatch):
    project("label", "a", "rent", "--value", "1")
    project("release")
    before = export(project, "out"), set(tmp_path.iterdir())

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    assert "No space" in project.refused("export", "--format", "contractix", "--out", tmp_path / "out")
    assert (files_in(tmp_path / "out"), set(tmp_path.iterdir())) == before
