"""Releases, exports, the audit, blind passes, sync and purge, where evidence is in another document."""

import json

import pytest

from tests.families.leases import RAISED, TEXTS, cell, exported, places, raise_rent, unlinked_leases
from tests.teams.team import git, second_copy

OPTIONS = '["Tenant has an option to renew once.", "Tenant has an option on the cellar."]'


def import_rows(project, kind, rows, *options):
    path = project.root.parent / f"{kind}.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return project("import", kind, path, *options)


@pytest.mark.parametrize("texts_first", [True, False])
def test_an_export_brings_the_family_and_its_evidence_to_another_workspace(family, tmp_path, texts_first):
    raise_rent(family)
    family("label", "lease", "options", "--value", OPTIONS)
    family("release")
    rows = exported(family)
    [span] = rows["lease.txt"]["labels"]["rent"]["evidence"]
    assert (span["doc"], span["quote"], rows["first.txt"]["amends"]) == ("first.txt", RAISED, "lease.txt")
    other = unlinked_leases(tmp_path, "other", TEXTS if texts_first else {})
    other("import", "gold", tmp_path / "out")
    other("add", *(tmp_path / name for name in TEXTS))
    assert other.json("show", "lease")["family"] == ["lease.txt", "first.txt", "second.txt"]
    assert places(other, "rent") == [("first.txt", RAISED)]
    assert places(other, "options") == places(family, "options")
    log = other("log")
    other("import", "gold", tmp_path / "out")
    assert other("log") == log
    other("verify")


def test_a_table_of_parts_names_the_document_too(family, tmp_path):
    raise_rent(family)
    family("release")
    family("export", "--format", "csv-parts", "--out", tmp_path / "out")
    other = unlinked_leases(tmp_path, "other")
    other("mark", "first", "--amends", "lease")
    other("import", "gold", tmp_path / "out/gold/gold.csv")
    assert places(other, "rent") == [("first.txt", RAISED)]


@pytest.mark.parametrize(
    ("doc", "quote", "place"),
    [("first", "$2,750.00", "first.txt"), ("lease", "$2,500.00", None), ("chunk-7", "$2,500.00", None)],
)
def test_an_imported_quote_may_name_a_relative(family, doc, quote, place):
    rent = {"value": quote, "evidence": [{"quote": quote, "doc": doc}]}
    import_rows(family, "gold", [{"id": "lease", "rent": rent}])
    assert places(family, "rent") == [(place, quote)]


def test_the_audit_reads_the_amendment(unlinked):
    import_rows(unlinked, "gold", [{"id": "lease", "rent": 2750}])
    assert "lease.txt" in unlinked("audit", "--json")
    unlinked("mark", "first", "--amends", "lease")
    assert "lease.txt" not in unlinked("audit", "--json")


def test_the_audit_still_doubts_a_value_that_the_amendment_does_not_give(family):
    family("label", "lease", "rent", "--value", "2570", "--quote", RAISED)
    assert "2,750.00" in family("audit")


def test_a_brief_quotes_the_amendment_and_not_the_base_at_its_offsets(family):
    raise_rent(family)
    import_rows(family, "predictions", [{"id": "lease", "rent": 2500}], "--name", "m1")
    assert f"[first.txt, 1] {RAISED}" in family("brief", "m1")


def test_a_blind_pass_has_the_texts_of_the_family_and_none_of_its_answers(family):
    raise_rent(family)
    family.by("ben")("blind", "start", "--second-opinion", "--docs", "1")
    family("label", "first", "rent", "--value", "2750", "--quote", RAISED)
    ben = family.by("ben")
    assert "open blind pass" in ben.refused("show", "first")
    ben("show", "other")
    ben("blind", "reveal", "first")
    assert "lease.txt" in ben("blind", "status", "--json")
    ben("label", "lease", "rent", "--value", "2750", "--quote", RAISED, "--blind")
    assert places(family, "rent") == [("first.txt", RAISED)]
    family("verify")


def files_with(project, word):
    return [path for path in project.root.rglob("*") if path.is_file() and word in path.read_bytes()]


@pytest.mark.parametrize("options", [[], ["--from-releases"]])
def test_purging_an_amendment_takes_its_words_out_of_the_base(family, options):
    raise_rent(family)
    family("label", "lease", "options", "--value", OPTIONS)
    family("release")
    assert "labels of lease.txt" in family("purge", "first", "--reason", "asked", "--dry-run")
    family("purge", "first", "--reason", "asked", "--yes", *options)
    assert files_with(family, b"zloty") == []
    assert (cell(family, "rent")["value"], places(family, "rent")) == (2750, [])
    assert cell(family, "options")["state"] == "flagged"
    assert "evidence in first.txt was purged" in family("show", "lease")
    labels = exported(family)["lease.txt"]["labels"]
    assert (list(labels), labels["rent"].get("evidence", [])) == (["rent"], [])
    family("verify")
    family("purge", "lease", "--reason", "asked", "--yes")
    family("verify")


