"""Bytes to text, for every kind of file that people save."""

from charset_normalizer import from_bytes

from labeller.core.errors import LabellerError


def decode(data: bytes, name: str) -> str:
    """Line ends are left as they are."""
    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if best is None:
        raise LabellerError(f"{name}: not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return str(best)
