"""Whether the terminal draws pictures, and how. Its replies come among the keys, and none is waited for."""

import os
import struct
import sys
from contextlib import suppress
from typing import NamedTuple

from labeller.pictures.requests import Protocol

QUESTIONS = "\x1b[16t\x1b[c"
"""The size of a cell, and then the device attributes, which every terminal answers."""
_SIXEL = "4"
_KITTY_TERMINALS = ("xterm-kitty", "xterm-ghostty")
"""Known by name, since some other terminals print the question that would ask for their protocol."""


class Graphics(NamedTuple):
    protocol: Protocol
    cell: tuple[int, int]
    """A character's width and height in pixels."""


def is_multiplexed() -> bool:
    """tmux may claim sixels whatever the terminal around it can draw."""
    return bool(os.environ.get("TMUX")) or os.environ.get("TERM", "").startswith(("tmux", "screen"))


class Replies:
    def __init__(self) -> None:
        self.are_complete = False
        self._protocol: Protocol | None = None
        self._cell = 0, 0

    def take(self, reply: str) -> None:
        numbers = reply[2:-1].lstrip("?").split(";")
        if reply.endswith("t"):
            self._cell = int(numbers[2]), int(numbers[1])
            return
        self.are_complete = True
        if os.environ.get("TERM") in _KITTY_TERMINALS:
            self._protocol = "kitty"
        elif _SIXEL in numbers[1:]:
            self._protocol = "sixel"

    def graphics(self) -> Graphics | None:
        """The window's own size goes first, since it follows a change of font."""
        cell = next((cell for cell in (_measured_cell(), self._cell) if min(cell) > 1), None)
        return Graphics(self._protocol, cell) if self._protocol and cell else None


def _measured_cell() -> tuple[int, int]:
    if sys.platform != "win32":
        import fcntl
        import termios

        with suppress(OSError, ZeroDivisionError):
            rows, columns, width, height = struct.unpack("4H", fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8)))
            return width // columns, height // rows
    return 0, 0
