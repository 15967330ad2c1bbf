"""pdfium's functions for loops over every character or object, where checking arguments costs the most."""

import ctypes
from collections.abc import Sequence
from itertools import repeat
from typing import Any

import numpy as np

_BATCH = 4_096


class Handle(ctypes.c_void_p):
    """ctypes would turn a plain pointer into a number, which a later call would cut to 32 bits."""


_results = np.zeros((_BATCH, 4), np.uint32)
_columns = [
    [Handle(_results.ctypes.data + 4 * column + 16 * row) for row in range(_BATCH)] for column in range(4)
]


def unchecked(function: Any, result: Any = ctypes.c_int) -> Any:
    """Takes only handles, references and small numbers. It keeps the interpreter's lock, as it is brief."""
    call = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    call.argtypes = None  # type: ignore[assignment]
    return call


def rectangles(function: Any, handle: Any, indexes: list[int]) -> Any:
    """What `function(handle, index, rectangle)` gives, in a row for each index."""
    return _rows(function, [repeat(ctypes.cast(handle, Handle))], indexes, _columns[:1], 0).view(np.float32)


def four_each(function: Any, handles: Sequence[Handle], last: int = 0) -> Any:
    """What `function(handle, a, b, c, d)` gives, in a row for each handle, or else 0, 0, 0, `last`."""
    return _rows(function, [], handles, _columns, last)


def _rows(
    function: Any, before: list[Any], items: Sequence[Any], after: list[list[Handle]], last: int
) -> Any:
    found = np.empty((len(items), 4), np.uint32)
    for start in range(0, len(items), _BATCH):
        batch = items[start : start + _BATCH]
        results = _results[: len(batch)]
        results[:] = (0, 0, 0, last)
        list(map(function, *before, batch, *after))
        found[start : start + _BATCH] = results
    return found
