"""What has been worked out about one text. Threads share it, so a cache is assigned only when complete."""

from labeller.core.scanning.addresses import addresses
from labeller.core.scanning.folding import Folded, Place
from labeller.core.scanning.lines import Lines
from labeller.core.scanning.mentions import Mentions
from labeller.core.scanning.names import names
from labeller.core.scanning.once import once
from labeller.core.scanning.terms import Nearness, find_term
from labeller.core.schema import Field
from labeller.core.values.conventions import Conventions
from labeller.core.values.spelling import even, lower


class Scans:
    def __init__(self, text: str, conventions: Conventions) -> None:
        self.text = text
        self._conventions = conventions
        self._term_hits: dict[str, list[Place]] = {}

    @once
    def even(self) -> str:
        return even(self.text)

    @once
    def plain(self) -> str:
        return lower(self.even)

    @once
    def folded(self) -> Folded:
        return Folded(self.even)

    @once
    def lines(self) -> Lines:
        return Lines(self.text)

    @once
    def mentions(self) -> Mentions:
        return Mentions(self.plain, self._conventions, self.text)

    @once
    def names(self) -> list[tuple[int, int, float]]:
        return list(names(self.even, self.plain))

    @once
    def addresses(self) -> list[Place]:
        return list(addresses(self.even))

    def nearness(self, field: Field) -> Nearness:
        for term in field.terms:
            if term not in self._term_hits:
                self._term_hits[term] = find_term(self.plain, self.folded, term)
        return Nearness(self.plain, [self._term_hits[term] for term in field.terms])
