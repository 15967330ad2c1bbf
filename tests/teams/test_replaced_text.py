"""One copy replaces a document's text while another goes on with the old one."""

import pytest

from tests.commands.sample import TEXT, cell


@pytest.fixture
def bob(team):
    bob = team.joined("bob")
    bob("label", "a", "rent", "--value", "30000", "--quote", "$30,000.00")
    bob("sync")
    team.ann("sync")
    team.add(team.ann, "a.txt", TEXT + "\n4. Notices.\nIn writing.\n", "--replace")
    assert cell(team.ann, "rent") == ("gold", 30000)
    return bob


@pytest.mark.parametrize(
    ("command", "outcome"),
    [
        ("label a rent --value 2500 --reason monthly", ("stale", None)),
        ("label a rent --value 30000", ("gold", 30000)),
        ("undo", ("unlabelled", None)),
    ],
)
def test_a_carried_label_never_outlives_its_correction_or_undo(team, bob, command, outcome):
    bob(*command.split())
    for each in (bob, team.ann, bob):
        each("sync")
    assert cell(team.ann, "rent") == cell(bob, "rent") == outcome
    bob("verify")


def test_work_on_a_document_that_was_purged_and_is_back_is_not_dropped_in_silence(team):
    bob = team.joined("bob")
    team.ann("purge", "a", "--reason", "asked to", "--yes")
    team.add(team.ann, "a.txt", TEXT)
    bob("label", "a", "rent", "--value", "2500")
    bob("sync")
    assert "Others' work on a.txt is not taken in" in team.ann.attempt("sync").err
