"""What is usual in this gold: how often each run matches it, and how often the text states it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

from labeller.core.field_types import type_of
from labeller.core.field_types.base import Part
from labeller.core.finding import can_locate
from labeller.core.sums import merge_into
from labeller.quality.audit.cases import (
    Answer,
    AuditedDocument,
    GoldCell,
    has_rows,
    matching_parts,
    stated_parts,
)

Key = tuple[str, str]
"""A document type and a field."""

PRIOR_CELLS = 10
"""A field's own record outweighs the general one once it has this many cells."""
STRONG = 0.5
"""Such a run is right more often than not."""
BEST_AT_HAND = 1 / 3
"""Bad gold makes every run look weak, so less is asked of the best one."""
PRESUMED, PRESUMED_CELLS = 0.75, 4
"""A run counts as useful until a few cells say otherwise."""
FAILING = 0.8
LEAST_CELLS = 3
USUALLY_LITERAL = 0.9
SUMMARISED = 0.3
"""Below this share of values in the text, a field holds summaries or sums, and absence says nothing."""


@dataclass(slots=True)
class Share:
    hits: float = 0
    total: int = 0

    def add(self, hit: float) -> None:
        """A list counts once however long it is, with the share of its parts that are hits."""
        self.hits += hit
        self.total += 1

    def __iadd__(self, other: "Share") -> "Share":
        return Share(self.hits + other.hits, self.total + other.total)

    def near(self, prior: float, cells: int = PRIOR_CELLS) -> float:
        return (self.hits + prior * cells) / (self.total + cells)


