"""A newcomer's way from training to a public release, through three copies and a bare repository."""

import json
import re

from labeller.workspace.review.training_review import TrainingReview
from tests.screen.keyboard import reviewing, showing
from tests.teams.firm import LEAD, LEASES, NEWCOMER, SECOND, all_text, editor_that_writes, inbox

QUESTION, ANSWER = "Is it the letter date?", "use the letter date, then label it yourself"


def train_by_keys(project):
    with project.open() as ws, showing(TrainingReview(ws)) as screen:
        for _ in range(8):
            doc, field = screen.place
            given = dict(zip(("tenant", "rent", "start"), LEASES[doc.removesuffix(".txt")], strict=True))
            assert "Gold:" not in screen
            if field in given:
                screen.press("c").type(given[field]).press("enter", "enter")
            else:
                screen.press("x")
            assert "✓ Right" in screen and "Gold:" in screen
            assert ("Per month, plainly." in screen) == (field == "rent")
            screen.press("enter")
        assert "Passed" in screen


def test_from_training_to_a_public_export(firm, tmp_path, monkeypatch):
    lead = firm.lead
    lead("training", "start", "--for", NEWCOMER)
    lead("sync")
    second, newcomer = firm.joined(SECOND), firm.joined(NEWCOMER)
    train_by_keys(newcomer)

    with reviewing(newcomer, doc="three.txt") as screen:
        screen.go_to("start").press("f").type(QUESTION).press("enter")
    newcomer("sync")
    lead("sync")
    assert lead.json("training", "status", "--for", NEWCOMER)["passed"] is True

    editor_that_writes("First day\nTake the day that the letter gives.", tmp_path, monkeypatch)
    with reviewing(lead, doc="three.txt") as screen:
        screen.go_to("start").press("M").type(ANSWER)
        assert QUESTION in screen
        screen.press("tab", "n").wait_for("Rule 1.3 is added")
        assert f"for {NEWCOMER}" in screen.press("enter")
    assert "\n## 1.3 First day\n" in (lead.root / "guidelines.md").read_text()
    assert lead.json("show", "three")["fields"]["start"]["state"] == "flagged"
    lead("sync")

    assert "1 answer, 1 rule changed" in newcomer.attempt("sync").err
    assert inbox(newcomer) == [("rule", LEAD, None, None), ("answer", LEAD, "three.txt", "start")]
    with reviewing(newcomer) as screen:
        assert "Take the day that the letter gives." in screen.press("W")
        screen.press("escape")
        assert screen.place == ("three.txt", "start") and "use the letter date" in screen
        screen.press("1", "enter").type("As told.").press("enter")
    assert inbox(newcomer) == []
    [decision] = [each for each in newcomer.json("log", "three") if each["kind"] == "label"]
    assert (decision["value"], decision["rule"]) == ("2025-06-09", "1.3")

    second("sync")
    second(
        "label",
        "three",
        "start",
        "--value",
        "2025-06-09",
        "--rule",
        "1.3",
        "--reason",
        "As the letter has it.",
    )
    for project in (newcomer, second, lead):
        project("sync")
    lead("mark", "three", "--note", "A hard landlord.")
    lead("release", "--message", "For the difficult client.")
    assert NEWCOMER in lead("changelog") and SECOND in lead("changelog")
    lead("export", "--format", "native", "--out", tmp_path / "inside")
    lead("export", "--format", "native", "--out", tmp_path / "outside", "--public")
    inside, outside = all_text(tmp_path / "inside"), all_text(tmp_path / "outside")
    remarks = ["Per month, plainly", "As the letter has it", "A hard landlord", "difficult client"]
    assert all(words in inside for words in (LEAD, NEWCOMER, SECOND, *remarks))
    assert ANSWER not in inside and QUESTION not in inside
    assert [w for w in ("quillon", "marrow", "tamsin", QUESTION, ANSWER, *remarks) if w in outside] == []
    assert len(set(re.findall(r"annotator-\w+", outside))) == 3 and "Rule 1.3 (First day)" in outside
    lead("verify", tmp_path / "outside")
    gated = [
        lead.json("gate", tmp_path / name, firm.run, "--floor", "f1=0.5") for name in ("inside", "outside")
    ]
    assert gated[0]["metrics"] == gated[1]["metrics"]
    assert json.loads((tmp_path / "outside/manifest.json").read_text())["public"] is True
