"""A purge may come between a command's listing of a document and its reading of the text."""

from labeller.db import log
from tests.commands.sample import sample_project


def test_an_audit_that_loses_a_text_says_so_and_works_the_next_time(tmp_path, monkeypatch):
    project = sample_project(tmp_path)
    project("label", "a", "rent", "--value", "2500")
    frozen_text = log.frozen_text

    def purged_first(db, edition):
        monkeypatch.undo()
        project("purge", "a", "--reason", "asked to", "--yes")
        return frozen_text(db, edition)

    monkeypatch.setattr(log, "frozen_text", purged_first)
    assert "purged" in project.refused("audit")
    project("audit")
