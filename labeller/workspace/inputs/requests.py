"""Several requests at a time, all of which wait when one is told to."""

import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any, Generic, Literal, TypeVar

Item = TypeVar("Item")
Trouble = Literal["busy", "denied", "too long", "other"]

FIRST_WAIT = 2.0
_ATTEMPTS = 6
_LONGEST_WAIT = 300.0
_TOO_LONG = re.compile(
    r"context.(length|window|size)|too (long|many tokens)|exceeds the max|maximum context", re.I
)
_BUSY = re.compile("RateLimit|Timeout|Connect|Overloaded")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """A plugin may wrap its client's error."""
    for _ in range(5):
        if error:
            yield error
            error = error.__cause__ or error.__context__


def _status(error: BaseException) -> int | None:
    holders = (holder for each in _causes(error) for holder in (each, getattr(each, "response", None)))
    codes = (getattr(holder, name, None) for holder in holders for name in ("status_code", "code"))
    return next((code for code in codes if type(code) is int), None)


def trouble_of(error: BaseException) -> Trouble:
    status = _status(error)
    if status in (401, 402, 403, 404):
        return "denied"
    if status in (408, 409, 429) or (status or 0) >= 500 or _BUSY.search(type(error).__name__):
        return "busy"
    return "too long" if status == 413 or _TOO_LONG.search(str(error)) else "other"


def kind_of(error: BaseException) -> str:
    """Without its message, which may repeat a key."""
    return type(error).__name__ + (f", status {status}" if (status := _status(error)) else "")


def _asked_wait(error: BaseException) -> float | None:
    for each in _causes(error):
        headers = getattr(getattr(each, "response", each), "headers", None) or {}
        if re.fullmatch(r"\d+(\.\d+)?", seconds := str(headers.get("retry-after", ""))):
            return float(seconds)
    return None


class Requests(Generic[Item]):
    def __init__(self, ask: Callable[[Item], Any], at_once: int) -> None:
        self._ask, self._at_once = ask, at_once
        self._not_before = 0.0
        self._stopped = threading.Event()

    def stop(self) -> None:
        """No more are sent. Those under way are still answered, since they are paid for."""
        self._stopped.set()

    def _attempt(self, item: Item) -> Any:
        for attempt in range(_ATTEMPTS):
            while (pause := self._not_before - time.monotonic()) > 0:
                if self._stopped.wait(pause):
                    raise InterruptedError
            try:
                return self._ask(item)
            except Exception as error:
                if trouble_of(error) != "busy" or attempt == _ATTEMPTS - 1:
                    raise
                asked = _asked_wait(error)
                pause = min(_LONGEST_WAIT, FIRST_WAIT * 2**attempt if asked is None else asked)
                self._not_before = max(self._not_before, time.monotonic() + pause)
        raise AssertionError

    def each(self, items: Iterable[Item]) -> Iterator[tuple[Item, Future[Any]]]:
        """As they are answered. Ctrl+C stops them, and is raised once those under way are in."""
        left, interrupted = iter(items), False
        running: dict[Future[Any], Item] = {}
        with ThreadPoolExecutor(self._at_once) as pool:
            try:
                while True:
                    for item in () if self._stopped.is_set() else islice(left, self._at_once - len(running)):
                        running[pool.submit(self._attempt, item)] = item
                    if not running:
                        break
                    try:
                        done, _ = wait(running, return_when=FIRST_COMPLETED)
                    except KeyboardInterrupt:
                        done, interrupted = set(), True
                        self.stop()
                    for future in done:
                        item = running.pop(future)
                        if not isinstance(future.exception(), InterruptedError):
                            yield item, future
            finally:
                self.stop()
        if interrupted:
            raise KeyboardInterrupt
