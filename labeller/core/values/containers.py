"""Lists and objects that arrive as text, as they do in a spreadsheet cell."""

import re
from typing import Any

import msgspec

from labeller.core.errors import Unreadable
from labeller.core.exact_json import loads
from labeller.core.values.spelling import cite


def as_container(raw: Any) -> Any:
    """The list or object that a JSON string holds. Anything else is returned as it is."""
    if not isinstance(raw, str):
        return raw
    text = raw.strip()
    if text[:1] + text[-1:] not in ("[]", "{}"):
        return raw
    try:
        return loads(text)
    except (msgspec.DecodeError, RecursionError, ValueError, ArithmeticError):
        # "[Buyer]" is a name, but a broken list must not pass for one.
        if text[0] == "{" or text[1:].lstrip()[0] in "\"'{":
            raise Unreadable(
                f"{cite(raw)} is not valid JSON; use double quotes and no trailing comma"
            ) from None
        return raw


def as_items(raw: Any) -> list[Any]:
    raw = as_container(raw)
    if isinstance(raw, str):
        # Commas belong to names and numbers.
        return [item for item in re.split(r"[;|\n]", raw) if item.strip()]
    return list(raw) if isinstance(raw, list | tuple) else [raw]
