"""Document types and their fields, as `schema.toml` declares them."""

from decimal import Decimal
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct, field

from labeller.core.errors import LabellerError, suggestion
from labeller.core.exact_json import digest, dumps

SCHEMA_FORMAT = 1

Value = Any
"""A canonical value, which is also its JSON form. None is "not stated". See `field_types`."""


class Declared(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A table of `schema.toml`. A misspelt key is an error."""


class Match(Declared, frozen=True):
    """When a prediction counts as the gold value. Scoring and agreement use it; the gold rule never does."""

    tolerance: Decimal = Decimal(0)
    """For numbers: the allowed difference as a share of the gold value."""
    similarity: float | None = None
    """For text and names: the share of each side's words that the other side must cover."""
    ordered: bool = False
    """For lists: whether order counts."""
    unit_field: str | None = None
    """A choice field that gives this amount's unit, such as the frequency of a rent."""
    factors: dict[str, Decimal] = {}
    """For each choice of `unit_field`, what turns the amount into one common unit."""


class Field(Declared, frozen=True, dict=True):
    name: str = ""
    type: str = "text"
    """The name of one of the classes in `field_types`."""
    description: str = ""
    search: tuple[str, ...] = ()
    """Words that stand near the value in a document, strongest first."""
    rules: tuple[str, ...] = ()
    """The ids of the guideline rules that govern the field, its own rule first."""
    match: Match = field(default_factory=Match)
    address: bool = False
    """Text that is a postal address, and so is found and compared by its parts."""
    unit: str | None = None
    """What a number counts, such as "months", "days" or "sqft"."""
    currency: str | None = None
    as_string: bool = False
    """JSON gives this number as a string with a decimal point, as pydantic writes a Decimal."""
    choices: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    """What a value may be, where the type is `either`."""
    synonyms: dict[str, tuple[str, ...]] = {}
    """From a choice to its other spellings."""
    abstain: str | None = None
    """The choice with which a system declines to answer, such as "unknown"."""
    keys: dict[str, "Field"] = {}
    """The parts of an object."""
    of: "Field | None" = None
    """The items of a list."""
    items: dict[str, str] = {}
    """A checklist's items, each with its usual severity."""
    severities: tuple[str, ...] = ()
    """A checklist's severities, gravest first."""
    ruleset: str | None = None
    """The version of a checklist's catalogue."""
    revision: int = 1
    """Raised by hand when the field's meaning changes, which makes earlier labels stale."""
    was: tuple[str, ...] = ()
    """Earlier names, whose labels carry over."""
    retired: bool = False
    """No longer labelled or released. Its labels stay in the log."""

    @cached_property
    def shape(self) -> str:
        """Changes whenever a value that fitted this field might no longer fit it."""
        keys = {name: key.shape for name, key in self.keys.items()}
        parts = [self.type, self.unit, self.currency, sorted(self.choices), keys, self.of and self.of.shape]
        return digest(dumps([*parts, sorted(self.items), self.severities, *self.types], sort_keys=True))[7:15]

    @property
    def terms(self) -> tuple[str, ...]:
        """The search terms or, where none are declared, the words of the name."""
        return self.search or tuple(word for word in self.name.split("_") if len(word) > 2)


class Check(Declared, frozen=True):
    """A relation between fields of one document.

    term: `fields` are start, length and end, and start plus length is within `slack_days` of end.
    requires: where the first of `fields` is stated, so are the others.
    order: the stated values of `fields` never decrease.
    """

    kind: Literal["term", "requires", "order"]
    fields: tuple[str, ...]
    slack_days: int = 31


class DocumentType(Declared, frozen=True, dict=True):
    name: str = ""
    description: str = ""
    fields: dict[str, Field] = {}
    checks: tuple[Check, ...] = ()

    @cached_property
    def active(self) -> dict[str, Field]:
        """The fields that are labelled today."""
        return {name: field for name, field in self.fields.items() if not field.retired}

    @cached_property
    def current_names(self) -> dict[str, str]:
        """From every name that a field has had to its name today."""
        return {old: name for name, field in self.fields.items() for old in (*field.was, name)}

    def field(self, name: str) -> Field:
        found = self.active.get(self.current_names.get(name, name))
        if found is None:
            raise LabellerError(
                f"the type {self.name} has no field {name!r}; {suggestion(name, list(self.active))}"
            )
        return found


class Schema(Declared, frozen=True):
    format: int = SCHEMA_FORMAT
    locale: str | None = None
    """Says how to read dates and numbers that could be read two ways. Without it they are refused."""
    unassisted_share: float = 0.0
    """The share of documents that are labelled first with predictions hidden."""
    unassisted_seed: int = 0
    types: dict[str, DocumentType] = {}

    def type(self, name: str) -> DocumentType:
        if name not in self.types:
            raise LabellerError(f"there is no document type {name!r}; {suggestion(name, list(self.types))}")
        return self.types[name]
