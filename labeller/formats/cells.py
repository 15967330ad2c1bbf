"""One cell's value, plain or cited, as an entry."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import Any, Literal

from msgspec.structs import replace

from labeller.core.entries import Entry, PageHint, Quote, lowest
from labeller.core.field_types import read_value, type_of
from labeller.core.field_types.base import CitedValue
from labeller.core.parts import joined
from labeller.core.schema import Field
from labeller.formats import keys
from labeller.formats.page_hints import page_hint

EntryStatus = Literal["stated", "not_stated", "failed"]

_STATES: dict[EntryStatus | None, str] = {
    "stated": "stated extracted found gold ok present success",
    "not_stated": "not_stated not_found absent missing not_present not_applicable",
    "failed": "failed extraction_failed error invalid",
    None: "unlabelled unlabeled flagged disputed stale withheld",
}
STATES = {word: status for status, text in _STATES.items() for word in keys.spellings(text)}
"""From a file's word for a cell's state to its status. None is a cell that holds no label."""

_FINE = frozenset(keys.spellings("gold ok success"))
"""States that a null may have too, since they do not say that there is a value."""
_EVIDENCE = frozenset(("quote", "confidence", "citations", "not_found", "page"))
_BESIDE_ANY_KEYS = {"value", "quote", "confidence", "citations"}
_CITING = re.compile(
    "cit[ae]|quot|eviden|excerpt|snippet|source|ground|provenance|b(ounding_?)?box|_?metadata$", re.I
)
_CITATION = re.compile(r"[\w.-]+:\d+:([^\s:\]]+)")
_SHARE = re.compile(r"(\d{1,9}(?:[.,]\d{0,30})?(?:[eE]-\d{1,2})?|[.,]\d{1,30})\s*(%?)")


def is_cited(raw: Any, field: Field | None) -> bool:
    """Whether `raw` wraps a value, rather than being an object value itself."""
    if not isinstance(raw, dict):
        return False
    parts = keys.parts_of(tuple(raw))
    if not parts:
        return False
    if field and type_of(field).takes_any_keys(field) and not isinstance(raw, CitedValue):
        return "value" in raw and len(raw) > 1 and raw.keys() <= _BESIDE_ANY_KEYS
    if isinstance(raw, CitedValue):
        return True
    if field and dict in type_of(field).holds:
        own = {keys.fold(key) for key in (*field.keys, *field.items)}
        if "value" in parts and isinstance(raw[parts["value"]], dict):
            inside = set(map(keys.fold, raw[parts["value"]]))
            outside = own.intersection(map(keys.fold, raw))
            return keys.fold(parts["value"]) not in own or (len(outside) == 1 and inside <= own)
        if any(keys.fold(key) in own for key in raw):
            return False
    if "value" in parts:
        return field is not None or len(raw) == 1 or not _EVIDENCE.isdisjoint(parts) or _has_state(raw, parts)
    return "not_found" in parts or ("quote" in parts and "start" in parts) or _has_state(raw, parts)


def _has_state(raw: dict[str, Any], parts: dict[str, str]) -> bool:
    return "status" in parts and len(parts) == len(raw) and keys.fold(str(raw[parts["status"]])) in STATES


def entry_of(raw: Any, field: Field | None, place: str, *, of_table: bool = False) -> Entry | None:
    """A null is not stated. A table's numbers are spelt by a person, whatever JSON would do."""
    if raw is None:
        return Entry(None, "not_stated", place=place)
    if not isinstance(raw, dict | list):
        return Entry(raw if of_table else _scalar(raw, field), place=place)
    if isinstance(raw, dict):
        parts = keys.parts_of(tuple(raw))
        if is_cited(raw, field):
            if len(parts) < len(raw):
                keys.refuse_misspelt(raw, keys.PART_WORDS, place)
            if (entry := cited_entry(raw, parts, place)) and len(parts) < len(raw):
                entry.unread += tuple(
                    k for k, v in raw.items() if k not in parts.values() and looks_cited(k, v)
                )
            if entry:
                entry.value = _scalar(entry.value, field)
            return entry
        if not (field and field.keys) and not _EVIDENCE.isdisjoint(parts):
            keys.refuse_misspelt(raw, ("value",), place)
    shaped = type_of(field).reshaped(field, raw) if field else raw
    return (
        _composite(shaped, field, place, of_table)
        if isinstance(shaped, dict | list)
        else Entry(shaped, place=place)
    )


