"""One field's candidates and hits in one text, likeliest first."""

from collections import Counter
from collections.abc import Callable, Hashable
from math import exp, fsum, log
from typing import NamedTuple

from labeller.core.document import FrozenText, Span
from labeller.core.field_types import show_value, type_of
from labeller.core.field_types.base import ScoredCandidate
from labeller.core.learning.features import Sentences
from labeller.core.learning.sources import (
    LONGEST_PHRASE,
    phrases,
    takes_any_words,
    takes_sentences,
    typed_candidates,
    words_at,
)
from labeller.core.learning.weights import Learned, per_length
from labeller.core.scanning.once import once
from labeller.core.scanning.scans import Scans
from labeller.core.schema import Field, Value
from labeller.core.values.spelling import plain

_MOST_SENTENCES = 12
_MOST_WEIGHED = 200
_FEWEST_WORDS = 4
"""A heading says where to look, and states nothing."""
_OF_USUAL = 0.25
_OF_BEST_SENTENCE = 0.3
_OF_BEST_VALUE = 0.02
_OF_BEST_BY_TERMS = 0.08
"""What is plausible, as shares of a gold sentence's usual score and of the best score in this text."""
_ALWAYS_KEPT = 3
_OF_USUAL_TO_DOUBT = 0.8


class Found(NamedTuple):
    value: Value
    span: Span


