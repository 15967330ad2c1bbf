"""What every field type answers, and the functions that ask the right type."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from labeller.core.document import Span
from labeller.core.errors import Ambiguous, Unreadable
from labeller.core.field_types.error_cells import refuse_error_cell
from labeller.core.field_types.known_words import means_not_stated
from labeller.core.scanning.folding import Place
from labeller.core.scanning.scans import Scans
from labeller.core.scanning.terms import earliness
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import NO_CONVENTIONS, Conventions

Editor = Literal["line", "checklist", "grid", "passages"]
Units = tuple[Value, Value]
"""Each side's value of the field's `match.unit_field`."""
Places = tuple[list[Place], list[Place]]
"""Places that state just this value, and places that state it less plainly."""
ScoredCandidate = tuple[float, int, int, Value]
"""How likely it is, its start, its end and its value."""

NO_UNITS: Units = (None, None)
ANY_TEXT = Field()
MOST_PLACES = 2000


class Part(NamedTuple):
    path: str
    """Such as "2.amount", with items counted from 0. Empty where the part is the whole value."""
    field: Field
    value: Value


class CitedValue(dict[str, Any]):
    """A value with its evidence, where the keys alone would not tell that from an object."""


class Period(NamedTuple):
    months: int
    days: int
    in_business_days: bool


def _holds_map(field: Field) -> bool:
    inner = [*field.keys.values(), *filter(None, [field.of])]
    return (type_of(field).has_items and type_of(field).takes_any_keys(field)) or any(map(_holds_map, inner))


class FieldType(ABC):
    """The defaults suit a string that is typed on one line, compared exactly and not looked for in the text.

    A method that takes a value is given only one of the Python types in `holds`, except where it says so.
    """

    name: str
    """As `schema.toml` spells it."""
    holds: tuple[type, ...] = (str,)
    editor: Editor = "line"
    since_format = 1
    """The first format of sync bundles whose readers know it."""

    is_scalar = True
    has_items = False
    """Its value is a list, whose items the field's `of` declares."""
    is_verbatim = False
    """Its items are passages: slices of the text, each with the span whose part is the item's index."""
    has_keys = False
    """Its value is an object, whose parts the field's `keys` declare."""
    has_choices = False
    """Its value is one of the field's `choices`."""
    is_categorical = False
    """It has a few possible values, which are picked and can be confused with each other."""
    is_numeric = False
    is_date = False
    is_free_text = False
    """Any string is a value, and it may as well be a code such as "cash_settled" as words of the text."""
    holds_words = False
    """Any words of the text could be a value, so candidates are not limited to mentions."""
    carries_unit = False
    """A value says its own unit, so it keeps its meaning when the field's unit changes."""
    scored_by_item = False
    """It is scored as flags, one for each of the field's `items`, and not as a cell."""
    read_from_selection = True
    """Selected text can give a value, and not only evidence."""

    # Declaring

    def checked(self, field: Field, place: str) -> Field:
        """The declaration with its defaults filled in. Raises LabellerError if this type cannot use it."""
        return field

    def item(self, field: Field) -> Field:
        """The declaration of its items, where it has any."""
        return field.of or ANY_TEXT

    # Reading

    @abstractmethod
    def read(self, field: Field, raw: Any, conventions: Conventions) -> Value:
        """The canonical value of anything but None. Raises Unreadable or Ambiguous."""

    def refuse_repeats(self, field: Field, value: Value) -> None:
        """Raises Unreadable if a map anywhere in the value has a key twice."""
        for name, key in field.keys.items() if self.has_keys and isinstance(value, dict) else ():
            type_of(key).refuse_repeats(key, value.get(name))
        if self.has_items and isinstance(value, list) and field.of and _holds_map(field.of):
            for item in value:
                type_of(field.of).refuse_repeats(field.of, item)

    def takes_any_keys(self, field: Field) -> bool:
        """Whether a file may give its value as an object whose keys the schema does not know."""
        return False

    def reshaped(self, field: Field, raw: Any) -> Any:
        """A list or an object from a file, in the shape of this type's own values."""
        return raw

    def from_plain(self, field: Field, plain: Any) -> Any:
        """What reads as exactly this value of a program's."""
        return plain

    def to_plain(self, field: Field, value: Value) -> Any:
        """The reverse of `from_plain`."""
        return value

    def conventions_shown(self, field: Field, raws: Iterable[Any]) -> Iterator[Conventions]:
        """What each of these unread values proves about decimal marks and the order of day and month."""
        return iter(())

    # Showing

    def show(self, field: Field, value: Value) -> str:
        return " ".join(str(value).split())

    def editable(self, field: Field, value: Value, conventions: Conventions) -> str:
        return value if isinstance(value, str) else self.show(field, value)

    def options(self, field: Field) -> tuple[Value, ...]:
        """The values that the digit keys pick."""
        return field.choices

    def parts(self, field: Field, value: Value) -> Iterator[Part]:
        """Each scalar in any value. A part that is not stated has the value None."""
        yield Part("", field, value)

    # Comparing

    def key(self, field: Field, value: Value) -> Hashable:
        """Equal for two values only if they are the same value. Nothing here is fuzzy."""
        key: Hashable = value
        return key

    def mismatch(self, field: Field, gold: Value, given: Value, units: Units, mutual: bool) -> str | None:
        """The native match rule, for two unequal values: None if they match, and otherwise the reason.

        With `mutual`, neither side is the gold, and swapping them must not change whether they match.
        """
        return f"another {field.type}"

    def as_predicted(self, field: Field, gold: Value, given: Value) -> tuple[Value, Value]:
        """The gold and a prediction, either of which may be None, as the match rule should see them."""
        return gold, given

    def match_words(self, field: Field) -> str:
        """The native match rule with its parameter, such as "within 1% of gold"."""
        return "equal"

    def likeness(self, field: Field, gold: Value, given: Value) -> str | None:
        """How a value that does not match may yet be the gold put another way, as "which is …"."""
        return None

    def categories(self, field: Field, values: Sequence[Value]) -> tuple[tuple[Value, ...], ...]:
        """Annotators' values, None included, as ratings for chance-corrected agreement.

        Fuzzy matches are not transitive, so open values never become categories.
        """
        return (tuple(values),) if self.is_categorical else ()

    def period(self, field: Field, value: Value) -> Period | None:
        """The value as a length of time, if it is one."""
        return None

    # Finding

    def can_locate(self, field: Field) -> bool:
        """Whether it means anything that the text does not contain a value of this field."""
        return False

    def evidence_outlives_value(self, field: Field) -> bool:
        """Whether a quote that backed one value may still back the value that corrects it."""
        return not self.can_locate(field)

    def searched_parts(self, field: Field, value: Value) -> Iterator[tuple[Field, Value]]:
        """What to look for in the text for any value: its stated scalars, with the terms to look near."""
        if value is not None:
            yield field, value

    def places(self, scans: Scans, field: Field, value: Value) -> Places:
        return [], []

    def places_in_row(self, scans: Scans, field: Field, value: Value) -> Places:
        """Also those that count only because the rest of a row stands beside them."""
        return self.places(scans, field, value)

    def candidates(self, scans: Scans, field: Field, clause_starts: list[int]) -> Iterator[ScoredCandidate]:
        """What the value, or an item of it, could be, from the text alone."""
        return iter(())

    def candidate_key(self, field: Field, value: Value) -> Hashable:
        """Candidates with one key are offered once."""
        return value_key(field, value)

    def value_in(self, scans: Scans, field: Field, span: Span) -> Value:
        """The value that a selection gives. Raises Unreadable if it gives none, or several."""
        try:
            return read_value(field, " ".join(span.quote.split()), scans.mentions.conventions)
        except Ambiguous:
            raise
        except Unreadable:
            inside = self.values_inside(scans, field, span)
            if not inside:
                raise
        if len(inside) > 1:
            shown = [show_value(field, value) for value in inside[:3]]
            if len(inside) > 3:
                shown.append("…")
            raise Ambiguous(f"the selection could be any of {', '.join(shown)}; select just one, or type it")
        return inside[0]

    def values_inside(self, scans: Scans, field: Field, span: Span) -> list[Value]:
        """The distinct values in a selection that cannot be read as a whole."""
        return []

    # Describing

    def advice(self, field: Field) -> str:
        """A sentence for the field's rule in drafted guidelines."""
        return ""

    def typing_hint(self, field: Field) -> str:
        """What to type, as it follows "Type …"."""
        return f"the {self.name}"

    def json_words(self, field: Field) -> str:
        """The JSON form of a value, as a prompt asks a model for it."""
        return self.name

    def json_schema(self, field: Field) -> dict[str, Any]:
        """Of a scalar that is stated."""
        return {"type": "string"}


