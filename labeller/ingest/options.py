"""What the person who adds a file may say about reading it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    """Of plain text and Markdown."""
    ocr: bool = True
    language: str | None = None
    """Of scanned pages."""


USUAL_OPTIONS = ReadOptions()
