"""The languages in which a typed or imported value is read."""

from collections.abc import Callable
from typing import TypeVar

from labeller.core.errors import Ambiguous, Unreadable
from labeller.core.languages import CODES, USUAL, Language, every_language, vocabulary
from labeller.core.values.spelling import cite, lazy

_Value = TypeVar("_Value")
_short_date = lazy(r"(?<![0-9])[0-9]{2}([./-]) ?[0-9]{1,2}\1 ?[0-9]{1,2}(?![0-9])")


def depends_on_language(raw: object) -> bool:
    """Whether a value that reads without its document could mean something else in it."""
    text = "" if raw is None else str(raw).lower()
    return bool(_short_date().search(text)) or any(word in text for word in every_language().false_scales)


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
