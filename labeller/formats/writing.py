"""What the writers share: how a file is opened, how a value is spelt, and the warnings that they all give."""

import json
import re
from copy import deepcopy
from decimal import Decimal
from pathlib import Path
from typing import Any, TextIO

from labeller.core.exact_json import dumps
from labeller.core.parts import put_at
from labeller.core.release import GoldDocument, GoldLabel
from labeller.formats.grouped_warnings import GroupedWarnings


def digits(number: Decimal) -> str:
    """With no exponent and no trailing zero. `normalize` would round a long number."""
    text = format(number, "f")
    return text.rstrip("0").removesuffix(".") if "." in text else text


def _shortest(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _shortest(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_shortest(item) for item in value]
    return Decimal(digits(value)) if isinstance(value, Decimal) else value


def answer_text(value: Any) -> str:
    """JSON for harnesses that compare bytes: compact, with sorted keys and the shortest numbers."""
    return dumps(_shortest(value), sort_keys=True)


def in_ascii(json_text: str) -> str:
    return re.sub(r"[^\x00-\x7f]+", lambda found: json.dumps(found[0])[1:-1], json_text)


def right_values(label: GoldLabel) -> list[Any]:
    """The gold, then each alternative as a whole value. Of an object, one key differs at a time."""
    values = [label.value]
    for each in label.also:
        values.append(deepcopy(label.value) if each.part else each.value)
        if each.part:
            put_at(values[-1], each.key_path, each.value)
    return values


def warn_of_withheld(document: GoldDocument, warnings: GroupedWarnings) -> None:
    for name, state in document.withheld.items():
        warnings.add(f"left out as {state}", f"{document.spelling} {name}")


def warn_of_unsaid(harness: str, lacking: str, warnings: GroupedWarnings) -> None:
    warnings.add(f"{harness} has no place for {lacking}; the native format keeps them")


def create(path: Path) -> TextIO:
    """The same bytes on every system."""
    return path.open("w", encoding="utf-8", newline="\n")
