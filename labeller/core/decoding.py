"""Bytes to text, for every kind of file that people save."""

from math import inf

from charset_normalizer import from_bytes

from labeller.core.errors import LabellerError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes, name: str) -> str:
    """Line ends are left as they are."""
    if not (fit := best_fit(data)):
        raise LabellerError(f"{name}: not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return fit[0]


def best_fit(data: bytes) -> tuple[str, str] | None:
    """The text, and the encoding that was taken."""
    # The first encoding that fits is right. Judged by its looks, "§ 1" in UTF-8 would come out as "Â§ 1".
    fits = from_bytes(
        data, cp_isolation=_ENCODINGS, steps=1, chunk_size=16, threshold=inf, preemptive_behaviour=False
    )
    best = min(fits, key=lambda fit: _ENCODINGS.index(fit.encoding), default=None)
    return None if best is None else (str(best), best.encoding)