def _scalar(raw: Any, field: Field | None) -> Any:
    is_decimal = field and field.as_string and isinstance(raw, str) and re.fullmatch(r"-?[0-9]+\.[0-9]+", raw)
    return Decimal(raw) if is_decimal else raw


def looks_cited(key: str, value: Any) -> bool:
    return bool(value and _CITING.search(key))


def _composite(
    raw: dict[str, Any] | list[Any], field: Field | None, place: str, of_table: bool
) -> Entry | None:
    """A list or an object, whose items or keys may each be cited. It fails if any of them did."""
    inner: dict[str, Entry] = {}
    unlabelled = object()

    def bare(step: str, part: Any, declared: Field | None) -> Any:
        if not isinstance(part, dict | list):
            return part if of_table else _scalar(part, declared)
        if (entry := entry_of(part, declared, place, of_table=of_table)) is None:
            return unlabelled
        inner[step] = entry
        return entry.value if entry.status == "stated" else None

    value: Any
    if isinstance(raw, list):
        items = [bare(str(index), item, field.of if field else None) for index, item in enumerate(raw)]
        value = [item for item in items if item is not unlabelled]
        # A key can be left out of an object, but a shorter list would be another value.
        failed = len(value) < len(items)
    else:
        parts = {
            key: bare(str(key), part, field.keys.get(key) if field else None) for key, part in raw.items()
        }
        value, failed = {key: part for key, part in parts.items() if part is not unlabelled}, False
    if raw and not value:
        return None
    failed = failed or any(entry.status == "failed" for entry in inner.values())
    if isinstance(raw, dict) and field and field.keys:
        own = {keys.fold(key) for key in field.keys}
        beside = keys.parts_of(tuple(key for key in raw if keys.fold(key) not in own))
        evidence = {part: key for part, key in beside.items() if part in (*_EVIDENCE, "start", "end", "box")}
        inner[""] = cited_entry(raw, evidence, place) or Entry()
        value = {key: part for key, part in value.items() if key not in evidence.values()}
    return Entry(
        value,
        "failed" if failed else "stated",
        quotes=tuple(quote for step, entry in inner.items() for quote in quotes_under(entry.quotes, step)),
        citations=tuple(dict.fromkeys(path for entry in inner.values() for path in entry.citations)),
        confidence=lowest([entry.confidence for entry in inner.values() if entry.confidence is not None]),
        place=place,
        confidences=_confidences(inner),
        pages=tuple(dict.fromkeys(page for entry in inner.values() for page in entry.pages)),
        unread=tuple(dict.fromkeys(key for entry in inner.values() for key in entry.unread)),
    )


def quotes_under(quotes: tuple[Quote, ...], step: str) -> tuple[Quote, ...]:
    """An item's or a key's quotes, with paths from the whole."""
    return tuple(replace(quote, part=joined(step, quote.part)) for quote in quotes)


def _confidences(inner: dict[str, Entry]) -> dict[str, Any]:
    found = {
        joined(step, path): confidence
        for step, entry in inner.items()
        for path, confidence in (entry.confidences or {"": entry.confidence}).items()
        if confidence is not None
    }
    return found if any(found) else {}


