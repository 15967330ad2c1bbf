"""One line of typed text, with the usual keys of a shell."""

import re

from rich.cells import cell_len

from labeller.core.plain_text import visible
from labeller.tui.lines import Line
from labeller.tui.wrapping import graphemes


class LineEditor:
    def __init__(self, text: str = "") -> None:
        self.text = ""
        self.touched = False
        """Whether the annotator has changed the text."""
        self.prefill(text)

    def prefill(self, text: str) -> None:
        """Text that the first thing typed replaces. An arrow key keeps it for editing."""
        self.text, self.caret, self._replacing = text, len(text), bool(text)

    def insert(self, text: str) -> None:
        self._splice(*((0, len(self.text)) if self._replacing else (self.caret, self.caret)), text)

    def press(self, key: str) -> bool:
        """Returns whether the key is one of an editor's."""
        if key == "space" or len(key) == 1:
            self.insert(" " if key == "space" else key)
            return True
        edges = [start for start, _, _ in graphemes(self.text)] + [len(self.text)]
        left = max((edge for edge in edges if edge < self.caret), default=0)
        right = min((edge for edge in edges if edge > self.caret), default=len(self.text))
        word_left = len(re.sub(r"\S+\Z", "", self.text[: self.caret].rstrip()))
        word_right = len(self.text) - len(re.sub(r"\A\s*\S*", "", self.text[self.caret :]))
        moves = {
            "left": left,
            "right": right,
            **dict.fromkeys(("ctrl+left", "alt+left", "super+left", "alt+b"), word_left),
            **dict.fromkeys(("ctrl+right", "alt+right", "super+right", "alt+f"), word_right),
            **dict.fromkeys(("home", "ctrl+a"), 0),
            **dict.fromkeys(("end", "ctrl+e"), len(self.text)),
        }
        erasures = {
            "backspace": left,
            "delete": right,
            **dict.fromkeys(("ctrl+w", "alt+backspace", "ctrl+backspace"), word_left),
            **dict.fromkeys(("alt+d", "alt+delete"), word_right),
            "ctrl+u": 0,
            "ctrl+k": len(self.text),
        }
        if key in moves:
            self.caret, self._replacing = moves[key], False
        elif key in erasures:
            start, end = (0, len(self.text)) if self._replacing else sorted((self.caret, erasures[key]))
            self._splice(start, end, "")
        return key in moves or key in erasures

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]
        self.caret, self._replacing, self.touched = start + len(text), False, True

    def rows(self, width: int, most: int) -> list[Line]:
        """After a prompt, for prose. Rows break anywhere, as in a shell, so that every blank can be seen."""
        room, most = width - 2, max(1, most)
        rows: list[Line] = [[("› ", "key")]]
        used = 0
        # A wide character may leave a row's last cell empty.
        for text, style in self.line(most * (room - 1) + 1):
            shown = visible(text[: 4 * most * room])
            for start, end, size in graphemes(shown):
                if used + size > room:
                    rows.append([("  ", "")])
                    used = 0
                rows[-1].append((shown[start:end], style))
                used += size
        return rows[:most]

    def line(self, width: int) -> Line:
        """Scrolled so that the caret is in view."""
        if self._replacing:
            return [(self.text, "replaced"), (" ", "caret")]
        before, after = visible(self.text[: self.caret][-4 * width :]), self.text[self.caret :] or " "
        if cell_len(before) > width - 3:
            while before and cell_len(before) > width - 4:
                before = before[1:]
            before = "…" + before
        under = graphemes(after[:40])[0][1]
        return [(before, "strong"), (after[:under], "caret"), (after[under:], "strong")]
