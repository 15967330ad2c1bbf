"""The characters of a text file, with a notice where its encoding had to be assumed."""

import re
from typing import NamedTuple

from labeller.core.decoding import best_fit
from labeller.core.errors import LabellerError

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_NAMES = {"utf_16": "UTF-16", "cp1252": "Windows-1252"}


class Decoded(NamedTuple):
    text: str
    notices: tuple[str, ...] = ()


def decoded(data: bytes, name: str, encoding: str | None) -> Decoded:
    if encoding:
        try:
            return Decoded(data.decode(encoding))
        except LookupError:
            raise LabellerError(
                f"no encoding is called {encoding}; try one such as cp1250 or shift_jis"
            ) from None
        except UnicodeError:
            raise LabellerError(f"{name}: not text in {encoding}; name another with --encoding") from None
    fit = best_fit(data)
    if fit is None:
        raise LabellerError(
            f"{name}: not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8, or name its --encoding"
        )
    text, taken = fit
    if taken not in _NAMES:
        return Decoded(text)
    return Decoded(text, (f"is not UTF-8, and was read as {_NAMES[taken]}; --encoding names another",))


def plain(text: str) -> str:
    """As little as possible, because users' offsets refer to this text."""
    return _UNSTORABLE.sub("\ufffd", text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
