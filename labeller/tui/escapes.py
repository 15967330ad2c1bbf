"""Escape with another key hard on its heels is two keys: the screen binds nothing to Alt."""

from collections.abc import Iterable

from textual import events
from textual._xterm_parser import XTermParser

_read_keys = XTermParser._sequence_to_key_events
# `[` and `O` open longer sequences, and Alt+Backspace deletes a word.
_NOT_A_SECOND_KEY = "[O\x7f"


def _keys_in(parser: XTermParser, sequence: str, alt: bool = False) -> Iterable[events.Key]:
    if alt or (len(sequence) == 2 and sequence[0] == "\x1b" and sequence[1] not in _NOT_A_SECOND_KEY):
        yield events.Key("escape", "\x1b")
        sequence = sequence[-1]
    yield from _read_keys(parser, sequence)


def keep_escapes() -> None:
    """Textual drops the Escape before some keys, which would save a cancelled edit, and has no hook."""
    XTermParser._sequence_to_key_events = _keys_in  # type: ignore[method-assign,assignment]
