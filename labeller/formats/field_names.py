"""What a field's name says about it."""

from itertools import pairwise

from labeller.formats.keys import words

_UNITS = {
    "months": "months", "monate": "months", "days": "days", "tage": "days", "years": "years",
    "jahre": "years", "weeks": "weeks", "wochen": "weeks", "hours": "hours", "stunden": "hours",
    "sqft": "sqft", "sf": "sqft", "rsf": "sqft", "sqm": "sqm", "m2": "sqm", "qm": "sqm",
}  # fmt: skip
_HINTS = {
    "code": "id no nr number code zip postcode phone iban isin account reference ref version plz nummer",
    "percent": "percent percentage pct prozent",
    "count": "count num quantity qty units shares seats spaces headcount anzahl year",
    "date": "date datum dated deadline expiry expiration beginn",
    "address": "address adresse anschrift",
    "money": "amount price rent salary fee fees cost deposit valuation payment compensation bonus "
    "wage usd eur gbp chf betrag preis miete gehalt kaution",
    "duration": "term duration period length notice laufzeit dauer frist",
    "category": "type kind category frequency status class basis mode level verdict art typ",
    "name": "name names party parties landlord tenant lessor lessee employer employee company buyer seller "
    "vendor supplier customer client licensor licensee borrower lender guarantor signatory counterparty "
    "vermieter mieter arbeitgeber arbeitnehmer",
    "open": "law jurisdiction venue city state country currency title location region description summary",
}
_KINDS = {word: kind for kind, text in _HINTS.items() for word in text.split()}
_GERMAN_ENDINGS = ("datum", "miete", "betrag", "preis", "gehalt", "frist", "dauer", "nummer", "adresse")
_UNSEARCHABLE = {"name", "amount", "type", "the", "and", "per", "for", "has", "value", "present", "summary"}


def unit_in_name(name: str) -> str | None:
    """`working_hours_per_week` counts hours."""
    parts = words(name)
    joined = [first + second for first, second in pairwise(parts) if first == "sq"]
    return next((_UNITS[word] for word in (*parts, *joined) if word in _UNITS), None)


def hint_of(name: str) -> str | None:
    """The last telling word decides: `tenant_address` is an address, and `date_of_notice` a date."""
    parts = words(name)
    if parts[:2] in (["number", "of"], ["no", "of"]) or parts[:1] in (["num"], ["n"]):
        return "count"
    for joint in ("of", "per"):
        if joint in parts[1:]:
            parts = parts[: parts.index(joint, 1)]
    for word in reversed(parts):
        word = next((ending for ending in _GERMAN_ENDINGS if word.endswith(ending)), word)
        # `tenant_duties` is no name.
        if word in _KINDS and (_KINDS[word] != "name" or word == parts[-1]):
            return _KINDS[word]
    return None


def search_terms(name: str) -> tuple[str, ...]:
    """The name as a phrase, then its words."""
    telling = [word for word in words(name) if len(word) > 2 and word not in (*_UNSEARCHABLE, *_UNITS)]
    single = [word for word in telling if word != "date"]
    return tuple(dict.fromkeys(filter(None, [" ".join(telling), *single])))
