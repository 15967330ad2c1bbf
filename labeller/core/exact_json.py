"""JSON in which decimals stay exact, and the hashes that are made from it."""

import hashlib
from decimal import Decimal
from typing import Any

import msgspec

_encoder = msgspec.json.Encoder(decimal_format="number")
_sorted_encoder = msgspec.json.Encoder(decimal_format="number", order="sorted")
_decoder = msgspec.json.Decoder(float_hook=Decimal)


def dumps(value: Any, *, sort_keys: bool = False) -> str:
    """One compact line, with text left as UTF-8."""
    return (_sorted_encoder if sort_keys else _encoder).encode(value).decode()


def pretty(value: Any) -> str:
    return msgspec.json.format(dumps(value), indent=2)


def loads(text: str | bytes) -> Any:
    return _decoder.decode(text)


def decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    """A decoder for one of our own types."""
    return msgspec.json.Decoder(kind, float_hook=Decimal)


def digest(content: str | bytes) -> str:
    data = content.encode() if isinstance(content, str) else content
    return "sha256:" + hashlib.sha256(data).hexdigest()