class Ranking:
    def __init__(
        self,
        frozen: FrozenText,
        scans: Scans,
        sentences: Callable[[], Sentences],
        field: Field,
        learned: Learned,
    ) -> None:
        self._frozen, self._scans, self._read_sentences = frozen, scans, sentences
        self._field, self._learned = field, learned
        # Until there is gold, written terms say more than a description does.
        self._by_terms = not learned.examples and bool(field.search or not field.description)

    @once
    def _sentences(self) -> Sentences:
        return self._read_sentences()

    @once
    def _weights(self) -> dict[str, float]:
        return self._learned.sentence_weights(self._sentences.frequency, len(self._sentences.places))

    @once
    def _sentence_scores(self) -> list[float]:
        weights, known = self._weights, {feature for feature, weight in self._weights.items() if weight}
        return [
            per_length(fsum(map(weights.__getitem__, known & features)), len(features))
            for features in self._sentences.features
        ]

    @once
    def _likely(self) -> list[int]:
        """The plausible sentences."""
        if self._by_terms:
            return []
        scores, lengths = self._sentence_scores, self._sentences.lengths
        fewest = 1 if self._learned.phrase_share > 0.5 else _FEWEST_WORDS
        ranked = sorted((i for i, n in enumerate(lengths) if n >= fewest), key=lambda i: -scores[i])
        least = max(
            _OF_USUAL * self._learned.usual_score, _OF_BEST_SENTENCE * scores[ranked[0]] if ranked else 0
        )
        return [
            index for index in ranked[:_MOST_SENTENCES] if scores[index] > least and self._shares_words(index)
        ]

    def _shares_words(self, index: int) -> bool:
        """A place in the document, or "the" and "of", make no sentence likely."""
        return any(len(f) > 4 and self._weights.get(f) for f in self._sentences.features[index])

    @once
    def _typed(self) -> list[ScoredCandidate]:
        return list(typed_candidates(self._frozen, self._scans, self._field))

    @once
    def scored(self) -> list[ScoredCandidate]:
        """Every place of every candidate, plausible or not."""
        field, learned = self._field, self._learned
        if self._by_terms or not self._sentences.places:
            return self._typed
        is_verbatim = type_of(field).is_verbatim
        if not learned.examples:
            return self._whole_sentences() if is_verbatim else self._by_description(self._typed)
        if takes_sentences(field) and learned.phrase_share < 0.5:
            return self._whole_sentences()
        likely = [self._sentences.places[index] for index in self._likely[:6]]
        more = phrases(self._scans, field, likely, learned.leads, map(plain, learned.values))
        found = self._weighed([*(each for each in self._typed if each[2] - each[1] < LONGEST_PHRASE), *more])
        if takes_sentences(field) and learned.phrase_share < 1:
            best = max((each[0] for each in found), default=1) * (1 - learned.phrase_share)
            found += [(best * score, *rest) for score, *rest in self._whole_sentences()[:3]]  # type: ignore[misc]
        return found

    def _whole_sentences(self) -> list[ScoredCandidate]:
        places = ((self._closeness(index), *self._sentences.places[index]) for index in self._likely)
        return [(score, a, b, words_at(self._scans, self._field, a, b)) for score, a, b in places]

    @once
    def _best_sentence(self) -> float:
        return max(self._sentence_scores) or 1

    def _closeness(self, index: int) -> float:
        return self._sentence_scores[index] / self._best_sentence

    def _by_description(self, typed: list[ScoredCandidate]) -> list[ScoredCandidate]:
        likely = [self._sentences.places[index] for index in self._likely[:2]]
        return [
            (score * (1 + self._closeness(self._sentences.index(start))), start, end, value)
            for score, start, end, value in (*typed, *phrases(self._scans, self._field, likely, ()))
        ]

    def _weighed(self, found: list[ScoredCandidate]) -> list[ScoredCandidate]:
        """Terms count for less as examples gather, and written ones for more than the words of a name."""
        sentences, learned, count = self._sentences, self._learned, len(self._learned.examples)
        of_terms = (2 if self._field.search else 1) * (0.3 + 0.7 * 3 / (3 + count))
        of_sentence = 4 * count / (count + 1)
        rough = [
            (
                of_terms * log(score or 1e-6) + of_sentence * self._closeness(sentences.index(start)),
                start,
                end,
                value,
            )
            for score, start, end, value in found
        ]
        rough.sort(key=lambda each: -each[0])
        return [
            (exp(score + learned.surroundings_score(sentences.surroundings(start, end))), start, end, value)
            for score, start, end, value in rough[:_MOST_WEIGHED]
        ]

    @once
    def candidates(self) -> list[Found]:
        """Distinct and plausible values of the field's type, or of its items' type."""
        field_type = type_of(self._field)
        best: dict[Hashable, ScoredCandidate] = {}
        counts: Counter[Hashable] = Counter()
        for found in self.scored:
            key = field_type.candidate_key(self._field, found[3])
            counts[key] += 1
            if key not in best or found[0] > best[key][0]:
                best[key] = found
        scores = {key: found[0] * (1 + log(min(counts[key], 8)) / 8) for key, found in best.items()}
        share = _OF_BEST_VALUE if self._learned.examples else _OF_BEST_BY_TERMS
        # A list has many right answers, and dates and amounts are few and at least of the right kind.
        if not takes_any_words(self._field) or field_type.has_items:
            share /= 8
        least = share * max(scores.values(), default=0)
        kept = 0 if takes_any_words(self._field) else _ALWAYS_KEPT
        by_score = enumerate(sorted(best, key=lambda key: -scores[key]))
        ranked = [key for rank, key in by_score if rank < kept or scores[key] >= least]
        return [Found(best[key][3], self._frozen.span(*best[key][1:3])) for key in ranked[:50]]

    @once
    def deciding(self) -> Span | None:
        """For a choice or a boolean: the passage that reads most like earlier evidence."""
        if not (self._likely and self._learned.examples):
            return None
        return self._frozen.span(*self._sentences.places[self._likely[0]])

    @once
    def decided(self) -> list[Found]:
        """The options that the deciding passage may support. The annotator reads which one it does."""
        if (span := self.deciding) is None:
            return []
        field, field_type = self._field, type_of(self._field)
        options = field_type.values_inside(self._scans, field, span)
        if not (options or self._learned.spells_its_values):
            likeness = self._learned.likeness_by_value(self._sentences.features[self._likely[0]])
            options = sorted(field_type.options(field), key=lambda o: -likeness.get(show_value(field, o), 0))
        return [Found(option, span) for option in options]

    def every_place(self) -> list[ScoredCandidate]:
        """For a table, whose rows may stand anywhere: also the places that were not worth weighing."""
        weighed = {each[1:3] for each in self.scored}
        return [*self.scored, *((0, *each[1:]) for each in self._typed if each[1:3] not in weighed)]

    def overlooked(self) -> Found | None:
        """The first candidate, if its sentence scores about as a gold one does."""
        field, usual = self._field, self._learned.usual_score
        if not usual or max(self._sentence_scores, default=0) < _OF_USUAL_TO_DOUBT * usual:
            return None
        found = next(iter(self.decided if type_of(field).options(field) else self.candidates), None)
        score = self._sentence_scores[self._sentences.index(found.span.start)] if found else 0
        return found if score >= _OF_USUAL_TO_DOUBT * usual else None

    def hits(self, limit: int = 50) -> list[Span]:
        """Where to look before saying "not stated": the likeliest sentences, then the search terms."""
        terms = self._scans.nearness(self._field).ranked_hits()
        if self._by_terms or not self._sentences.places:
            return [self._frozen.span(*place) for place in terms[:limit]]
        sentences = self._sentences
        first = [sentences.index(found.span.start) for found in self.candidates[:3]]
        likely = dict.fromkeys([*first, *self._likely] if self._learned.examples else self._likely[:5])
        places = [sentences.weightiest(index, self._weights) for index in likely]
        places += [place for place in terms[:limit] if sentences.index(place[0]) not in likely]
        return [self._frozen.span(*place) for place in places[:limit]]
