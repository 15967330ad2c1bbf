"""Units and currencies, as contracts spell them and as fields declare them."""

from decimal import Decimal
from functools import lru_cache

from labeller.core.values.numerals import Number
from labeller.core.values.spelling import any_of, lazy

_ADJECTIVE = "(?:e[mnrs]?)?"
# Each unit with its English and its German spellings.
_SPELLINGS = {
    "years": (r"years?|yrs?\.?", rf"(?:kalender|vertrags)?jahr(?:e[ns]?)?|jährig{_ADJECTIVE}"),
    "months": (r"months?|mos?\.?|mths?", rf"(?:kalender)?monat(?:e[ns]?|s|ig{_ADJECTIVE})?"),
    "weeks": (r"weeks?|wks?", rf"(?:kalender)?wochen?|wöchig{_ADJECTIVE}"),
    "business days": (r"(?:business|working)\s{1,3}days?", r"(?:werk|arbeits|bankarbeits)tag(?:e[ns]?)?"),
    "days": (r"days?", rf"(?:kalender|urlaubs)?tag(?:e[ns]?)?|tägig{_ADJECTIVE}"),
    "hours": (r"hours?|hrs?", r"(?:wochen)?stunden?|std\.?"),
    "sqft": (r"(?:square|sq\.?)[\s-]{0,3}(?:feet|foot|ft\.?)|[rug]?sf|r?\.?s\.f\.|ft[²2]", r"quadratfuß"),
    "sqm": (r"(?:square|sq\.?)[\s-]{0,3}(?:met(?:er|re)s?|m)", r"quadratmetern?|qm"),
    "acres": (r"acres?", r"acres"),
    "percent": (r"per\s?cent|pct", r"prozent|v\.\s?h\."),
    "basis points": (r"basis\spoints?|bps", r"basispunkten?"),
}
_SIGNS = {"%": "percent", "m²": "sqm", "m2": "sqm"}
UNIT = "|".join([*_SIGNS, *(f"{english}|{german}" for english, german in _SPELLINGS.values())])
_unit = lazy("|".join(f"({english})|({german})" for english, german in _SPELLINGS.values()))

# What a unit is in the smallest unit of its kind. Months are not days, and feet are not metres, exactly.
_SIZES = {
    "years": ("months", 12),
    "weeks": ("days", 7),
    "acres": ("sqft", 43560),
    "percent": ("basis points", 100),
}
TIME_UNITS = ("years", "months", "weeks", "days", "business days")
DAYS_IN_A_MONTH = Decimal("30.44")

_CODES = "usd eur gbp chf jpy cny inr cad aud nzd sgd hkd sek nok dkk pln czk huf brl mxn zar ils krw aed"
_CURRENCIES = {
    **{code: code.upper() for code in _CODES.split()},
    **dict.fromkeys(("$", "dollar", "dollars"), "$"),
    **dict.fromkeys(("us$", "us $", "u.s.$", "usd$", "us dollars", "u.s. dollars", "us-dollar"), "USD"),
    **dict.fromkeys(("€", "euro", "euros"), "EUR"),
    **dict.fromkeys(("£", "pounds", "pounds sterling"), "GBP"),
    **dict.fromkeys(("₹", "rs.", "rs", "rupees"), "INR"),
    **dict.fromkeys(("rmb", "yuan"), "CNY"),
    **{"¥": "¥", "yen": "JPY", "franken": "CHF", "c$": "CAD", "a$": "AUD", "hk$": "HKD", "s$": "SGD"},
}
_SHARED_SIGNS = {"$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN"), "¥": ("JPY", "CNY")}
CURRENCY = any_of(_CURRENCIES)
CURRENCY_SPELLINGS = tuple(_CURRENCIES)
CURRENCY_CODES = frozenset(_CODES.upper().split())


@lru_cache(maxsize=512)
def unit_named(spelling: str) -> tuple[str, str | None] | None:
    """The unit, and the decimal mark of the language that it is spelt in."""
    if spelling in _SIGNS:
        return _SIGNS[spelling], None
    found = _unit().fullmatch(spelling)
    if not found or not found.lastindex:
        return None
    index, german = divmod(found.lastindex - 1, 2)
    return list(_SPELLINGS)[index], "," if german else "."


def currency_named(spelling: str) -> str:
    return _CURRENCIES.get(spelling.lower(), spelling.upper())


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
        known = unit_named(declared)
        return known[0] if known else declared
    words = name.lower().rpartition(".")[2].partition("_per_")[0].split("_")
    for size in (2, 1):
        for index in reversed(range(len(words) - size + 1)):
            spelling = " ".join(words[index : index + size])
            known = unit_named(spelling)
            # "year_built" and "payment_day" count nothing.
            if known and spelling not in ("year", "month", "week", "day", "hour", "jahr", "monat", "tag"):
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
