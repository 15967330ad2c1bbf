"""How three public harnesses read and compare values, unsound parts included."""

import re
import unicodedata
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from math import isfinite
from typing import Any

from labeller.core.field_types import type_of, value_key
from labeller.core.predictions import Prediction
from labeller.core.schema import Field, Value

# LeaseLens goes by the field's name. Any other field gets the rule for its type.
_LEASE_KINDS = {
    "landlord_name": "name", "tenant_name": "name", "property_address": "address", "property_type": "text",
    "premises_area_sqft": "area", "lease_start_date": "date", "lease_end_date": "date",
    "term_length_months": "integer", "base_rent_amount": "amount", "rent_frequency": "text",
}  # fmt: skip
_LEAST_RATIO = {"name": 88, "address": 90}
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e\u201f\u00ab\u00bb\u2033", '"')
    | dict.fromkeys("\u2018\u2019\u201a\u201b\u2032`", "'")
    | dict.fromkeys("\u2011\u2013\u2014\u2015\u2212", "-")
)


def _lease_kind(field: Field) -> str:
    if kind := _LEASE_KINDS.get(field.name):
        return kind
    if type_of(field).is_numeric:
        return "area" if field.unit == "sqft" else "integer" if field.type == "integer" else "amount"
    return "address" if field.address else field.type if field.type in ("name", "date") else "text"


def leaselens_form(field: Field, value: Any) -> Any:
    """None for whatever it cannot read."""
    if isinstance(value, Decimal):
        value = f"{value:f}" if abs(value.adjusted()) < 400 else ""
    return None if value is None else _lease_form(_lease_kind(field), str(value))


@lru_cache(maxsize=16_384)
def _lease_form(kind: str, text: str) -> str | float | None:
    if kind == "date":
        return _lease_date(text)
    if kind not in ("area", "amount", "integer"):
        return " ".join(re.sub(r"[^\w\s]", " ", text.lower()).split()) or None
    try:
        number = float(re.sub(r"[^\d.\-]", "", text))
    except ValueError:
        return None
    return None if not isfinite(number) else int(number) if kind == "integer" else round(number, 2)


def _lease_date(text: str) -> str | None:
    try:
        if len(text) == 10 and text[4] == text[7] == "-" and text[5:7] <= "12":
            return datetime.fromisoformat(text).date().isoformat()
        from dateutil.parser import parse

        return parse(text, fuzzy=True, ignoretz=True).date().isoformat()
    except (ValueError, ArithmeticError):
        return None


def leaselens_why(field: Field, gold: Any, given: Any) -> str | None:
    if gold == given:
        return None
    kind = _lease_kind(field)
    if kind in _LEAST_RATIO:
        from rapidfuzz.fuzz import token_set_ratio

        ratio, least = token_set_ratio(gold, given), _LEAST_RATIO[kind]
        return None if ratio >= least else f"the token-set ratio is {int(ratio)}, and {least} is needed"
    if kind == "area":
        return None if abs(gold - given) <= 0.01 * max(abs(gold), 1) else "more than 1% from the gold"
    return "the words differ" if kind == "text" else "another date" if kind == "date" else "another number"


def leaselens_words(field: Field) -> str:
    kind = _lease_kind(field)
    if kind in _LEAST_RATIO:
        return f"token-set ratio of {_LEAST_RATIO[kind]} or more"
    return {
        "area": "within 1% of gold",
        "date": "the same day",
        "integer": "the same whole number",
        "amount": "the same to two decimals",
    }.get(kind, "the same words")


def contractix_why(field: Field, gold: Any, given: Any) -> str | None:
    if isinstance(gold, dict) and isinstance(given, dict):
        whys = ((key, contractix_why(field, part, given.get(key))) for key, part in gold.items())
        return "; ".join(f"{key}: {why}" for key, why in whys if why) or None
    if _same(gold, given):
        return None
    if gold is None or given is None:
        return "the gold is null" if gold is None else "the gold has a value"
    if _is_number(gold) and _is_number(given):
        return "more than 0.01% from the gold"
    kinds = {str: "the words differ", bool: "the opposite answer", list: "the items differ"}
    return kinds[type(gold)] if type(gold) is type(given) else "another kind of value"


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _same(gold: Any, given: Any) -> bool:
    if _is_number(gold) and _is_number(given):
        one, other = float(Decimal(gold)), float(Decimal(given))
        return abs(one - other) <= 1e-6 + 1e-4 * max(abs(one), abs(other))
    if isinstance(gold, str) and isinstance(given, str):
        return _lowered(gold) == _lowered(given)
    if isinstance(gold, dict) and isinstance(given, dict):
        return all(_same(gold.get(key), given.get(key)) for key in {*gold, *given})
    if isinstance(gold, list) and isinstance(given, list):
        unused = list(given)
        for item in gold:
            index = next((n for n, other in enumerate(unused) if _same(item, other)), None)
            if index is None:
                return False
            del unused[index]
        return not unused
    return gold is given


def _lowered(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split()).lower()


def contractix_words(field: Field) -> str:
    if type_of(field).is_numeric:
        return "within 0.01% of gold"
    kinds = {"object": "the gold's keys agree", "list": "the same items in any order", "boolean": "equal"}
    return kinds.get(field.type, "equal apart from case and spacing")


def contractix_clauses(prediction: Prediction) -> set[str | None]:
    """It never looks for a value, and its folding keeps a hyphen at the end of a line."""
    quotes = {_folded(quote.text) for quote in prediction.quotes} - {""}
    if not quotes:
        return set(prediction.citations)
    return {span.clause for span in prediction.whole_evidence if _folded(span.quote) in quotes}


def _folded(text: str) -> str:
    return " ".join(text.translate(_TYPOGRAPHY).split())


def snout_why(field: Field, gold: Value, given: Any) -> str | None:
    return None if value_key(field, gold) == value_key(field, given) else "another verdict"
