"""Reading users' text files, and writing files so that a crash leaves the old one or the new."""

import os
import sys
from pathlib import Path

from labeller.core.errors import LabellerError

MAX_DEFINITION_BYTES = 5_000_000
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def read_text(path: Path) -> str:
    from labeller.core.decoding import decode

    if not path.is_file():
        raise LabellerError(f"{path}: no such file; check the path")
    if path.stat().st_size > MAX_DEFINITION_BYTES:
        raise LabellerError(
            f"{path}: larger than {MAX_DEFINITION_BYTES:,} bytes; check that it is the right file"
        )
    return decode(path.read_bytes(), str(path)).replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: Path, text: str) -> None:
    """Writers of one file must take turns. The next one takes over what a killed one left."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        with partial.open("xb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def replace_folder(new: Path, folder: Path, aside: Path) -> None:
    """The old folder ends up at `new` or at `aside`, for the caller to delete."""
    if not folder.exists():
        new.replace(folder)
    elif not _exchange(new, folder):
        folder.replace(aside)
        try:
            new.replace(folder)
        except BaseException:
            aside.replace(folder)
            raise


def _exchange(one: Path, other: Path) -> bool:
    """In one step, where the system can. Between two renames, a kill would leave no folder at all."""
    import ctypes

    rename = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    return rename is not None and not rename(_AT_FDCWD, bytes(one), _AT_FDCWD, bytes(other), _RENAME_EXCHANGE)
