"""What a real command costs. It needs Linux or macOS."""

import os
import pty
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

_WARM = """
import contextlib, io, statistics, sys, time
from labeller.cli import run
def once():
    wall, cpu = time.perf_counter(), time.process_time()
    with contextlib.redirect_stdout(io.StringIO()):
        assert run(sys.argv[2:]) == int(sys.argv[1])
    return time.perf_counter() - wall, time.process_time() - cpu
once()
print(*map(statistics.median, zip(once(), once(), once())))
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    """With its workers'."""
    megabytes: float = 0
    """The peak of its largest process."""
    silence: float = 0
    """The longest that the terminal showed nothing new."""


def _environment() -> dict[str, str]:
    # An installed program has its bytecode.
    kept = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return kept | {"TERM": "xterm-256color"}


def run(root: Path, *arguments: str | Path) -> tuple[Cost, bytes]:
    """With what it printed. Its progress goes to a pseudo-terminal, as a user's would."""
    command = [sys.executable, "-m", "labeller", "-w", root, "--as", "ann", *arguments]
    master, slave = pty.openpty()
    start = last = perf_counter()
    silence, shown = 0.0, b""
    with (
        tempfile.TemporaryFile() as out,
        subprocess.Popen(command, env=_environment(), stdout=out, stderr=slave) as process,
    ):
        os.close(slave)
        with suppress(OSError):
            while data := os.read(master, 1 << 16):
                now = perf_counter()
                silence, last, shown = max(silence, now - last), now, (shown + data)[-2000:]
        os.close(master)
        _, status, usage = os.wait4(process.pid, 0)
        end = perf_counter()
        if status:
            raise RuntimeError(f"{arguments} failed: {shown.decode(errors='replace')}")
        out.seek(0)
        peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Cost(end - start, usage.ru_utime + usage.ru_stime, peak, max(silence, end - last)), out.read()


def warm(root: Path, *arguments: str, code: int = 0) -> Cost:
    """Start-up aside: the median of three runs in a process that has run it once already."""
    command = [sys.executable, "-c", _WARM, str(code), "-w", str(root), "--as", "ann", *arguments]
    done = subprocess.run(command, env=_environment(), capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{arguments} failed: {done.stderr}")
    return Cost(*map(float, done.stdout.split()))
