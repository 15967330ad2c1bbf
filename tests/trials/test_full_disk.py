"""A limit on the size of files makes writes fail as a full disk does, and needs no mount."""

import resource
import sys

import pytest

from benchmarks import killing, soak
from labeller.core.errors import NotSaved
from labeller.db import log
from labeller.db.connection import Connection
from labeller.workspace.inputs.adding import add_documents
from tests.commands.sample import sample_project
from tests.screen.samples import every_type
from tests.terminal import Terminal, labeller

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="limits another process with prlimit")


def leave_room(size, pid=0):
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


@pytest.mark.parametrize("kind", soak.JOBS)
def test_a_command_says_so_and_finishes_once_there_is_room(kind):
    codes = set()
    with soak.command(kind) as command:
        for size in (0, 40_000, 150_000, 300_000):
            command.reset()
            code, said = killing.outcome(command.arguments, lambda size=size: leave_room(size))
            codes.add(code)
            assert code == 0 or (code == 2 and said.count("\n") == 1), said
            assert code == 0 or "full" in said or "space" in said, said
            assert code or soak.state_of(command.folder) == command.after
            command.check("other")
    assert 2 in codes
    assert not command.littered


def test_a_new_workspace_whose_last_write_finds_no_room_is_not_put_in_place(monkeypatch):
    with soak.command("init") as command:
        command.reset()
        close = Connection.close
        with monkeypatch.context() as patched:
            patched.setattr(Connection, "close", lambda db: leave_room(8192) or close(db))
            code, said = killing.outcome(command.arguments)
        assert (code, "disk is full" in said) == (2, True)
        command.check("other")


def test_sqlites_own_full_disk_error_is_named(tmp_path):
    (long := tmp_path / "long.txt").write_text("Rent is due. " * 20_000)
    with sample_project(tmp_path).open() as ws:
        ws.db.rows("PRAGMA max_page_count = 1")
        with pytest.raises(NotSaved, match="the disk is full"):
            add_documents(ws, [long])
        assert not log.infos(ws.db, ["long.txt"])
        ws.db.rows("PRAGMA max_page_count = 100000")
        assert add_documents(ws, [long]).outcomes["added"] == 1


def test_the_screen_says_so_keeps_what_was_typed_and_saves_once_there_is_room(tmp_path):
    project = every_type(tmp_path)
    with Terminal(labeller(project.root, "review")) as terminal:
        terminal.wait_for("Quill").send("12").wait_for("Saved seller")
        leave_room(0, terminal.process.pid)
        terminal.send("c98765\r\r").wait_for("not saved")
        # The pause lets the screen try to store the typing too. It is right with or without that.
        terminal.settle(0.7).wait_for("98,765").wait_for("full")
        assert "Saved" not in terminal.text
        assert len(project.json("log")) == 1
        leave_room(resource.RLIM_INFINITY, terminal.process.pid)
        terminal.send("\r").wait_for("Saved price")
    assert [event["value"] for event in project.json("log")] == ["Quill Supply LLC", 98765]
    project("verify")


def test_what_was_typed_on_a_full_disk_outlasts_a_later_hang_up(tmp_path):
    project = every_type(tmp_path)
    with Terminal(labeller(project.root, "review")) as terminal:
        terminal.wait_for("Quill")
        leave_room(0, terminal.process.pid)
        terminal.send("cZebedee").wait_for("› Zebedee").settle(1.2)
        leave_room(resource.RLIM_INFINITY, terminal.process.pid)
        terminal.hang_up()
    with Terminal(labeller(project.root, "review")) as terminal:
        terminal.wait_for("Zebedee")
