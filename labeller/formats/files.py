"""Opening other people's files, within limits, and parsing their JSON exactly."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any

from labeller.core.errors import LabellerError

MAX_FILE_BYTES = 512 * 2**20
MAX_UNPACKED_BYTES = 1024 * 2**20
MAX_NESTING = 64

_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_FENCE = re.compile(r"(\s*+)```\w*")
_SPACE = re.compile(r"\s*")


def whole(text: str) -> str:
    """Half of a surrogate pair cannot be stored or printed."""
    return _SURROGATE.sub("\ufffd", text)


def name_of(path: Path) -> str:
    return " ".join(whole(path.name or str(path)).splitlines())


def read_bytes(path: Path, count: int = -1) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise LabellerError(f"{name_of(path)}: larger than {MAX_FILE_BYTES >> 20} MB; split it")
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES if count < 0 and not path.is_file() else count)
    except OSError as error:
        raise LabellerError(f"{whole(str(path))}: {error.strerror}; check the path") from None


def read_text(path: Path) -> str:
    from labeller.core.decoding import decode

    return _unfenced(decode(read_bytes(path), name_of(path)).lstrip("\ufeff"))


def _unfenced(text: str) -> str:
    """A model's answer is often saved with its Markdown fence. The lines keep their numbers."""
    if fence := _FENCE.match(text):
        return fence[1] + text[fence.end() :].rstrip().removesuffix("```")
    return text


def read_lines(path: Path) -> Iterator[str]:
    """With their line ends. A big file waits on disk, so that memory holds only what is made from it."""
    step = 2**20
    with SpooledTemporaryFile(8 * step, "w+", encoding="utf-8", newline="") as spool:
        text = read_text(path)
        for start in range(0, len(text), step):
            spool.write(text[start : start + step])
        del text
        spool.seek(0)
        yield from spool


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            if found[key] != value:
                raise KeyError(key)
    return found


# NaN is how pandas spells a missing value. An infinity stays a word, which no number field reads.
_decoder = json.JSONDecoder(
    parse_float=Decimal,
    parse_constant=lambda word: None if word == "NaN" else word,
    object_pairs_hook=_object,
    strict=False,
)


def _mended(value: Any) -> Any:
    if isinstance(value, dict):
        return {whole(key): _mended(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_mended(part) for part in value]
    return whole(value) if isinstance(value, str) else value


def _check_depth(value: Any) -> None:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_NESTING):
        level = [
            part
            for holder in level
            for part in (holder.values() if type(holder) is dict else holder)
            if type(part) is dict or type(part) is list
        ]
        if not level:
            return
    raise RecursionError


def json_values(text: str, name: str, line: int = 1) -> Iterator[tuple[Any, int]]:
    """Each JSON value in a text that starts on `line`, with the line on which the value starts."""
    end = counted = 0
    while (space := _SPACE.match(text, end)) and (start := space.end()) < len(text):
        line += text.count("\n", counted, start)
        counted = start
        try:
            value, end = _decoder.raw_decode(text, start)
            if text.count("{", start, end) + text.count("[", start, end) > MAX_NESTING:
                _check_depth(value)
        except json.JSONDecodeError as error:
            line += text.count("\n", start, min(error.pos, len(text.rstrip())))
            problem = f"not valid JSON ({error.msg.removesuffix(' at')}); correct it there"
        except KeyError as error:
            problem = f"the key {error.args[0]!r} stands twice in one object with different values; keep one"
        except RecursionError:
            problem = f"nested more than {MAX_NESTING} deep; flatten it"
        except (ValueError, ArithmeticError):
            problem = "a number is too long to read; put it in quotes"
        else:
            yield _mended(value) if _ESCAPED_SURROGATE.search(text, start, end) else value, line
            continue
        raise LabellerError(f"{name}, line {line}: {problem}")


def json_values_in(text: str) -> list[Any]:
    """The one JSON value that a text is, in a list that is empty where it is none."""
    try:
        values = [value for value, _ in islice(json_values(text, ""), 2)]
    except LabellerError:
        return []
    return values if len(values) == 1 and text.strip() not in ("NaN", "Infinity", "-Infinity") else []


def json_at(text: str, start: int) -> tuple[Any, int] | None:
    """The JSON value that starts there, and its end."""
    try:
        value, end = _decoder.raw_decode(text, start)
        _check_depth(value)
    except (KeyError, RecursionError, ValueError, ArithmeticError):
        return None
    return _mended(value), end


def json_in(answer: str) -> Any:
    """The JSON that a model's raw answer holds, or None where it is broken."""
    return next(iter(json_values_in(_unfenced(answer))), None)


def read_json(path: Path) -> Any:
    values = [value for value, _ in json_values(read_text(path), name_of(path))]
    if len(values) != 1:
        raise LabellerError(f"{name_of(path)}: holds {len(values)} JSON values; it must hold one")
    return values[0]
