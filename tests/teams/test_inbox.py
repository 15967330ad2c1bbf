import pytest

from labeller.workspace.teams import bundles
from tests.commands.sample import cell, edit
from tests.screen.keyboard import reviewing
from tests.teams.firm import LEAD, editor_that_writes, inbox
from tests.teams.team import git


@pytest.fixture
def asked(firm):
    firm.lead.by("bob")("label", "three", "rent", "--flag", "--reason", "Gross or net?")
    return firm.lead


def test_a_reply_goes_back_to_whoever_asked_and_decides_nothing(asked):
    assert asked.json("reply", "three", "rent", "Net.")["to"] == "bob"
    [item] = asked.by("bob").json("inbox")["items"]
    assert (
        item.items()
        >= {"doc": "three.txt", "field": "rent", "kind": "answer", "by": LEAD, "text": "Net."}.items()
    )
    assert inbox(asked) == [] and cell(asked, "rent", "three")[0] == "flagged"


def test_a_question_is_handed_on_and_the_asker_hears_the_answer(asked):
    asked("reply", "three", "rent", "You know this landlord.", "--to", "cy")
    assert inbox(asked.by("cy")) == [("handed", LEAD, "three.txt", "rent")]
    asked.by("cy")("reply", "three", "rent", "Net.")
    assert ("answer", "cy", "three.txt", "rent") in inbox(asked.by("bob"))
    assert inbox(asked.by("cy")) == []


def test_the_thread_stays_with_the_cell_once_it_is_decided(asked):
    asked("reply", "three", "rent", "Net [/b], always.")
    asked.by("bob")("label", "three", "rent", "--value", "1200", "--reason", "As told.")
    with reviewing(asked, doc="three.txt") as screen:
        assert "Net [/b], always." in screen.go_to("rent").press("h")


def test_deciding_a_flagged_cell_answers_it(asked):
    asked("label", "three", "rent", "--value", "1200", "--reason", "It is net.")
    [item] = asked.by("bob").json("inbox")["items"]
    assert item["kind"] == "answer" and "It is net." in item["text"]


@pytest.mark.parametrize(
    ("arguments", "words"), [(("tenant", "Why?"), "no flag to answer"), (("rent", " "), "is empty")]
)
def test_a_reply_that_cannot_be_made(asked, arguments, words):
    assert words in asked.refused("reply", "three", *arguments)


def test_a_changed_label_is_told_with_its_reason_and_an_unchanged_one_is_not(firm):
    bob = firm.lead.by("bob")
    bob("label", "one", "rent", "--value", "2400", "--reason", "After the rebate.")
    bob("label", "two", "rent", "--value", "900")
    [item] = firm.lead.json("inbox")["items"]
    assert (item["kind"], item["doc"], item["by"]) == ("changed", "one.txt", "bob")
    assert all(words in item["text"] for words in ("2,500", "2,400", "After the rebate."))
    firm.lead("inbox", "--clear")
    assert inbox(firm.lead) == []


def test_a_changed_rule_is_shown_as_a_difference_to_those_who_had_the_old_one(firm):
    bob = firm.joined("bob")
    edit(firm.lead, "guidelines.md", "not the signatory", "not the guarantor")
    firm.lead("sync")
    bob("sync")
    [item] = bob.json("inbox")["items"]
    assert "[-signatory.-]" in item["text"] and "{+guarantor.+}" in item["text"]
    assert inbox(firm.lead) == inbox(firm.joined("cy")) == []


def test_nothing_is_told_of_a_document_that_one_is_still_labelling_alone(firm):
    lead, bob = firm.lead, firm.lead.by("bob")
    lead("assign", "bob", "cy", "--doc", "three", "--overlap", "1")
    bob("label", "three", "rent", "--value", "1200")
    lead("label", "three", "rent", "--value", "77", "--reason", "A secret.")
    assert "77" not in bob("inbox") and inbox(bob) == []
    for field in ("tenant", "start", "furnished"):
        bob("label", "three", field, "--absent")
    assert inbox(bob) == [("changed", LEAD, "three.txt", "rent")]


def test_replies_and_trainings_ask_an_older_labeller_to_upgrade(firm):
    def newest_format():
        names = git("-C", firm.remote, "diff", "--name-only", "labeller~", "labeller").split()
        texts = [git("-C", firm.remote, "show", f"labeller:{name}") for name in names]
        return max(bundles.unpack(n, t.encode())[0].format for n, t in zip(names, texts, strict=True))

    firm.lead.by("bob")("label", "three", "rent", "--flag")
    firm.lead("sync")
    assert newest_format() == 1
    for arguments in (("reply", "three", "rent", "Net."), ("training", "start", "--for", "cy")):
        firm.lead(*arguments)
        firm.lead("sync")
        assert newest_format() == 2


@pytest.mark.parametrize(("field", "key"), [("rent", "a"), ("furnished", "x")])
def test_a_rule_cited_first_goes_with_one_decision(firm, field, key):
    with reviewing(firm.lead, doc="three.txt") as screen:
        screen.go_to(field).press("w", "1", key).go_to("tenant").press("a")
    rules = {each["field"]: each.get("rule") for each in firm.lead.json("log", "three")}
    assert rules == {field: "1.1", "tenant": None}


def test_a_new_rule_is_cited_and_queues_its_cells(firm, tmp_path, monkeypatch):
    editor_that_writes("Trading names\nLeave them out.", tmp_path, monkeypatch)
    with reviewing(firm.lead, doc="three.txt") as screen:
        screen.press("c", "ctrl+u").type("Cedar Quay").press("enter", "n").wait_for("Rule 1.3 is added")
        assert "guidelines 1.2" in screen and "again (Q): 2" in screen
    [event] = firm.lead.json("log", "three")
    assert (event["value"], event["rule"]) == ("Cedar Quay", "1.3")
    firm.lead("release")
    firm.lead("export", "--format", "native", "--out", tmp_path / "out")
    assert "Version 1.2 of" in (tmp_path / "out/DATACARD.md").read_text()


@pytest.mark.parametrize(
    ("editor", "words"), [(None, "No rule was written"), ("no-such", "could not be started")]
)
def test_no_rule_is_added_without_text(firm, tmp_path, monkeypatch, editor, words):
    editor_that_writes("", tmp_path, monkeypatch)
    if editor:
        monkeypatch.setenv("VISUAL", editor)
    before = (firm.lead.root / "guidelines.md").read_text()
    with reviewing(firm.lead, doc="three.txt") as screen:
        assert words in screen.press("w", "n")
    assert (firm.lead.root / "guidelines.md").read_text() == before
