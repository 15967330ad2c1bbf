"""pdfium's functions for loops over every character or object, where converting pointers costs the most."""

import ctypes
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

POINTER, INT = ctypes.c_void_p, ctypes.c_int
_BATCH = 4_096

_results = np.zeros((_BATCH, 4), np.uint32)
_rows = [POINTER(_results.ctypes.data + 16 * row) for row in range(_BATCH)]


def by_address(function: Any, result: Any, *arguments: Any) -> Any:
    """The function with plain numbers for its pointers. It keeps the interpreter's lock, as it is brief."""
    return ctypes.PYFUNCTYPE(result, *arguments)(address(function))


def rectangles(function: Any, handle: Any, indexes: list[int]) -> NDArray[np.float32]:
    """What `function(handle, index, rectangle)` gives for each index."""
    call = by_address(function, INT)
    call.argtypes = None
    found = np.zeros((len(indexes), 4), np.float32)
    for start in range(0, len(indexes), _BATCH):
        _results[:] = 0
        count = len(list(map(call, repeat(POINTER(address(handle))), indexes[start : start + _BATCH], _rows)))
        found[start : start + count] = _results[:count].view(np.float32)
    return found


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, POINTER).value or 0
