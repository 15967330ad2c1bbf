"""A short run of the monkey, and proof that it notices what it is there to notice."""

import sys

import pytest

from benchmarks.monkey import PEOPLE, monkey
from labeller.tui.session import Session
from labeller.workspace.review import reviews

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="its stub programs are shell scripts")


def test_random_input_beside_a_second_process_breaks_nothing():
    tally = monkey([0], steps=120, in_turn=True)
    assert tally.faults == []
    assert {kind for _, kind in tally.keys} == set(PEOPLE)
    assert set(+tally.jobs) == {"label", "schema", "guidelines", "sync", "purge"}


def test_a_crash_and_a_lost_decision_are_reported(monkeypatch):
    decide = reviews.decide

    def forgetting(ws, view, decision):
        ws.db.run("SAVEPOINT lost")
        event = decide(ws, view, decision)
        ws.db.run("ROLLBACK TO lost")
        return event

    def not_stated_and_then_a_crash(session, key):
        session.save(reviews.Decision(session.focus.name, reason="none", rule="1.1"), "")
        raise ZeroDivisionError

    monkeypatch.setattr(reviews, "decide", forgetting)
    monkeypatch.setattr(Session, "press", not_stated_and_then_a_crash)
    monkeypatch.setattr("benchmarks.monkey._JOBS", ["guidelines"])
    faults = "".join(monkey([0], steps=18, in_turn=True).faults)
    assert "ZeroDivisionError" in faults
    assert "shown as saved, and missing" in faults
