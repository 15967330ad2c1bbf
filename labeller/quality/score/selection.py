"""Whether the labelled cells are unlike the rest, so that a score on them is not one of the collection."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from labeller.core.plain_text import counted, listed
from labeller.core.release import GoldDocument
from labeller.core.schema import Schema
from labeller.core.sums import add_pairs
from labeller.quality.score.judging import Answers
from labeller.quality.score.strata import any_differ, given_value
from labeller.quality.statistics.distributions import beta_cdf
from labeller.quality.statistics.figures import rounded

SAMPLE_QUEUE = "sample"
_PICKING = ("disagree", "anchor-missing", "low-confidence", "runs differ", SAMPLE_QUEUE)
"""The queues that choose among unlabelled cells by what the runs say."""
_LEAST_PICKED = 0.1
_LEAST_UNLABELLED = 0.05
_LEAST_GAP = 0.03
_LEAST_FIELD_GAP = 0.15
_CHANCE = 0.001
_TRAITS = {
    "differ": "the runs disagree in",
    "unanchored": "a run's answer is invalid or not found in the text in",
    "unsure": "a run has low confidence in",
    "given": "a run gives a value in",
}
_ADVICE = "These figures hold for the labelled cells only; `labeller sample` measures the whole collection."


@dataclass
class _Trait:
    """Cells that have it, and cells in all, as sums over documents."""

    labelled_hits: int = 0
    labelled: int = 0
    hits: int = 0
    cells: int = 0
    hit_pairs: int = 0
    pairs: int = 0
    labelled_pairs: int = 0

    def add(self, labelled_hits: int, labelled: int, hits: int, cells: int) -> None:
        self.labelled_hits += labelled_hits
        self.labelled += labelled
        self.hits += hits
        self.cells += cells
        self.hit_pairs += hits * (hits - 1)
        self.pairs += cells * (cells - 1)
        self.labelled_pairs += labelled * (labelled - 1)

    @property
    def gap(self) -> float:
        return abs(self.labelled_hits / self.labelled - self.hits / self.cells) if self.labelled else 0

    def chance(self) -> float:
        """Of so large a gap among cells chosen blindly, allowing for a trait that runs through documents."""
        rate = self.hits / self.cells
        together = (self.hit_pairs / self.pairs - rate**2) / (rate * (1 - rate)) if self.pairs else 0
        inflation = 1 + max(0.0, min(1.0, together)) * self.labelled_pairs / self.labelled
        hits, misses = self.labelled_hits / inflation, (self.labelled - self.labelled_hits) / inflation
        if self.labelled_hits / self.labelled < rate:
            hits, misses, rate = misses, hits, 1 - rate
        return beta_cdf(rate, hits, misses + 1)

    def words(self) -> str:
        others = (self.hits - self.labelled_hits) / (self.cells - self.labelled)
        own = self.labelled_hits / self.labelled
        return f"{rounded(own, '.0%')} of the labelled cells and {rounded(others, '.0%')} of the others"


class LabelledCells:
    """Takes one document at a time, labelled or not, and keeps only counts."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._traits: dict[str, _Trait] = defaultdict(_Trait)
        self._fields: Counter[tuple[str, bool]] = Counter()
        self._queues: Counter[str | None] = Counter()

    def take(
        self, document: GoldDocument, runs: Mapping[str, Answers], queues: Mapping[str, str | None]
    ) -> None:
        """Only a cell that some run answers counts. `queues` are by field."""
        doc_type, answers = self._schema.types.get(document.type), list(runs.values())
        here: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
        for name, field in doc_type.active.items() if doc_type and answers else ():
            if not (predictions := [each[name] for each in answers if name in each]):
                continue
            is_labelled = name in document.labels
            self._fields[name, is_labelled] += 1
            self._queues[queues.get(name)] += is_labelled
            traits = {
                "unsure": any(each.unsure for each in predictions),
                "given": any(given_value(field, each) is not None for each in predictions),
            }
            if answers[1:]:
                traits["differ"] = any_differ(field, answers)
            if any(each.anchor.status != "none" for each in predictions):
                traits["unanchored"] = any(each.unanchored for each in predictions)
            for trait, has_it in traits.items():
                counts = here[trait]
                counts[0] += has_it and is_labelled
                counts[1] += is_labelled
                counts[2] += has_it
                counts[3] += 1
        for trait, counts in here.items():
            self._traits[trait].add(*counts)

    def sums(self) -> list[Any]:
        traits = {name: vars(trait) for name, trait in self._traits.items()}
        return [traits, list(self._fields.items()), list(self._queues.items())]

    def add(self, sums: list[Any]) -> None:
        traits, fields, queues = sums
        for name, more in traits.items():
            own = vars(self._traits[name])
            own.update({key: own[key] + count for key, count in more.items()})
        add_pairs(self._fields, fields)
        add_pairs(self._queues, queues)

    def warning(self) -> str | None:
        labelled, cells = self._queues.total(), self._fields.total()
        if not labelled or cells - labelled < _LEAST_UNLABELLED * cells:
            return None
        picked = Counter({queue: n for queue, n in self._queues.items() if queue in _PICKING and n})
        signs = [*self._unlike(labelled, cells)][:1]
        if picked.total() >= _LEAST_PICKED * labelled:
            names = listed([str(queue) for queue, _ in picked.most_common()], between=" or ")
            signs.append(f"{picked.total():,} of {counted(labelled, 'label')} came from the {names} queue")
        if picked[SAMPLE_QUEUE] == labelled:
            return (
                "The labelled cells are a sample with unequal chances, which these figures ignore; "
                "`labeller score --sample` allows for them."
            )
        return f"The labelled cells are unlike the rest: {', and '.join(signs)}. {_ADVICE}" if signs else None

    def _unlike(self, labelled: int, cells: int) -> Iterator[str]:
        for name, words in _TRAITS.items():
            if (trait := self._traits[name]).gap >= _LEAST_GAP and trait.chance() < _CHANCE:
                yield f"{words} {trait.words()}"
        fields = {
            name: _Trait(own, labelled, own + self._fields[name, False], cells)
            for name, _ in self._fields
            for own in [self._fields[name, True]]
        }
        name, trait = max(fields.items(), key=lambda item: item[1].gap)
        # Half the sum of the gaps is the share of the labels that would have to move to another field.
        is_far = sum(each.gap for each in fields.values()) / 2 >= _LEAST_FIELD_GAP
        if is_far and min(each.chance() for each in fields.values() if each.gap) < _CHANCE / len(fields):
            yield f"the field {name} makes up {trait.words()}"
