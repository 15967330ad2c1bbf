"""From a terminal's bytes to key names. Textual's parser has no hooks, so parts of it are replaced."""

import codecs
import re
import sys
from collections.abc import Iterable
from functools import partial

from textual import _xterm_parser, events
from textual._keyboard_protocol import MODIFIER_FUNCTIONAL_KEYS
from textual._xterm_parser import XTermParser
from textual.message import Message

UNREADABLE = "\ufffd"
"""What a byte that is not UTF-8 becomes."""

REPLY = "terminal_reply"
"""The name of a key event that is no key: its character is what the terminal answered to a question."""

_REPLY = re.compile(r"\x1b\[(?:\?[\d;]*c|6;\d+;\d+t)")
_UNFINISHED_REPLY = re.compile(r"\x1b\[(?:\?|6;)[\d;]{0,200}\Z")
_LONGEST_SEQUENCE = 200
"""Textual takes any longer than 32 characters for typed keys, and xterm's attributes are longer."""
_ESCAPE_THEN = "escape+"
"""Without the kitty protocol, Alt+B and Escape followed by B are the same two bytes."""
_WORD_LETTERS = ("b", "f", "d")
_SEQUENCE_OPENERS = "[O"
_ESCAPE_THEN_ARROW = re.compile(r"\x1b\x1b[\[O]([A-D])")
_SILENT = {*MODIFIER_FUNCTIONAL_KEYS, "caps_lock", "num_lock", "scroll_lock"}
_SYNONYMS = {"ctrl+j": "enter", "ctrl+m": "enter", "shift+enter": "enter", "shift+backspace": "backspace"}

_feed = XTermParser.feed
_parse_keys = XTermParser._sequence_to_key_events
_parse_mouse = XTermParser.parse_mouse_code


def _feed_whole_sequences(parser: XTermParser, data: str) -> Iterable[Message]:
    if data:
        # The rest of a reply may be slow to come, and Textual would take its start for keys.
        data = vars(parser).pop("unfinished_reply", "") + data
        if unfinished := _UNFINISHED_REPLY.search(data):
            vars(parser)["unfinished_reply"] = unfinished[0]
            if not (data := data[: unfinished.start()]):
                return ()
    # Some terminals send Alt with an arrow as Escape and then the arrow, in one write.
    return _feed(parser, _ESCAPE_THEN_ARROW.sub("\x1b[1;3\\1", data))


def _parse_keys_after_escape(parser: XTermParser, sequence: str, alt: bool = False) -> Iterable[events.Key]:
    """Textual drops the Escape before some keys, which would save a cancelled edit."""
    if _REPLY.fullmatch(sequence):
        yield events.Key(REPLY, sequence)
        return
    if alt or (len(sequence) == 2 and sequence[0] == "\x1b" and sequence[1] not in _SEQUENCE_OPENERS):
        sequence = sequence[-1]
        if sequence in ("\x7f", "\x08"):
            yield events.Key("alt+backspace", None)
            return
        if sequence in _WORD_LETTERS:
            yield events.Key(_ESCAPE_THEN + sequence, None)
            return
        yield events.Key("escape", "\x1b")
    yield from _parse_keys(parser, sequence)


def _parse_mouse_in_cells(parser: XTermParser, code: str) -> Message | None:
    """A terminal may report a resize with no size in pixels, by which Textual would divide."""
    if not parser.terminal_pixel_size or not parser.terminal_size:
        parser.mouse_pixels = False
    return _parse_mouse(parser, code)


def patch_textual_parser() -> None:
    XTermParser.feed = _feed_whole_sequences  # type: ignore[method-assign,assignment]
    XTermParser._sequence_to_key_events = _parse_keys_after_escape  # type: ignore[method-assign,assignment]
    XTermParser.parse_mouse_code = _parse_mouse_in_cells  # type: ignore[method-assign,assignment]
    vars(_xterm_parser)["_MAX_SEQUENCE_SEARCH_THRESHOLD"] = _LONGEST_SEQUENCE
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        vars(linux_driver)["getincrementaldecoder"] = lambda encoding: partial(
            codecs.getincrementaldecoder(encoding), errors="replace"
        )


def key_names(event: events.Key, *, editing: bool) -> list[str]:
    """The keys that one event stands for, named as in the table of bindings."""
    key = event.key
    if key.rpartition("+")[2] in _SILENT:
        return []
    if key.startswith(_ESCAPE_THEN):
        return [f"alt+{key[-1]}"] if editing else ["escape", key[-1]]
    if event.character == " ":
        return ["space"]
    if event.character and event.character.isprintable():
        return [event.character]
    if re.fullmatch(r"shift\+\w", key):
        return [key[-1].upper()]
    return [_SYNONYMS.get(key, key)]