def cited_entry(raw: dict[str, Any], parts: dict[str, str], place: str) -> Entry | None:
    """None where the cell's state says that it holds no label."""
    got = {part: raw.get(key) for part, key in parts.items()}
    entry = Entry(got.get("value"), place=place)
    page = page_hint(got.get("page"), got.get("box")) if "page" in got or "box" in got else None
    if quote := got.get("quote"):
        entry.quotes = quotes_of(quote, got.get("start"), got.get("end"), page)
        if "value" not in got and "start" in got:
            entry.value = quote
    if entry.value is None:
        entry.status = "not_stated"
    if state := got.get("status"):
        status = STATES.get(keys.fold(str(state)), "stated")
        if status is None:
            return None
        if status != "stated":
            entry.status = status
        elif entry.value is None and keys.fold(str(state)) not in _FINE:
            entry.status = "failed"  # "found" or "pending" with no value does not say "not stated".
    if "not_found" in got:
        if keys.truth(got["not_found"]):
            entry.status = "not_stated"
        elif entry.value is None and not state and got["not_found"] not in (None, ""):
            entry.status = "failed"
    if cited := got.get("citations"):
        cited = cited if isinstance(cited, list) else [cited]
        entry.quotes += quotes_of(places := [item for item in cited if isinstance(item, dict)])
        _take_wordless(entry, places, parts["citations"])
        if got.get("confidence") is None:
            given = (confidence_of(str(each["confidence"])) for each in places if "confidence" in each)
            entry.confidence = lowest([each for each in given if each is not None])
        entry.citations = tuple(_path(str(item)) for item in cited if item and not isinstance(item, dict))
    if page and not entry.quotes:
        entry.pages = (page,)
    if isinstance(quote, dict | list):
        _take_wordless(
            entry,
            [each for each in (quote if isinstance(quote, list) else [quote]) if isinstance(each, dict)],
            parts["quote"],
        )
    if (confidence := got.get("confidence")) is not None:
        entry.confidence = confidence_of(str(confidence))
    for part in ("unit", "rule", "reason"):
        if words := got.get(part):
            setattr(entry, part, str(words))
    return entry


def _take_wordless(entry: Entry, citations: list[dict[str, Any]], key: str) -> None:
    """One that quotes nothing may still name a page."""
    for each in citations:
        if any(each.values()) and not quotes_of(each):
            got = {part: each[name] for part, name in keys.parts_of(tuple(each)).items()}
            if page := page_hint(got.get("page"), got.get("box")):
                entry.pages += (page,)
            else:
                entry.unread += (key,)


def _path(citation: str) -> str:
    found = _CITATION.fullmatch(citation)
    return found[1] if found else citation


def quotes_of(
    raw: Any, start: Any = None, end: Any = None, page: PageHint | None = None
) -> tuple[Quote, ...]:
    if isinstance(raw, list):
        if len(raw) == 1:
            return quotes_of(raw[0], start, end, page)
        return tuple(quote for item in raw for quote in quotes_of(item, page=page))
    if isinstance(raw, dict):
        got = {part: raw[key] for part, key in keys.parts_of(tuple(raw)).items()}
        page = page_hint(got.get("page"), got.get("box")) or page
        quotes = quotes_of(
            got.get("quote") or raw.get("content") or raw.get("matching_text"),
            got.get("start", start),
            got.get("end", end),
            page,
        )
        doc = raw.get("doc")
        return tuple(replace(quote, doc=doc) for quote in quotes) if doc and isinstance(doc, str) else quotes
    if raw is None or isinstance(raw, bool) or not str(raw).strip():
        return ()
    return (Quote(str(raw), offset(start), offset(end), page=page),)


def offset(raw: Any) -> int | None:
    if raw is None:
        return None
    digits = str(raw).removesuffix(".0")
    return int(digits) if digits.isdecimal() and len(digits) < 12 else None


@lru_cache(maxsize=4096)
def confidence_of(text: str) -> Decimal | str | None:
    found = _SHARE.fullmatch(text.strip())
    if not found:
        # A band is a word. "n/a" and a spreadsheet's error are no confidence at all.
        band = text.strip().lower()
        return None if band.startswith("#") or read_value(Field(), band) is None else band
    share = Decimal(found[1].replace(",", "."))
    return share / 100 if found[2] else share
