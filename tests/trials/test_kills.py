"""A few of the soak's kills for each kind of work, and the moments that are too short to hit by chance."""

import os
import signal
import sys
import time

import pytest

from benchmarks import killing, soak
from labeller.workspace import files
from tests.commands.sample import files_in, sample_project
from tests.terminal import Terminal, labeller

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the soak watches Linux's locks")


@pytest.mark.parametrize("kind", soak.KINDS)
def test_a_kill_loses_nothing_and_leaves_nothing_half_done(kind):
    tally = soak.soak(kind, kills=3, seed=1)
    assert (tally["kills"], tally["failed"]) == (3, 0)
    assert not tally["littered"]


def dying_at_rename(number):
    def watch(event, _):
        nonlocal number
        if event == "os.rename" and not (number := number - 1):
            os.kill(os.getpid(), signal.SIGKILL)

    return lambda: sys.addaudithook(watch)


@pytest.mark.parametrize("kind", ["init", "checklist", "join", "migration", "backup"])
def test_a_kill_just_before_each_rename(kind):
    with soak.command(kind) as command:
        for number in range(1, 10):
            command.reset()
            if killing.finish(killing.start(command.arguments, dying_at_rename(number))) == 0:
                break
            command.check("files")
    assert 1 < number < 9
    assert not command.littered


def test_an_export_is_replaced_in_one_step():
    with soak.command("export") as command:
        for number in (1, 2):
            command.reset()
            killing.finish(killing.start(command.arguments, dying_at_rename(number)))
            command.check("files")


def test_the_earlier_export_comes_back_if_the_second_of_two_renames_fails(tmp_path, monkeypatch):
    project = sample_project(tmp_path)
    project("label", "a", "rent", "--value", "1")
    project("release")
    project("export", "--format", "native", "--out", out := tmp_path / "out")
    before = files_in(out)
    # The new folder is gone, as when another export has cleared it away.
    monkeypatch.setattr(files, "_exchange", lambda new, _: not new.replace(tmp_path / "elsewhere"))
    project.refused("export", "--format", "csv", "--out", out)
    assert files_in(out) == before


def test_a_sync_killed_while_it_holds_the_branch_does_not_lock_others_out():
    with soak.command("sync") as command:
        command.reset()
        hook, lock = (command.folder / "team.git" / name for name in ("hooks", "refs/heads/labeller.lock"))
        hook.mkdir()
        (hold := command.folder / "hold").touch()
        waiting = f'while [ "$1" = prepared ] && [ -e "{hold}" ]; do sleep 0.01; done'
        (hook / "reference-transaction").write_text(f"#!/bin/sh\n{waiting}\n")
        (hook / "reference-transaction").chmod(0o755)
        pid = killing.start(command.arguments)
        assert soon(lock.exists)
        killing.kill(pid, command.folder, aim=False, group=True)
        hold.unlink()
        assert soon(lambda: not lock.exists())
        command.check("files")


def soon(holds):
    return any(holds() or time.sleep(0.005) for _ in range(24_000))


@pytest.mark.parametrize("kind", ["gold", "release"])
def test_a_hang_up_during_a_command(kind):
    with soak.command(kind) as command:
        command.reset()
        with Terminal(labeller(command.project.root, *map(str, command.arguments[2:]))) as terminal:
            while terminal.process.poll() is None and not killing.in_transaction(command.folder):
                terminal.read(0.0002)
            assert terminal.hang_up() in (0, -signal.SIGHUP)
        command.check("transaction")
