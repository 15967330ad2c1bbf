"""Every field type's reading of damaged values, typed, imported or met in a text."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random

from benchmarks.fuzz_damage import with_one_odd_part
from labeller.core.errors import Unreadable
from labeller.core.exact_json import dumps, loads
from labeller.core.field_types import FIELD_TYPES, editable, read_value, same, show_value
from labeller.core.finding import Finder
from labeller.core.schema_text import parse_schema
from labeller.core.values import Conventions
from labeller.ingest.reading import freeze_text

_AMOUNTS = ["$2,500.00", "EUR 1.234,5", "two million dollars", "(1,000)", "£1.5m", "3億5000万円", "uncapped"]
_SOUND = {
    'type = "text"': ["Delaware", "12B"],
    'type = "text", address = true': ["12 Gorse St., Suite 4, Tilling, VT 05001"],
    'type = "name"': ['Alder Yard, LLC ("Tenant")'],
    'type = "integer", unit = "months"': ["thirty-six (36) months", "2 1/2 years", "vingt et un mois", 12],
    'type = "number", unit = "sqft"': ["1,800.5 sq. ft.", "120 m²", "1 234,5", "einundzwanzig", "1e3", 0.5],
    'type = "money", currency = "USD"': _AMOUNTS,
    'type = "percent"': ["ten percent (10%)", "2,5 %", "150 bps", "one-half of one per cent"],
    'type = "date"': ["the 1st day of May, 2031", "03/04/25", "2031-05", "1. März 2031", "令和6年3月4日"],
    'type = "duration"': ["1 year 6 months", "ten (10) business days", "P1Y2M", "dos años y medio"],
    'type = "boolean"': ["yes", "false", True],
    'type = "choice", choices = ["monthly", "none"]': ["Monthly", "none"],
    'type = "either", types = ["money", "choice", "date"], choices = ["uncapped"]': [*_AMOUNTS, "2031-05-01"],
    'type = "either", types = ["integer", "boolean", "text", "json"]': ["12", '"12"', "12B", [1], {"a": 1}],
    'type = "object", keys = { fee = "money", on = "date" }': [{"fee": "$5", "on": "1 May 2031"}],
    'type = "tuple", keys = { fee = "money", term = "duration" }': [["$5", "2 years"], {"fee": 5}],
    'type = "map", of = "percent"': [{"a": "5%", "b": None}, [{"key": "a", "value": 5}]],
    'type = "list", of = "number"': ["1; 2; 3", ["1,000", 2]],
    'type = "list", of = { type = "object", keys = { on = "date" } }': [[{"on": "May 2031"}, {"on": None}]],
    'type = "passages"': [["Neither party is liable."], "It is due."],
    'type = "checklist", items = { A = "red", B = "info" }': [{"A": "red", "B": False}, ["A"]],
}
_PIECES = [*"0.,-/()%$:'\" \n\xa0−½²٣万\u0301\u202eİß", "00", "1/0", "e999", "e-999", "9" * 40, "9" * 5000]
_PIECES += [" and ", " million", " hundred", " half", " years", " days", " of ", "31", "0000", "NaN", "th"]
_LOCALES = [None, "en_US", "en_GB", "de_DE", "fr_FR", "es_ES", "it_IT", "nl_NL", "pt_BR", "ja_JP", "zh_CN"]


def _damaged(raw: object, chance: Random) -> object:
    if not isinstance(raw, str) or chance.random() < 0.05:
        odd = with_one_odd_part(raw, chance)
        # A file cannot hold half of a surrogate pair: its reader refuses it.
        text = json.dumps(odd).replace("\\ud800", "?")
        return text if chance.random() < 0.3 else loads(text)
    pieces = re.findall(r"\d+|\w+|.", raw)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(pieces) + 1)
        pieces[at : at + chance.randint(0, 1)] = [chance.choice(chance.choice([_PIECES, _PIECES, pieces]))]
    return "".join(pieces)


def value(folder: Path) -> Callable[[Random], None]:
    """What is read can be shown and stored, and is the same value when it is read back."""
    lines = "".join(f"f{number} = {{ {declared} }}\n" for number, declared in enumerate(_SOUND))
    fields = parse_schema(f"[types.deal.fields]\n{lines}").type("deal").fields.values()
    assert {field.type for field in fields} == set(FIELD_TYPES), "a field type has no sound value here"

    def round(chance: Random) -> None:
        conventions, texts = Conventions.of_locale(chance.choice(_LOCALES)), []
        for field, sound in zip(fields, _SOUND.values(), strict=True):
            raw = _damaged(chance.choice(sound), chance)
            texts.append(str(raw))
            try:
                read = read_value(field, raw, conventions)
            except Unreadable as refusal:
                assert "\n" not in str(refusal), (field.type, raw)
                continue
            assert "\n" not in show_value(field, read), (field.type, raw)
            assert same(field, loads(dumps(read)), read), (field.type, raw, read)
            if not isinstance(read, dict | list | None):
                again = read_value(field, editable(field, read, conventions), conventions)
                assert same(field, again, read), (field.type, raw, read, again)
        finder = Finder(frozen := freeze_text(". It is ".join(texts)), conventions)
        for field in fields:
            finder.candidates(field)
            start = chance.randrange(len(frozen.text))
            with suppress(Unreadable):
                finder.value_in(field, frozen.span(start, min(start + 40, len(frozen.text))))

    return round
