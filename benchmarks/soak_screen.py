"""Killing the review screen while values are being typed and saved in it."""

import os
import pty
import re
import select
import signal
import termios
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Self

from benchmarks import killing
from tests.driving import Project, new_project

_FIELDS, _DOCUMENTS = 4, 12


class Typist:
    """Types `v1x`, `v2x` and so on into one cell after another, each once the last is shown as saved."""

    def __init__(self, root: Path, first: int = 1, prepare: Callable[[], object] = bool) -> None:
        self._terminal, screen = pty.openpty()
        termios.tcsetwinsize(screen, (24, 100))

        def attach() -> None:
            # While the fork holds the other end too, the terminal could never hang up on it.
            os.close(self._terminal)
            os.login_tty(screen)
            prepare()

        self.pid = killing.start(["-w", root, "review", "--queue", "open"], attach)
        os.close(screen)
        self.output = b""
        self.typed = self.shown = first - 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(ChildProcessError):
            if not os.waitpid(self.pid, os.WNOHANG)[0]:
                os.kill(self.pid, signal.SIGKILL)
                killing.finish(self.pid)
        while self.read(0):  # What was on its way to the terminal counts as shown.
            pass
        os.close(self._terminal)

    def read(self, seconds: float) -> bool:
        data = b""
        if select.select([self._terminal], [], [], seconds)[0]:
            with suppress(OSError):
                data = os.read(self._terminal, 1 << 16)
            self.output += data
            self.shown = max([self.shown, *map(int, re.findall(rb"Saved [^v\n]*v(\d+)x", self.output))])
        return bool(data)

    def send(self, keys: bytes) -> Self:
        os.write(self._terminal, keys)
        return self

    def work(self, seconds: float) -> None:
        if self.shown == self.typed and b"Deed" in self.output:
            self.typed += 1
            self.send(b"cv%dx\r\r" % self.typed)
        self.read(seconds)

    def work_until(self, saved: int) -> None:
        self._until(lambda: self.shown >= saved, self.work)

    def wait_for(self, words: bytes) -> Self:
        self._until(lambda: words in self.output, self.read)
        return self

    def _until(self, holds: Callable[[], bool], wait: Callable[[float], object]) -> None:
        deadline = time.monotonic() + 30
        while not holds():
            assert time.monotonic() < deadline, f"the screen is stuck: {self.output[-2000:]!r}"
            wait(0.01)


def prepare(folder: Path) -> None:
    (texts := folder / "texts").mkdir(parents=True)
    for number in range(_DOCUMENTS):
        (texts / f"{number}.txt").write_text(f"Deed {number}.\n")
    fields = "".join(f'f{number} = "text"\n' for number in range(_FIELDS))
    (folder / "fields.toml").write_text(f"[types.deed.fields]\n{fields}")
    new_project(folder / "ws", "--schema", folder / "fields.toml")("add", texts)


def trial(folder: Path, chance: Random) -> str | None:
    project = Project(folder / "ws")
    with Typist(project.root) as typist:
        typist.work_until(chance.randint(1, 5))
        moment = time.monotonic() + chance.uniform(0, 0.05)
        while (left := moment - time.monotonic()) > 0:
            typist.work(left)
        doing = killing.kill(typist.pid, folder, aim=chance.random() < 0.5, group=True, wait=typist.work)
    kept = _kept(project)
    assert typist.shown <= kept <= typist.typed, f"{typist.shown} were shown as saved, and {kept} kept"
    with Typist(project.root, kept + 1) as typist:
        typist.work_until(kept + 1)
    assert _kept(project) == kept + 1, "the work did not go on"
    return doing


def _kept(project: Project) -> int:
    values = [event["value"] for event in project.json("log")]
    assert values == [f"v{number}x" for number in range(1, len(values) + 1)], values
    project("verify")
    return len(values)