def test_a_family_is_synced_in_a_format_that_an_older_labeller_refuses(tmp_path):
    ann = unlinked_leases(tmp_path)
    ben = second_copy(ann, tmp_path, "ben")
    before = git("-C", tmp_path / "team.git", "rev-parse", "labeller").strip()
    for step in (lambda: ann("mark", "first", "--amends", "lease"), lambda: raise_rent(ann)):
        step()
        ann("sync")
        assert '+{"format":2' in git("-C", tmp_path / "team.git", "diff", before, "labeller")
        before = git("-C", tmp_path / "team.git", "rev-parse", "labeller").strip()
    ben("sync")
    assert places(ben, "rent") == [("first.txt", RAISED)]
    ben("verify")


def test_two_copies_that_link_in_a_circle_still_agree_on_an_order(unlinked, tmp_path):
    ben = second_copy(unlinked, tmp_path, "ben")
    unlinked("mark", "first", "--amends", "lease")
    ben("mark", "lease", "--amends", "first")
    for project in (unlinked, ben, unlinked):
        project("sync")
    assert unlinked.json("show", "lease")["family"] == ben.json("show", "first")["family"] != []


def test_a_sync_does_not_bring_purged_words_back_and_takes_none_from_others(family, tmp_path):
    raise_rent(family)
    ben = second_copy(family, tmp_path, "ben")
    ben("label", "second", "rent", "--value", "2750", "--quote", RAISED)
    ben("release")
    ben("sync")
    family("purge", "first", "--reason", "asked", "--yes")
    family("sync")
    ben("sync")
    assert b"zloty" not in b"".join(path.read_bytes() for path in family.root.glob("labeller.db*"))
    assert (cell(family, "rent", "second")["value"], places(family, "rent", "second")) == (2750, [])
    assert places(ben, "rent") == [("first.txt", RAISED)]
    for project in (family, ben):
        project("verify")


def test_a_candidate_in_an_amendment_has_that_documents_offsets(family):
    offered = family.json("show", "lease", "--candidates")["fields"]["rent"]["candidates"]
    assert {
        each["value"]: TEXTS[each.get("doc", "lease.txt")][each["start"] : each["end"]] for each in offered
    } == {2500: "$2,500.00", 2750: "$2,750.00"}


def test_an_amendments_words_teach_nothing_of_the_base(family):
    before = family.json("show", "other", "--candidates")["fields"]["options"]
    family("label", "lease", "options", "--value", '["Tenant has an option on the cellar."]')
    assert family.json("show", "other", "--candidates")["fields"]["options"] == before


def replace_first(project, tmp_path, text):
    (tmp_path / "first.txt").write_text(text)
    project("add", "--replace", tmp_path / "first.txt")


def test_a_flag_for_lost_evidence_keeps_none_of_its_words_past_a_purge(family, tmp_path):
    raise_rent(family)
    replace_first(family, tmp_path, "Nothing is changed.")
    assert cell(family, "rent")["state"] == "flagged"
    family("purge", "first", "--reason", "asked", "--yes")
    assert files_with(family, b"zloty") == []


def test_a_purge_names_the_changelog_that_lists_a_relatives_passage(family):
    family("label", "lease", "options", "--value", '["Tenant has an option to renew once."]')
    family("release")
    family("label", "lease", "options", "--value", OPTIONS, "--reason", "one more")
    family("release")
    assert "The changelog, datacard" in family("purge", "first", "--reason", "asked", "--dry-run")


def test_evidence_follows_a_new_text_that_comes_by_sync(family, tmp_path):
    ben = second_copy(family, tmp_path, "ben")
    replace_first(family, tmp_path, "Draft two.\n\n" + TEXTS["first.txt"])
    family("sync")
    raise_rent(ben)
    for project in (ben, family, ben, family):
        project("sync")
        assert cell(project, "rent")["state"] == "gold"
        assert places(project, "rent") == [("first.txt", RAISED)]
    assert not family.json("show", "lease")["family_warnings"]
    family("verify")


def test_an_import_says_when_a_quoted_document_is_no_relative(family, tmp_path):
    raise_rent(family)
    family("mark", "first", "--amends-nothing")
    family("release")
    exported(family)
    result = unlinked_leases(tmp_path, "other").attempt("import", "gold", tmp_path / "out")
    assert "lease.txt quotes first.txt" in result.err
