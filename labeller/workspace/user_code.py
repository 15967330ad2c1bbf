"""Loading a class or a function that the user names, which runs their file."""

import importlib
import importlib.util
import re
import sys
from functools import cache, reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from labeller.core.errors import LabellerError, suggestion


def names_code(reference: str) -> bool:
    return bool(re.fullmatch(r".+:[^\W\d][\w.]*", reference)) and not Path(reference).exists()


def load(reference: str) -> Any:
    """`models.py:Lease`, or `package.module:Lease` from the current folder."""
    if not names_code(reference):
        raise LabellerError(
            f"{reference}: give a file or a module, a colon and a name, as in extract.py:main"
        )
    place, _, name = reference.rpartition(":")
    if place.endswith(".py") and not Path(place).is_file():
        raise LabellerError(f"{place}: no such file; check the path")
    try:
        module = _run(Path(place).resolve()) if place.endswith(".py") else _imported(place)
    except Exception as error:
        raise LabellerError(f"{place} could not be run: {type(error).__name__}: {error}") from None
    try:
        return reduce(getattr, name.split("."), module)
    except AttributeError:
        own = [
            key for key, each in vars(module).items() if getattr(each, "__module__", "") == module.__name__
        ]
        raise LabellerError(f"{place} has no {name!r}; {suggestion(name, own)}") from None


def _imported(name: str) -> ModuleType:
    sys.path.append(str(Path.cwd()))
    return importlib.import_module(name)


@cache
def _run(file: Path) -> ModuleType:
    """Its neighbours can be imported, and pydantic can find it again for a forward reference."""
    sys.path.append(str(file.parent))
    spec = importlib.util.spec_from_file_location(f"_user_{file.stem}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
