"""What a format's module offers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from labeller.core.release import Gold
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.json_records import JsonRecord


@dataclass(frozen=True)
class Format:
    name: str
    fits: Callable[[JsonRecord], bool] | None = None
    """Whether a file that starts with this record is in the format."""
    read: Callable[[Iterable[JsonRecord], EntryCollector], None] | None = None
    write: Callable[[Gold, Path], list[str]] | None = None
    """Writes the files of an export's `gold/` and returns warnings."""
    holds_alternatives: bool = False
