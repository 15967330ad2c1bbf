"""Finding quotes, values and candidates in a document's frozen text."""

from labeller.core.finding.finder import Finder, Found
from labeller.core.finding.locating import can_locate
from labeller.core.scanning import phrases

__all__ = ["Finder", "Found", "can_locate", "phrases"]
