"""Everything that depends on a field's type. To add a type, write its module and list its class here."""

from labeller.core.field_types import (
    boolean,
    checklist,
    choice,
    date,
    duration,
    either,
    integer,
    lists,
    maps,
    money,
    name,
    number,
    objects,
    passages,
    percent,
    text,
    tuples,
)
from labeller.core.field_types.base import (
    FIELD_TYPES,
    FieldType,
    Part,
    conventions_of_column,
    editable,
    from_plain,
    read_value,
    same,
    show_value,
    to_plain,
    type_of,
    value_key,
)
from labeller.core.field_types.containers import part_of

FIELD_TYPES.update(
    (field_type.name, field_type)
    for field_type in (
        text.TextType(),
        name.NameType(),
        integer.IntegerType(),
        number.NumberType(),
        money.MoneyType(),
        percent.PercentType(),
        date.DateType(),
        duration.DurationType(),
        boolean.BooleanType(),
        choice.ChoiceType(),
        either.EitherType(),
        objects.ObjectType(),
        tuples.TupleType(),
        maps.MapType(),
        lists.ListType(),
        passages.PassagesType(),
        checklist.ChecklistType(),
    )
)

__all__ = [
    "FIELD_TYPES",
    "FieldType",
    "Part",
    "conventions_of_column",
    "editable",
    "from_plain",
    "part_of",
    "read_value",
    "same",
    "show_value",
    "to_plain",
    "type_of",
    "value_key",
]
