"""A cached property without a lock.

In Python 3.11, `functools.cached_property` has one lock for all instances, so the screen would wait
while a worker scanned some other document. Here two threads may at worst both do the work.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

_Result = TypeVar("_Result")


class once(Generic[_Result]):
    def __init__(self, compute: Callable[[Any], _Result]) -> None:
        self._compute = compute

    def __get__(self, instance: Any, owner: type | None = None) -> _Result:
        result = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return result