class Survey:
    """Add every document first, and ask afterwards: the answers are kept."""

    def __init__(self) -> None:
        self.values: dict[str, dict[Key, Share]] = defaultdict(partial(defaultdict, Share))
        """By run: its stated values that match the gold."""
        self.key_values: dict[str, dict[Key, Share]] = defaultdict(partial(defaultdict, Share))
        """The same for the keys of objects. In `values` an object counts once, whole."""
        self.silences: dict[str, Share] = defaultdict(Share)
        """By run: its "not stated" that match the gold."""
        self.stated: dict[Key, Share] = defaultdict(Share)
        self.chosen: dict[Key, Counter[str]] = defaultdict(Counter)
        self.literal: dict[Key, Share] = defaultdict(Share)
        """Gold values that the text states."""
        self.not_in_text: set[tuple[str, str]] = set()
        self.lacking: dict[tuple[str, str], list[Part]] = {}
        """Of the lists among those: the parts that the text does not state."""
        self.parts: dict[str, Counter[str]] = defaultdict(Counter)
        """By run: the `hits` among its `total` of stated parts."""
        self.answering: dict[Key, set[str]] = defaultdict(set)
        self.contested: dict[Key, int] = defaultdict(int)
        """Cells that some run answers, and in which the gold or a run has a value."""
        self.failed: dict[Key, list[str]] = defaultdict(list)
        """Their documents, where no run matches."""
        self.ratios: dict[Key, dict[str, Counter[float]]] = defaultdict(partial(defaultdict, Counter))
        """By run: what its differing numbers are as multiples of the gold."""
        self._keep_answers()

    def _keep_answers(self) -> None:
        self.usual_ratio = cache(self._usual_ratio)
        self.overall = cache(self._overall)
        self.strength = cache(self._strength)
        self.failed_by_all = cache(self._failed_by_all)

    def __getstate__(self) -> dict[str, Any]:
        """What was added, without the answers that are kept."""
        return {name: each for name, each in vars(self).items() if not callable(each) and name[0] != "_"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._keep_answers()

    def merge(self, other: "Survey") -> None:
        merge_into(vars(self), other.__getstate__())

    def add(self, case: AuditedDocument, cells: list[GoldCell]) -> None:
        self._add_objects(case, cells)
        for cell in cells:
            key, given, matched = cell.key, False, False
            is_key = cell.cell_name != cell.field.name
            self.stated[key].add(cell.gold is not None)
            if type_of(cell.field).has_choices and cell.gold is not None:
                self.chosen[key][cell.gold] += 1
            for answer in cell.answers:
                run, value, agrees = answer.run, answer.value, answer.agrees
                matched = matched or agrees
                self.answering[key].add(run)
                if value is None:
                    if not is_key:
                        self.silences[run].add(agrees)
                else:
                    hits, total = matching_parts(cell.field, answer)
                    self.parts[run].update(hits=hits, total=total)
                    (self.key_values if is_key else self.values)[run][key].add(
                        hits / total if total else agrees
                    )
                    matched = matched or hits * 2 > total
                    given = True
                    if not agrees and value and cell.gold and type_of(cell.field).is_numeric:
                        self.ratios[key][run][float(f"{value / cell.gold:.4g}")] += 1
            if given or (cell.answers and cell.gold is not None):
                self.contested[key] += 1
                if not matched:
                    self.failed[key].append(case.id)
            if cell.gold is not None and case.read_text and can_locate(cell.field):
                if has_rows(cell.field):
                    found = self._add_list(cell)
                else:
                    self.literal[key].add(found := _is_in_text(cell))
                if not found:
                    self.not_in_text.add((case.id, cell.field.name))

    def _add_objects(self, case: AuditedDocument, cells: list[GoldCell]) -> None:
        answers: dict[tuple[str, str], list[Answer]] = defaultdict(list)
        for cell in (cell for cell in cells if cell.cell_name != cell.field.name):
            for answer in cell.answers:
                answers[answer.run, cell.cell_name].append(answer)
        for (run, name), own in answers.items():
            is_stated = any(answer.value is not None for answer in own)
            share = self.values[run][case.doc_type.name, name] if is_stated else self.silences[run]
            share.add(all(answer.agrees for answer in own))

    def _add_list(self, cell: GoldCell) -> bool:
        """By column, since a table may copy its amounts and summarise its periods."""
        parts = [part for part in stated_parts(cell.field, cell.wording) if can_locate(part.field)]
        unproven = [] if _is_proven(cell) else parts
        lacking = [part for part in unproven if not cell.case.finder.states(part.field, part.value)]
        missed = Counter(cell.column(part.path) for part in lacking)
        for column, total in Counter(cell.column(part.path) for part in parts).items():
            self.literal[column].add(1 - missed[column] / total)
        if lacking:
            self.lacking[cell.case.id, cell.field.name] = lacking
        return not lacking

    def matching(self, run: str) -> Share:
        shares = self.values.get(run, {}).values()
        return Share(sum(share.hits for share in shares), sum(share.total for share in shares))

    def _usual_ratio(self, run: str, key: Key) -> tuple[float, int] | None:
        """With its count, if it recurs and makes up a third of the run's differences."""
        ratios = self.ratios[key][run]
        for ratio, times in ratios.most_common(1):
            if times >= 2 and times * 3 >= ratios.total() and ratio and abs(ratio - 1) > 0.05:
                return ratio, times
        return None

    def _mostly_failed(self, key: Key) -> bool:
        return len(self.failed.get(key, ())) >= max(LEAST_CELLS, FAILING * self.contested[key])

    def _overall(self, run: str) -> float:
        """A field that every run fails measures the gold as much as the run, and so is left out."""
        shares = [share for key, share in self.values.get(run, {}).items() if not self._mostly_failed(key)]
        shares = shares or [self.matching(run)]
        return Share(sum(each.hits for each in shares), sum(each.total for each in shares)).near(
            PRESUMED, PRESUMED_CELLS
        )

    def _failed_by_all(self, key: Key) -> bool:
        """Weak runs fail fields of their own accord, so it takes a strong one, or several."""
        if not self._mostly_failed(key):
            return False
        runs = self.answering[key]
        return len(runs) > 1 or any(map(self.is_strong, runs))

    def _strength(self, run: str, key: Key) -> float:
        """How likely one of the run's values in this field is to be right."""
        own = self.values.get(run, {}).get(key) or self.key_values.get(run, {}).get(key)
        if own is None or (self._mostly_failed(key) and self.is_strong(run)):
            return self.overall(run)
        return own.near(self.overall(run))

    def literalness(self, key: Key) -> float:
        return self.literal[key].near(USUALLY_LITERAL)

    def is_literal(self, key: Key) -> bool:
        return self.literalness(key) >= SUMMARISED

    @cached_property
    def _strong(self) -> set[str]:
        """Mostly right when they give a value, and giving one for most of the gold's."""
        least = min(STRONG, max([BEST_AT_HAND, *map(self.overall, self.values)]))
        missed = {run: share.total - share.hits for run, share in self.silences.items()}
        return {
            run
            for run in self.values
            if self.overall(run) >= least and self.matching(run).total >= missed.get(run, 0)
        }

    def is_strong(self, run: str, key: Key | None = None) -> bool:
        """In general or, with a key, in that field."""
        return run in self._strong or (key is not None and self.strength(run, key) >= STRONG)


def _is_in_text(cell: GoldCell) -> bool:
    return _is_proven(cell) or cell.case.finder.states(cell.field, cell.wording)


def _is_proven(cell: GoldCell) -> bool:
    """By anchors and quotes, which cost less than a scan of the text."""
    case, field = cell.case, cell.field
    alike = [answer.prediction for answer in cell.answers if answer.value == cell.gold]
    if any(prediction.anchor.status == "located" for prediction in alike):
        return True
    gold = cell.wording
    return case.quoted(field, gold, cell.label.evidence) or any(
        case.quoted(field, gold, prediction.evidence) for prediction in alike
    )
