"""The languages in which a typed or imported value is read."""

from collections.abc import Callable
from typing import TypeVar

from labeller.core.errors import Ambiguous, Unreadable
from labeller.core.languages import CODES, USUAL, Language, vocabulary
from labeller.core.values.spelling import cite

_Value = TypeVar("_Value")


def read_in(languages: tuple[str, ...], raw: object, read: Callable[[Language], _Value]) -> _Value:
    """Read in the document's languages and the usual ones, in which models and people answer anyway.

    Where the document's are not known, any language will do, if all that read the value agree.
    """
    try:
        return read(vocabulary(languages[:1], languages + USUAL))
    except Unreadable as refusal:
        if languages or isinstance(refusal, Ambiguous) or not any(map(str.isalpha, str(raw)[:300])):
            raise
        values, doubt = [], None
        for code in CODES:
            if code not in USUAL:
                try:
                    values.append(read(vocabulary((code,))))
                except Unreadable as error:
                    doubt = error if isinstance(error, Ambiguous) else doubt
        if doubt or not values:
            raise doubt or refusal from None
        if any(value != values[0] for value in values):
            raise Ambiguous(
                f"{cite(raw)} differs from language to language; write it in digits, or set a locale"
            ) from None
        return values[0]