FIELD_TYPES: dict[str, FieldType] = {}
"""By name. The package fills it, so that a list or an object can ask the types of its parts."""

_TYPE_FOR = {bool: "boolean", int: "number", Decimal: "number", list: "list", dict: "object"}


def type_of(field: Field) -> FieldType:
    return FIELD_TYPES[field.type]


def _type_holding(field: Field, value: Value) -> FieldType:
    """A label made before its field changed type must still show and compare. A string does as a choice."""
    declared = FIELD_TYPES[field.type]
    return declared if type(value) in declared.holds else FIELD_TYPES[_TYPE_FOR.get(type(value), "choice")]


def candidate_field(field: Field) -> Field:
    """What one of its candidates is: an item of a list, or else the whole value."""
    return type_of(field).item(field) if type_of(field).has_items else field


def read_value(field: Field, raw: Any, conventions: Conventions = NO_CONVENTIONS) -> Value:
    """The canonical value, or None for "not stated". Raises Unreadable or Ambiguous."""
    if raw is None:
        return None
    field_type = FIELD_TYPES[field.type]
    if isinstance(raw, str):
        raw = raw.strip()
        refuse_error_cell(raw)
        # "none" may be one of the choices.
        if len(raw) < 17 and not (field_type.has_choices or raw in field.choices) and means_not_stated(raw):
            return None
    return field_type.read(field, raw, conventions)


