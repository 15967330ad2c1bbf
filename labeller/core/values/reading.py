"""From what was typed or imported to a canonical value."""

from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import Any
from unicodedata import normalize

from labeller.core.errors import Unreadable, suggestion
from labeller.core.schema import NUMERIC, Field, Value
from labeller.core.values.amounts import read_amount
from labeller.core.values.containers import as_container, as_items
from labeller.core.values.conventions import UNSETTLED, Conventions
from labeller.core.values.dates import read_date
from labeller.core.values.durations import read_duration
from labeller.core.values.numerals import digits_of
from labeller.core.values.spelling import cite, plain

_NOT_STATED = frozenset((
    "", "-", "--", "–", "—", "none", "null", "n/a", "n.a.", "#n/a", "not stated", "not_stated", "not found",
    "not_found", "not specified", "not applicable", "not mentioned", "not provided", "keine angabe",
    "k.a.", "k. a.", "nicht angegeben",
))  # fmt: skip
_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "y", "ja", "j", "wahr", "1"), True),
    **dict.fromkeys(("false", "no", "n", "nein", "falsch", "0"), False),
}
_ANY_TEXT = Field()
_ANY_NUMBER = Field(type="number")


def read_value(field: Field, raw: Any, conventions: Conventions = UNSETTLED) -> Value:
    """The canonical value, or None for "not stated". Raises Unreadable or Ambiguous."""
    if raw is None:
        return None
    kind = field.type
    if kind == "choice":
        return _read_choice(field, raw)
    if isinstance(raw, str):
        raw = raw.strip()
        if len(raw) < 17 and _means_not_stated(raw):
            return None
    if kind in ("text", "name"):
        return raw if isinstance(raw, str) else _as_text(raw)
    if kind in NUMERIC:
        return read_amount(field, raw, conventions.decimal)
    if kind == "date":
        return read_date(raw, conventions.day_first)
    if kind == "duration":
        return read_duration(field, raw, conventions.decimal)
    if kind == "boolean":
        return _read_boolean(raw)
    if kind == "object":
        return _read_object(field, as_container(raw), conventions)
    if kind == "list":
        items = enumerate(as_items(raw), 1)
        values = (_read_part(f"item {n}", field.of or _ANY_TEXT, item, conventions) for n, item in items)
        return [value for value in values if value is not None]
    return _read_checklist(field, as_container(raw))


def _means_not_stated(text: str) -> bool:
    return text.lower() in _NOT_STATED or (len(text) > 1 and text.lower().removesuffix(".") in _NOT_STATED)


def _as_text(raw: Any) -> str:
    if isinstance(raw, bool) or not isinstance(raw, int | float | Decimal):
        shape = "a list" if isinstance(raw, list) else "an object" if isinstance(raw, dict) else cite(raw)
        raise Unreadable(f"{shape} is not a piece of text")
    return digits_of(read_amount(_ANY_NUMBER, raw, None))


def _read_boolean(raw: Any) -> bool:
    if isinstance(raw, bool):
        return raw
    answer = _BOOLEANS.get(_as_text(raw) if isinstance(raw, int) else str(raw).lower().removesuffix("."))
    if answer is None:
        raise Unreadable(f"{cite(raw)} is neither yes nor no")
    return answer


@lru_cache(maxsize=4096)
def _bare(word: str) -> str:
    word = plain(normalize("NFKC", word)).casefold().removesuffix(".")
    return "".join(word.replace("-", " ").replace("_", " ").split())


def _among(word: str, known: Iterable[str]) -> str | None:
    """The one known word that is this word apart from case, spaces, hyphens and underscores."""
    if word in known:
        return word
    bare = _bare(word)
    same = [other for other in known if _bare(other) == bare]
    return same[0] if len(same) == 1 else None


def _read_choice(field: Field, raw: Any) -> str | None:
    if isinstance(raw, bool):
        spellings = [word for word, meaning in _BOOLEANS.items() if meaning is raw]
    else:
        spellings = [raw.strip() if isinstance(raw, str) else _as_text(raw)]
    for word in spellings:
        if (choice := _among(word, field.choices)) is not None:
            return choice
        for choice, synonyms in field.synonyms.items():
            if _bare(word) in map(_bare, synonyms):
                return choice
    if _means_not_stated(spellings[0]):
        return None
    raise Unreadable(f"{cite(raw)} is not one of the choices; {_hint(spellings[0], field.choices)}")


def _hint(word: str, known: Iterable[str]) -> str:
    return suggestion(word[:100].lower(), list(known))


def _read_part(place: str, field: Field, raw: Any, conventions: Conventions) -> Value:
    try:
        return read_value(field, raw, conventions)
    except Unreadable as error:
        raise type(error)(f"{place}: {error}") from None


def _read_object(field: Field, raw: Any, conventions: Conventions) -> dict[str, Value]:
    if not isinstance(raw, dict):
        raise Unreadable(f"{cite(raw)} is not an object with the keys {', '.join(field.keys)}")
    value = {}
    for written, part in raw.items():
        name = _among(str(written), field.keys)
        if name is None:
            raise Unreadable(f"there is no key {cite(written)}; {_hint(str(written), field.keys)}")
        if name in value:
            raise Unreadable(f"the key {name!r} is given twice; keep one")
        value[name] = _read_part(name, field.keys[name], part, conventions)
    return value


def _read_checklist(field: Field, raw: Any) -> dict[str, str | bool]:
    marks = raw.items() if isinstance(raw, dict) else [(item, True) for item in as_items(raw)]
    value: dict[str, str | bool] = {}
    for written, mark in marks:
        item = _among(str(written).strip(), field.items)
        if item is None:
            raise Unreadable(f"the checklist has no item {cite(written)}; {_hint(str(written), field.items)}")
        if mark is not None:
            value[item] = _read_mark(field, item, mark)
    return value


def _read_mark(field: Field, item: str, mark: Any) -> str | bool:
    severities = field.severities or tuple(dict.fromkeys(field.items.values()))
    if isinstance(mark, str) and (severity := _among(mark.strip(), severities)) is not None:
        return severity
    word = str(mark).strip().lower()
    expected = {"expected": True, "not expected": False}.get(word, _BOOLEANS.get(word))
    if expected is None:
        raise Unreadable(f"{item}: {cite(mark)} is not a severity; {_hint(word, severities)}")
    return field.items[item] if expected else False
