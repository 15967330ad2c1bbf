"""Reading users' text files, and writing files so that a crash leaves the old one or the new."""

import os
from pathlib import Path

from labeller.core.errors import LabellerError

MAX_DEFINITION_BYTES = 5_000_000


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
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