def from_plain(field: Field, plain: Any) -> Any:
    if isinstance(plain, CitedValue):
        return CitedValue(
            {key: from_plain(field, part) if key == "value" else part for key, part in plain.items()}
        )
    return None if plain is None else type_of(field).from_plain(field, plain)


def to_plain(field: Field, value: Value) -> Any:
    return None if value is None else type_of(field).to_plain(field, value)


def conventions_of_column(field: Field, raws: Iterable[Any]) -> Conventions:
    """What the values that can be read only one way show, unless they conflict."""
    return Conventions.shared_by(set(type_of(field).conventions_shown(field, raws)))


def show_value(field: Field, value: Value) -> str:
    """One line."""
    return "not stated" if value is None else _type_holding(field, value).show(field, value)


def editable(field: Field, value: Value, conventions: Conventions = NO_CONVENTIONS) -> str:
    """Text that reads back as this scalar value."""
    return "" if value is None else _type_holding(field, value).editable(field, value, conventions)


def value_key(field: Field, value: Value) -> Hashable:
    return _type_holding(field, value).key(field, value)


def same(field: Field, one: Value, other: Value) -> bool:
    return value_key(field, one) == value_key(field, other)


def mismatch(field: Field, gold: Value, given: Value, units: Units, mutual: bool) -> str | None:
    """As `FieldType.mismatch`, for any two values."""
    if gold == given and isinstance(gold, bool) == isinstance(given, bool):
        return None
    if not mutual:
        gold, given = FIELD_TYPES[field.type].as_predicted(field, gold, given)
    if gold is None:
        return "invented: the gold is not stated"
    if given is None:
        return "missed: the gold has a value"
    field_type = _type_holding(field, gold)
    if type(given) not in field_type.holds:
        return "another kind of value"
    return field_type.mismatch(field, gold, given, units, mutual)


def units_of(field: Field, one: Mapping[str, Value], other: Mapping[str, Value]) -> Units:
    """From each side's values for the whole document or object."""
    name = field.match.unit_field
    return (one.get(name), other.get(name)) if name else NO_UNITS


def ranked_places(scans: Scans, field: Field, value: Value) -> list[Place]:
    """Every place of a scalar, best first."""
    field_type = FIELD_TYPES[field.type]
    if type(value) not in field_type.holds:
        return []
    sure, doubtful = field_type.places(scans, field, value)
    if len(sure) + len(doubtful) < 2:
        return sure or doubtful
    score = scans.nearness(field).score
    return [
        place
        for group in (sure, doubtful)
        for place in sorted(group[:MOST_PLACES], key=lambda place: -score(*place) * earliness(place[0]))
    ]
