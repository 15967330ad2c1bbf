"""The hash that stands for a release's content."""

import hashlib
from collections.abc import Iterable


def content_hash(schema: str, guidelines: str, digests: Iterable[str]) -> str:
    running = hashlib.sha256(f"{schema}\n{guidelines}".encode())
    for each in digests:
        running.update(f"\n{each}".encode())
    return "sha256:" + running.hexdigest()
