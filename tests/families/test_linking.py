"""Linking documents, and giving evidence across them."""

import pytest

from tests.families.leases import RAISED, TEXTS, cell, places, raise_rent

ORDER = ["lease.txt", "first.txt", "second.txt"]


def family_of(project, doc):
    return project.json("show", doc)["family"]


def test_documents_stand_in_the_order_of_linking(unlinked):
    unlinked("mark", "second", "first", "--amends", "lease")
    assert family_of(unlinked, "first") == ["lease.txt", "second.txt", "first.txt"]
    unlinked("mark", "second", "--amends", "first")
    assert [family_of(unlinked, doc) for doc in ORDER] == [ORDER] * 3
    assert family_of(unlinked, "other") == []
    unlinked("mark", "second", "--amends-nothing")
    assert (family_of(unlinked, "lease"), family_of(unlinked, "second")) == (ORDER[:2], [])
    unlinked("verify")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["lease", "--amends", "lease"], "cannot amend itself"),
        (["lease", "--amends", "second"], "circle"),
        (["other", "lease", "--amends", "first"], "circle"),
        (["other", "--amends", "nowhere"], "no document 'nowhere'"),
        (["other", "--amends-nothing"], "amends nothing"),
        (["other", "--amends", "lease", "--amends-nothing"], "not both"),
    ],
)
def test_a_link_that_cannot_be_is_refused_whole(family, arguments, cause):
    assert cause in family.refused("mark", *arguments)
    assert family_of(family, "lease") == ORDER


def test_evidence_names_the_amendment_and_each_document_keeps_its_cells(unlinked):
    unlinked.refused("label", "lease", "rent", "--value", "2750", "--quote", RAISED)
    unlinked("mark", "first", "--amends", "lease")
    raise_rent(unlinked)
    assert places(unlinked, "rent") == [("first.txt", RAISED)]
    assert cell(unlinked, "rent", "first")["state"] == "unlabelled"
    assert "first.txt, 1" in unlinked("show", "lease")
    unlinked("label", "first", "tenant", "--value", "Heron Books Inc.", "--quote", "Heron Books Inc.")
    assert places(unlinked, "tenant", "first") == [("lease.txt", "Heron Books Inc.")]
    unlinked("verify")


def test_words_in_two_other_texts_are_never_guessed(family):
    label = ("label", "lease", "tenant", "--value", "Heron", "--quote", "between Landlord and Tenant")
    assert "second.txt; choose with --in" in family.refused(*label)
    assert "not a text of lease.txt's family" in family.refused(*label, "--in", "other")
    family(*label, "--in", "second")
    assert places(family, "tenant") == [("second.txt", "between Landlord and Tenant")]


def test_passages_come_from_several_texts(family):
    passages = '["Tenant has an option to renew once.", "Tenant has an option on the cellar."]'
    family("label", "lease", "options", "--value", passages)
    assert [doc for doc, _ in places(family, "options")] == [None, "first.txt"]
    assert [span["part"] for span in cell(family, "options")["evidence"]] == ["0", "1"]


def test_a_later_amendment_that_mentions_the_clause_or_the_term_is_named(family):
    warned = family.attempt("label", "lease", "rent", "--value", "2500", "--quote", "$2,500.00").err
    assert "A later amendment mentions “Section 2”: first.txt, 1" in warned
    family("label", "lease", "ends", "--value", "2026-03-31", "--quote", "March 31, 2026")
    family("label", "lease", "tenant", "--value", "Heron Books Inc.", "--quote", "Heron Books Inc.")
    warnings = family.json("show", "lease")["family_warnings"]
    assert warnings.keys() == {"rent", "ends"}
    assert warnings["ends"] == ["A later amendment mentions “Expiration Date”: second.txt, 1"]
    family(
        "label", "lease", "ends", "--value", "2029-06-30", "--quote", "June 30, 2029", "--reason", "extended"
    )
    assert family.json("show", "lease")["family_warnings"].keys() == {"rent"}


def test_unlinking_keeps_the_label_and_says_where_its_evidence_is(family):
    raise_rent(family)
    family("mark", "first", "--amends-nothing")
    assert places(family, "rent") == [("first.txt", RAISED)]
    assert "first.txt, which has another text now or has left" in family("show", "lease")
    family("verify")


def test_evidence_follows_a_new_text_of_the_amendment_or_is_flagged(family):
    raise_rent(family)
    file = family.root.parent / "first.txt"
    file.write_text("Signed copy.\n\n" + TEXTS["first.txt"])
    family("add", file, "--replace")
    assert (cell(family, "rent")["state"], places(family, "rent")) == ("gold", [("first.txt", RAISED)])
    file.write_text(TEXTS["first.txt"].replace("2,750", "2,900"))
    assert "lease.txt rent" in family.attempt("add", file, "--replace").err
    assert cell(family, "rent")["state"] == "flagged"
    family("verify")


def test_evidence_in_an_amendment_outlasts_a_new_text_of_the_base(family):
    raise_rent(family)
    file = family.root.parent / "lease.txt"
    file.write_text("Signed copy.\n\n" + TEXTS["lease.txt"])
    family("add", file, "--replace")
    assert (cell(family, "rent")["state"], places(family, "rent")) == ("gold", [("first.txt", RAISED)])


def test_a_family_split_by_the_held_out_mark_gets_a_warning(family):
    raise_rent(family)
    for command in (["mark", "first", "--held-out"], ["status"], ["release"]):
        assert "split between held-out (first.txt) and not" in family.attempt(*command).err
    assert len(family.json("status")["split_families"]) == 1
    assert "split" not in family.attempt("mark", "lease", "second", "--held-out").err
    assert family.json("status")["split_families"] == []
