"""A command in a real pseudo-terminal, with its screen as a terminal would show it."""

import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import sys
import termios
from contextlib import suppress
from time import perf_counter

import pyte

KEYS = {
    "enter": "\r",
    "escape": "\x1b",
    "tab": "\t",
    "space": " ",
    "backspace": "\x7f",
    "pagedown": "\x1b[6~",
}
_UNSET = ("NO_COLOR", "PYTHONDONTWRITEBYTECODE", "COLUMNS", "LINES")


def labeller(root, *arguments):
    return [sys.executable, "-m", "labeller", "-w", str(root), "--as", "ann", *arguments]


def _take_terminal():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # Under nohup it would be ignored here too.


class Terminal:
    """`output` is every byte written so far, and `read_at` is when the last of them came."""

    def __init__(self, command, size=(140, 40), **variables):
        self._master, slave = pty.openpty()
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self.output, self._fed = bytearray(), 0
        self.resize(*size)
        self.modes_at_start = self.modes
        environment = {name: value for name, value in os.environ.items() if name not in _UNSET}
        self.started_at = self.read_at = perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=environment | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | variables,
            start_new_session=True,
            preexec_fn=_take_terminal,
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.hang_up()

    def send(self, data):
        os.write(self._master, data.encode() if isinstance(data, str) else data)
        return self

    def press(self, *keys):
        """All in one write."""
        return self.send("".join(KEYS.get(key, key) for key in keys))

    def read(self, seconds):
        """Whether anything came in that time."""
        if select.select([self._master], [], [], seconds)[0]:
            with suppress(OSError):
                data = os.read(self._master, 1 << 16)
                self.output += data
                self.read_at = perf_counter()
                return bool(data)
        return False

    def settle(self, quiet=0.05):
        while self.read(quiet):
            pass
        return self

    def wait_until(self, holds, seconds=30):
        deadline = perf_counter() + seconds
        while not holds():
            if perf_counter() > deadline:
                raise TimeoutError("The screen shows:\n" + self.text)
            self.read(0.05)
        return self

    def wait_for(self, words, seconds=30):
        return self.wait_until(lambda: words in self.text, seconds)

    def wait_for_exit(self):
        self.wait_until(lambda: self.process.poll() is not None).settle()
        return self.process.returncode

    @property
    def lines(self):
        # Emulation is slow, so it waits until somebody looks.
        self._stream.feed(bytes(self.output[self._fed :]))
        self._fed = len(self.output)
        rows, columns = range(self._screen.lines), range(self._screen.columns)
        return ["".join(self._screen.buffer[y][x].data for x in columns) for y in rows]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def modes(self):
        return termios.tcgetattr(self._master)

    def resize(self, width, height):
        self._screen.resize(height, width)
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("HHHH", height, width, 0, 0))
        return self

    def hang_up(self):
        """As when an SSH connection drops."""
        if self._master is not None:
            os.close(self._master)
            self._master = None
        return self.process.wait(20)

    def kill(self):
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()
