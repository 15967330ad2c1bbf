import pytest

from tests.teams.firm import LEASES, inbox
from tests.teams.team import gold


@pytest.fixture
def trainee(firm):
    firm.lead("training", "start", "--for", "tam", "--doc", "one", "--pass-mark", "75%")
    return firm.lead.by("tam")


def answer(trainee, rent="2500", start="2024-03-01"):
    for field, value in (("tenant", LEASES["one"][0]), ("rent", rent), ("start", start)):
        trainee("label", "one", field, "--value", value, "--training")
    trainee("label", "one", "furnished", "--absent", "--training")
    return trainee.json("training", "status")


@pytest.mark.parametrize(("start", "passed"), [("2024-03-01", True), ("2024-01-03", False)])
def test_the_result_is_by_field_and_rule_against_the_pass_mark(trainee, start, passed):
    assert trainee.json("training", "status")["passed"] is None
    result = answer(trainee, "30000", start)
    assert result["passed"] is passed
    assert result["fields"]["rent"] == result["rules"]["1.1"] == {"right": 0, "answered": 1}


def test_the_first_answer_counts(trainee):
    answer(trainee, "30000")
    assert "first answer counts" in trainee.refused("label", "one", "rent", "--value", "2500", "--training")


def test_training_answers_count_nowhere_else(firm, trainee):
    def reports():
        commands = (["agreement"], ["anchoring"], ["audit"], ["score", "model"], ["release", "--dry-run"])
        printed = [firm.lead.attempt(*each, "--json").out for each in commands]
        return gold(firm.lead), printed, firm.lead.json("status")["queues"], inbox(firm.lead)

    before = reports()
    answer(trainee, "30000", "2024-01-03")
    assert reports() == before
    assert trainee.json("status", "--people")["people"]["tam"]["cells"] == 0
    assert "no decision to undo" in trainee.refused("undo")
    firm.lead("verify")


def test_a_document_trained_on_is_never_a_blind_second_opinion(firm, trainee):
    answer(trainee)
    assert "1 qualifies" in trainee.refused("blind", "start", "--second-opinion", "--docs", "2")
    trainee("blind", "start", "--second-opinion", "--docs", "1")
    trainee("label", "two", "furnished", "--absent", "--blind")
    assert "one.txt" in trainee.refused("label", "one", "furnished", "--absent", "--blind")


def test_documents_where_people_disagreed_come_first(firm):
    firm.lead.by("bob")("label", "two", "rent", "--value", "950", "--reason", "With the fee.")
    for seed in range(3):
        started = firm.lead.json("training", "start", "--for", f"tam{seed}", "--docs", "1", "--seed", seed)
        assert started["documents"] == ["two.txt"]


def test_a_document_with_little_gold_comes_last_whatever_was_disagreed(firm):
    firm.lead("label", "three", "rent", "--value", "1200")
    firm.lead.by("bob")("label", "three", "rent", "--value", "950", "--reason", "With the fee.")
    assert firm.lead.json("training", "start", "--for", "tam")["documents"][-1] == "three.txt"


def test_only_settled_gold_that_is_new_to_the_trainee_can_train(firm, trainee):
    assert "not settled" in trainee.refused("training", "start", "--doc", "three")
    assert "seen its answers" in trainee.refused("training", "start", "--doc", "one")
    assert "too few documents" in firm.lead.refused("training", "start")
