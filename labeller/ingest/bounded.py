"""Run a reader in a process of its own, with limits on its time and memory.

A PDF of 2 KB can ask pdfium to draw a billion things, and nothing can interrupt it from inside.
"""

import faulthandler
import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from labeller.core.errors import LabellerError
from labeller.ingest import limits

Result = TypeVar("Result")


def bounded(work: Callable[[], Result], name: str) -> Result:
    if sys.platform == "win32":
        return work()
    source, sink = os.pipe()
    child = os.fork()
    if not child:
        try:
            os.close(source)
            _restrict()
            with os.fdopen(sink, "wb") as pipe:
                pipe.write(pickle.dumps(_outcome(work)))
            os._exit(0)
        finally:
            os._exit(1)
    os.close(sink)
    try:
        with os.fdopen(source, "rb") as answer:
            pickled = answer.read()
    except BaseException:
        os.kill(child, signal.SIGKILL)
        raise
    finally:
        _, status = os.waitpid(child, 0)
    if status:
        raise LabellerError(
            f"{name}: needs more than {limits.PDF_SECONDS} seconds or {limits.PDF_MEMORY // limits.MB:,} MB "
            "to read; split it or save a simpler copy"
        )
    outcome: Result | Exception = pickle.loads(pickled)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _outcome(work: Callable[[], Result]) -> Result | Exception:
    try:
        return work()
    except MemoryError:
        raise
    except Exception as error:
        return error


def _restrict() -> None:
    import resource

    # Collecting the parent's objects would copy every page of memory that holds one.
    gc.freeze()
    # A worker of a pool ignores Ctrl+C, and Tesseract would inherit that.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # What a dying library prints is no use to the user.
    faulthandler.disable()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    ceilings = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: limits.PDF_SECONDS}
    if (usage := Path("/proc/self/statm")).exists():
        used = int(usage.read_text().split()[0]) * resource.getpagesize()
        ceilings[resource.RLIMIT_AS] = used + limits.PDF_MEMORY
    for kind, ceiling in ceilings.items():
        current, _ = resource.getrlimit(kind)
        if current == resource.RLIM_INFINITY or ceiling < current:
            resource.setrlimit(kind, (ceiling, ceiling))
