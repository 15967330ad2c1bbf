"""What the examples of one field add up to."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from math import exp, log, sqrt
from statistics import median

from labeller.core.learning.examples import Example, Examples, Item, Occurrence
from labeller.core.learning.features import described
from labeller.core.scanning.once import once
from labeller.core.schema import Field

_RARE = 0.01
"""Added to every share, so that a word which the other sentences lack is not infinitely telling."""
_DESCRIPTION = 1.0
"""The field's name, terms and description count as this many examples."""
_LENGTH = 0.3
_ROUNDS = 3
_STEP = 0.1
_FEWEST_TO_DOUBT = 3


class Learned:
    """Free to construct, and safe to share between threads. It holds nothing of the text to be ranked."""

    def __init__(self, field: Field, documents: Sequence[Examples] = (), column: str = "") -> None:
        self.field, self._documents, self._column = field, documents, column
        self.examples: list[Example] = [each[column] for each in documents if column in each]

    def of_part(self, field: Field, column: str) -> "Learned":
        return Learned(field, self._documents, f"{self._column}.{column}".strip("."))

    @once
    def _described(self) -> set[str]:
        field = self.field
        return described(field.name.replace("_", " "), field.description, *field.search)

    @once
    def _chosen(self) -> list[list[tuple[Item, Occurrence]]]:
        """Of each value's occurrences, the one that is most like those in the other documents."""
        own = [
            set(
                chain.from_iterable(chain(o.sentence, o.surroundings) for i in e.items for o in i.occurrences)
            )
            for e in self.examples
        ]
        counts = Counter(chain(*own, self._described))

        def likeness(occurrence: Occurrence) -> float:
            shared = ((counts[f] - 1) / len(own) for f in occurrence.sentence)
            total = sum(map(_weight, shared, occurrence.sentence.values()))
            return total / sqrt(len(occurrence.sentence))

        return [
            [
                (i, max(i.occurrences, key=likeness) if i.occurrences[1:] else i.occurrences[0])
                for i in e.items
            ]
            for e in self.examples
        ]

    @once
    def _occurrences(self) -> list[Occurrence]:
        return [occurrence for chosen in self._chosen for _, occurrence in chosen]

    @once
    def phrase_share(self) -> float:
        """How many of the values were a few words, and not a sentence."""
        return sum(bool(each.surroundings) for each in self._occurrences) / (len(self._occurrences) or 1)

    @once
    def leads(self) -> list[str]:
        return [lead for lead, _ in Counter(each.lead for each in self._occurrences).most_common(8)]

    @once
    def values(self) -> list[str]:
        seen = Counter(item.value for chosen in self._chosen for item, o in chosen if o.surroundings)
        return [value for value, _ in seen.most_common(30)]

    @property
    def can_doubt(self) -> bool:
        """Whether there is enough gold to question a "not stated"."""
        return len(self.examples) >= _FEWEST_TO_DOUBT

    # Sentences

    @once
    def shares(self) -> dict[str, tuple[float, float]]:
        """For each feature, the share of gold sentences that have it, and that of other sentences."""
        gold = dict.fromkeys(sorted(self._described), _DESCRIPTION)
        others: dict[str, float] = {}
        for chosen in self._chosen:
            for _, occurrence in chosen:
                weight = 1 / sqrt(len(chosen))
                for feature, share in occurrence.sentence.items():
                    gold[feature] = gold.get(feature, 0) + weight
                    others[feature] = others.get(feature, 0) + weight * share
        total = _DESCRIPTION + sum(sqrt(len(chosen)) for chosen in self._chosen)
        return {feature: (n / total, others.get(feature, 0) / n) for feature, n in gold.items()}

    def sentence_weights(self, frequency: Counter[str], sentences: int) -> dict[str, float]:
        """A feature counts as far as it is commoner in the gold than elsewhere, there and in this text."""
        here = 0.5 if self.examples else 1
        weights = {}
        for feature, (gold, others) in self.shares.items():
            if count := frequency.get(feature):
                weights[feature] = _weight(gold, (1 - here) * others + here * (count - 1) / sentences)
        return weights

    @once
    def usual_score(self) -> float:
        """What a gold sentence scores by the other documents alone, which a new one can be held against."""
        if len(self.examples) < 2:
            return 0
        own, scores = 1 / (len(self.examples) + _DESCRIPTION), []
        for chosen in self._chosen[:12]:
            features = chosen[0][1].sentence
            shares = map(self.shares.__getitem__, features)
            scores.append(per_length(sum(_weight(p - own, q) for p, q in shares), len(features)))
        return median(scores)

    @once
    def spells_its_values(self) -> bool:
        """Whether all evidence names its option, as "Ohio". A passage that names none then supports none."""
        found = chain.from_iterable(self._chosen)
        return bool(self.field.choices) and all(
            described(item.value) <= o.sentence.keys() for item, o in found
        )

    def likeness_by_value(self, features: set[str]) -> dict[str, float]:
        """How like a sentence is to the nearest that decided for each value."""
        likeness: dict[str, float] = {}
        for item, occurrence in chain.from_iterable(self._chosen):
            own = occurrence.sentence.keys()
            likeness[item.value] = max(likeness.get(item.value, 0), len(features & own) / len(features | own))
        return likeness

    # Values

    @once
    def _surrounding_weights(self) -> dict[str, float]:
        """A few rounds of softmax regression, of each gold value against what was passed over."""
        contests = [
            [occurrence.surroundings, *example.passed_over]
            for example, chosen in zip(self.examples, self._chosen, strict=True)
            for _, occurrence in chosen[:3]
            if occurrence.surroundings
        ]
        weights = dict.fromkeys(chain.from_iterable(chain.from_iterable(contests)), 0.0)
        for contest in contests:
            for feature in contest[0]:
                weights[feature] += 0.5 / len(contests)
        for _ in range(_ROUNDS):
            for contest in reversed(contests):
                scores = [sum(map(weights.__getitem__, features)) for features in contest]
                best = max(scores)
                odds = [exp(score - best) for score in scores]
                total = sum(odds)
                for index, features in enumerate(contest):
                    if abs(error := (index == 0) - odds[index] / total) > 0.02:
                        for feature in features:
                            weights[feature] += _STEP * error
        return weights

    def surroundings_score(self, features: Iterable[str]) -> float:
        return sum(filter(None, map(self._surrounding_weights.get, features)))


def _weight(gold: float, others: float) -> float:
    return gold * log(gold / (others + _RARE)) if gold > others + _RARE else 0


def per_length(total: float, features: int) -> float:
    return float(total / (features + 20) ** _LENGTH)
