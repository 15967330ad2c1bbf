"""Keeping users' text as text in the terminal and in Markdown."""

import re

_PICTURES = {code: 0x2400 + code for code in range(0x20)} | {0x7F: 0x2421}
# C1 controls, line separators, direction overrides and the lone surrogates of undecodable file names.
_UNSAFE = [
    *range(0x80, 0xA0), 0x2028, 0x2029, *range(0x202A, 0x202F), *range(0x2066, 0x206A), *range(0xD800, 0xE000)
]  # fmt: skip
_VISIBLE = _PICTURES | dict.fromkeys(_UNSAFE, 0xFFFD) | {0x09: 0x20}
_VISIBLE_LINES = _VISIBLE | {0x0A: 0x0A}
_MARKUP = re.compile(r"[\\`*\[\]<>|~#]|&(?=[#\w])|(?<![^\W_])_|_(?![^\W_])")


def visible(text: str) -> str:
    """Each control character becomes exactly one visible character, so offsets hold."""
    return text if text.isprintable() else text.translate(_VISIBLE)


def visible_lines(text: str) -> str:
    return text.translate(_VISIBLE_LINES)


def one_line(text: str, limit: int | None = None) -> str:
    line = visible(" ".join(text.split()))
    return line if limit is None or len(line) <= limit else line[: limit - 1] + "…"


def markdown(text: str, limit: int | None = None) -> str:
    """For the inside of a line."""
    return _MARKUP.sub(r"\\\g<0>", one_line(text, limit))


def paragraph(text: str) -> str:
    """For a line of its own, whose first character could also open a list or draw a rule."""
    return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))", r"\1\\", markdown(text))


def fence(text: str, least: int) -> str:
    """More backticks in a row than the text has anywhere."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def code(text: str) -> str:
    line = one_line(text)
    ticks = fence(line, 1)
    return f"{ticks} {line} {ticks}" if "`" in line else f"`{line}`"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: list[str], limit: int = 5, between: str = ", ") -> str:
    return between.join(names[:limit]) + (f" and {len(names) - limit:,} more" if len(names) > limit else "")
