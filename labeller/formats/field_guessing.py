"""A field's likeliest type, from its name and the values that a file gives it."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from labeller.core.errors import Ambiguous, Unreadable
from labeller.core.field_types import read_value
from labeller.core.field_types.error_cells import is_error_cell
from labeller.core.languages import vocabulary
from labeller.core.schema import Field
from labeller.core.schema_text import MAX_NESTING
from labeller.formats import keys
from labeller.formats.catalogue import GRAVEST_FIRST, by_gravity, checklist_of
from labeller.formats.field_names import hint_of, unit_in_name
from labeller.formats.snout import VERDICTS

_SAMPLE = 2000
_MAX_CHOICES = 12
_MOSTLY = 0.75
"""Where the name agrees, this share of readable values decides a type. The rest are slips, to be flagged."""
_TEXT = Field()
_CURRENCY = re.compile(r"[$€£¥₹]|\b(?:usd|eur|euros?|gbp|chf|inr|dollars?)\b", re.IGNORECASE)
_CATEGORY = re.compile(r"[^\W\d][\w /-]{0,39}")
_PERIODS = vocabulary().periods


def guess_field(name: str, raws: list[Any], depth: int = 0) -> Field:
    raws = [
        raw for raw in raws if raw is not None and not (isinstance(raw, str) and is_error_cell(raw.strip()))
    ]
    values = [raw for raw in raws if not isinstance(raw, str) or read_value(_TEXT, raw) is not None]
    objects = [value for value in values if isinstance(value, dict)]
    if depth < MAX_NESTING and any(isinstance(value, list) for value in values):
        items = [item for value in values for item in (value if isinstance(value, list) else [value])]
        return Field(name=name, type="list", of=guess_field(name, items, depth + 1))
    if depth < MAX_NESTING and any(objects) and 2 * len(objects) >= len(values):
        return _checklist(name, objects) or _object(name, objects, depth)
    plain = [value for value in values if not isinstance(value, dict | list)]
    return _typed(name, plain) or _choice(name, plain, raws) or _words(name)


def _object(name: str, objects: list[dict[str, Any]], depth: int) -> Field:
    spelt: dict[str, str] = {}
    parts: dict[str, list[Any]] = {}
    for value in objects:
        for key, part in value.items():
            parts.setdefault(spelt.setdefault("_".join(keys.words(key)) or key, key), []).append(part)
    fields = {key: guess_field(key, raws, depth + 1) for key, raws in parts.items()}
    return Field(name=name, type="object", keys=fields)


def _checklist(name: str, objects: list[dict[str, Any]]) -> Field | None:
    marks = [(item, mark) for value in objects for item, mark in value.items()]
    if not all(isinstance(mark, str | bool) for _, mark in marks):
        return None
    severities = by_gravity(mark for _, mark in marks if isinstance(mark, str))
    graded = severities and set(severities) <= set(GRAVEST_FIRST) and any(mark is False for _, mark in marks)
    if not graded and "flags" not in keys.words(name):
        return None
    return replace(checklist_of(marks), name=name)


def _typed(name: str, values: list[Any]) -> Field | None:
    sample = values[:: len(values) // _SAMPLE + 1]
    for field, share in _candidates(name, sample):
        # One decimal anywhere rules out an integer, so those are looked for beyond the sample.
        if field.type == "integer" and any(type(v) is Decimal and v != v.to_integral_value() for v in values):
            continue
        if _reads(field, sample, share):
            return field
    return None


def _candidates(name: str, sample: list[Any]) -> Iterator[tuple[Field, float]]:
    """Each type worth trying, with the share of the values that it must read."""
    hint, unit = hint_of(name), unit_in_name(name)
    if not sample and hint != hint_of("".join(keys.words(name)[-1:])):
        hint = None  # With no value to go by, `rent_review` is not money.
    texts = [value for value in sample if isinstance(value, str)]
    if any(isinstance(value, bool) or str(value).isalpha() for value in sample):
        yield Field(name=name, type="boolean"), 0.9
    if unit:
        if unit in ("months", "days", "years", "weeks") and name.lower() != unit:
            yield Field(name=name, type="integer", unit=unit), 1
        yield Field(name=name, type="number", unit=unit), _MOSTLY
    elif hint == "count":
        yield Field(name=name, type="integer"), 1
    elif hint == "percent":
        yield Field(name=name, type="percent"), _MOSTLY
    elif hint == "money" and not any("%" in text for text in texts):
        yield Field(name=name, type="money"), _MOSTLY
    elif hint == "date":
        yield Field(name=name, type="date"), _MOSTLY
    elif hint == "duration" and texts:
        yield Field(name=name, type="duration"), _MOSTLY
    if not sample or hint in ("code", "address") or any(re.match(r"0\d+$", text) for text in texts):
        return
    if len(texts) == len(sample):
        if not all(text.isdigit() for text in texts) and not _reads(Field(type="number"), sample, 1):
            yield Field(name=name, type="date"), 0.9
        yield Field(name=name, type="duration"), 0.9
    if any(_CURRENCY.search(text) for text in texts):
        yield Field(name=name, type="money"), 0.9
    elif any("%" in text for text in texts):
        yield Field(name=name, type="percent"), 1
    elif not any(character.isalpha() for text in texts for character in text):
        yield Field(name=name, type="number"), 0.9


def _reads(field: Field, sample: list[Any], share: float) -> bool:
    allowed = int(len(sample) * (1 - share) + 1e-9)
    for value in sample:
        try:
            read_value(field, value)
        except Ambiguous:
            continue  # It is of this type, and a locale will say how to read it.
        except Unreadable:
            allowed -= 1
            if allowed < 0:
                return False
    return True


def _choice(name: str, values: list[Any], raws: list[Any]) -> Field | None:
    hint = hint_of(name)
    if hint in ("name", "address", "open", "code") or not all(isinstance(value, str) for value in values):
        return None
    spelt: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for word, count in Counter(value.strip() for value in values).most_common():
        counts[spelt.setdefault(keys.fold(word), word)] += count
    if not 2 <= len(counts) <= _MAX_CHOICES or len(values) < max(2 * len(counts), 5):
        return None
    if not all(_CATEGORY.fullmatch(word) and len(word.split()) <= 3 for word in counts):
        return None
    # Many values seen once mean that more are still to come.
    once = sum(count == 1 for count in counts.values())
    if hint != "category" and (
        once > len(values) / 5 or any(" " in word and word.istitle() for word in counts)
    ):
        return None
    choices: dict[str, tuple[str, ...]] = {}
    for word, count in counts.most_common():
        commoner = [choice for choice in choices if len(choice) > 7 and counts[choice] > count]
        same = [other for other, period in _PERIODS.items() if period == _PERIODS.get(word.lower())]
        # A slip of a commoner choice is left out, so that importing flags it.
        if not keys.near(word, commoner) and not any(choice.lower() in same for choice in choices):
            choices[word] = tuple(other for other in same if other != word.lower())
    if "none" in raws and all(choice.islower() for choice in choices):
        choices["none"] = ()
    synonyms = {choice: others for choice, others in choices.items() if others}
    return Field(name=name, type="choice", choices=tuple(choices), synonyms=synonyms)


def _words(name: str) -> Field:
    hint = hint_of(name)
    return Field(name=name, type="name" if hint == "name" else "text", address=hint == "address")


def verdict_field(name: str) -> Field:
    return Field(name=name, type="choice", choices=VERDICTS, abstain="unknown")
