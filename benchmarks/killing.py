"""Starting a command past the interpreter's start-up, and killing it at a chosen moment."""

import os
import re
import signal
import sqlite3
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from labeller.cli import run
from labeller.core.errors import LabellerError

_AIMING_SECONDS = 0.5
_WAL_WRITE_LOCK = 120
"""The byte of the `-shm` file that SQLite holds during a write transaction."""


def start(
    arguments: Sequence[object] | Callable[[], object],
    prepare: Callable[[], object] = os.setsid,
    quiet: bool = True,
) -> int:
    """A fork has its imports done, so all of its life is the command's own work.

    A function stands for a write that only the screen makes.
    """
    sys.stdout.flush()
    if pid := os.fork():
        return pid
    code = 70
    try:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
        prepare()
        if callable(arguments):
            code = _as_on_the_screen(arguments)
        else:
            code = run([*(["-q"] if quiet else []), "--as", "ann", *map(str, arguments)])
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(code)


def _as_on_the_screen(write: Callable[[], object]) -> int:
    """The screen shows a refusal as a line of text. A command has to report its own."""
    try:
        write()
    except LabellerError as error:
        print(error, file=sys.stderr, flush=True)
        return 2
    return 0


def finish(pid: int) -> int:
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def outcome(
    arguments: Sequence[object], prepare: Callable[[], object] = os.setsid, quiet: bool = True
) -> tuple[int, str]:
    """The exit code, and all that was printed."""
    source, sink = os.pipe()
    pid = start(arguments, lambda: (os.dup2(sink, 1), os.dup2(sink, 2), prepare()), quiet)
    os.close(sink)
    with os.fdopen(source) as pipe:
        said = pipe.read()
    return finish(pid), said


def in_transaction(folder: Path) -> bool:
    for path in folder.glob("*/*.db-shm"):
        with suppress(FileNotFoundError), path.open("rb", buffering=0) as file:
            # F_TEST only asks. Taking the lock would get in the writer's way.
            file.seek(_WAL_WRITE_LOCK)
            try:
                os.lockf(file.fileno(), os.F_TEST, 1)
            except (BlockingIOError, PermissionError):
                return True
    return False


def unfinished_files(folder: Path) -> list[Path]:
    hidden = [*folder.glob(".*"), *folder.glob("*/.*")]
    return [path for path in hidden if re.search(r"partial|^\.new\.|backup", path.name)]


def unfinished_rows(folder: Path) -> bool:
    if not (path := folder / "ws/labeller.db").exists():
        return False
    with closing(sqlite3.connect(path)) as db:
        return bool(db.execute("SELECT 1 FROM staged UNION SELECT 1 FROM unsettled").fetchone())


def _doing(folder: Path) -> str:
    return "transaction" if in_transaction(folder) else "files" if unfinished_files(folder) else "other"


def kill(
    pid: int, folder: Path, *, aim: bool, group: bool, wait: Callable[[float], object] = time.sleep
) -> str | None:
    """Says what the kill interrupted, or None if the process had ended. `aim` waits for the next write."""
    deadline = time.monotonic() + _AIMING_SECONDS * aim
    while time.monotonic() < deadline and _doing(folder) == "other":
        if os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            break
        wait(0.0002)
    # Stopped, it dies exactly where it was seen.
    os.kill(pid, signal.SIGSTOP)
    if not os.WIFSTOPPED(status := os.waitpid(pid, os.WUNTRACED)[1]):
        assert status == 0, f"it failed by itself, with {os.waitstatus_to_exitcode(status)}"
        return None
    doing = _doing(folder)
    (os.killpg if group and os.getpgid(pid) == pid else os.kill)(pid, signal.SIGKILL)
    finish(pid)
    return doing
