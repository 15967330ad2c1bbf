"""Units and currencies, as contracts spell them and as fields declare them."""

import re
from decimal import Decimal
from functools import cache, lru_cache

from labeller.core.languages import Language, table, vocabulary
from labeller.core.values.numerals import Number

UNIT_SIGNS = {
    **dict.fromkeys("%％", "percent"),
    **dict.fromkeys(("m²", "m2", "㎡"), "sqm"),
    "‰": "per mille",
    "‱": "basis points",
    "¢": "cents",
}

# What a unit is in the smallest unit of its kind. Months are not days, and feet are not metres, exactly.
_SIZES = {
    "years": ("months", 12),
    "weeks": ("days", 7),
    "acres": ("sqft", 43560),
    "percent": ("basis points", 100),
    "per mille": ("basis points", 10),
}
TIME_UNITS = ("years", "months", "weeks", "days", "business days")
DAYS_IN_A_MONTH = Decimal("30.44")

_CODES = "usd eur gbp chf jpy cny inr cad aud nzd sgd hkd sek nok dkk pln czk huf brl mxn zar ils krw aed"
CURRENCY_SIGNS = {
    **{code: code.upper() for code in _CODES.split()},
    **dict.fromkeys(("us$", "us $", "u.s.$", "usd$"), "USD"),
    **{"$": "$", "€": "EUR", "£": "GBP", "₹": "INR", "¥": "¥", "￥": "¥"},
    **{"c$": "CAD", "a$": "AUD", "hk$": "HKD", "s$": "SGD", "r$": "BRL"},
}
SCALED_SIGNS = {
    f"{prefix}{sign}": (CURRENCY_SIGNS[sign], scale)
    for prefix, scale in (("k", 10**3), ("m", 10**6))
    for sign in ("€", "eur", "chf", "usd")
}
MONEY_SCALES = {"m": 10**6, "mm": 10**6}
"""Millions in an amount of money, and lengths anywhere else."""
_SHARED_SIGNS = {"$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN"), "¥": ("JPY", "CNY")}
CURRENCY_CODES = frozenset(_CODES.upper().split())


@lru_cache(maxsize=512)
def unit_named(spelling: str, words: Language) -> tuple[str, str | None] | None:
    """The unit, and the language that it is spelt in."""
    if spelling in UNIT_SIGNS:
        return UNIT_SIGNS[spelling], None
    for code in words.codes:
        found = _units(code).fullmatch(spelling)
        if found and found.lastindex:
            return list(table(code).units)[found.lastindex - 1], code
    return None


@cache
def _units(code: str) -> re.Pattern[str]:
    return re.compile("|".join(f"({pattern})" for pattern in table(code).units.values()))


def currency_named(spelling: str, words: Language | None = None) -> str:
    name = spelling.lower()
    return CURRENCY_SIGNS.get(name) or (words or vocabulary()).currencies.get(name, spelling.upper())


def same_currency(written: str, declared: str) -> bool:
    declared = currency_named(declared)
    return (
        written == declared
        or declared in _SHARED_SIGNS.get(written, ())
        or written in _SHARED_SIGNS.get(declared, ())
    )


@lru_cache(maxsize=512)
def unit_of(declared: str | None, name: str) -> str | None:
    """What a field counts: as declared or, failing that, as its name says."""
    if declared:
        declared = declared.lower().replace("_", " ")
        known = unit_named(declared, vocabulary())
        return known[0] if known else declared
    words = name.lower().rpartition(".")[2].partition("_per_")[0].split("_")
    for size in (2, 1):
        for index in reversed(range(len(words) - size + 1)):
            spelling = " ".join(words[index : index + size])
            known = unit_named(spelling, vocabulary())
            # "year_built" and "payment_day" count nothing.
            if known and known[0] != "cents" and spelling not in vocabulary().period_names:
                return known[0]
    return None


def convert(number: Number, unit: str, wanted: str) -> Number | None:
    """The number in the wanted unit, or None where that cannot be exact."""
    if unit == wanted or (unit, wanted) == ("business days", "days"):
        return number
    base, size = _SIZES.get(unit, (unit, 1))
    wanted_base, wanted_size = _SIZES.get(wanted, (wanted, 1))
    if base != wanted_base:
        return None
    above, below = number.as_integer_ratio()
    millionths, rest = divmod(above * size * 10**6, below * wanted_size)
    if rest:
        return None
    return millionths // 10**6 if millionths % 10**6 == 0 else Decimal(f"{millionths}e-6").normalize()
