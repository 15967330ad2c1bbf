"""Patterns in the gold, each put once as a question for the guidelines."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import cast

from msgspec.structs import replace

from labeller.core.differences import Difference as PartDifference
from labeller.core.field_types import type_of
from labeller.core.plain_text import counted, listed
from labeller.core.sums import merge_into
from labeller.quality.audit.cases import GoldCell, stated_parts
from labeller.quality.audit.findings import GuidelineQuestion, QuestionKind
from labeller.quality.audit.not_in_text import swapped_in_text
from labeller.quality.audit.survey import Key, Survey
from labeller.quality.patterns import Difference, Pattern, day_month_swapped, field_patterns

REPEATED = 2
_ASKED: dict[QuestionKind, str] = {
    "ratio": "In which unit, or for which period, is {field} labelled?",
    "day_month": "Is a date in digits read with the day first, or the month?",
    "confusion": "What tells these two choices of {field} apart?",
    "field": "Do the labels and the runs mean the same thing by {field}?",
    "no_rule": "Which rule would settle these cases of {field}?",
}


class Patterns:
    """Keeps only the differences that could form one."""

    def __init__(self) -> None:
        self._differences: dict[Key, dict[str, list[Difference]]] = defaultdict(partial(defaultdict, list))
        self._choices: set[Key] = set()
        self._swapped: dict[str, list[str]] = defaultdict(list)
        self._no_rule: dict[str, list[str]] = defaultdict(list)

    def merge(self, other: "Patterns") -> None:
        merge_into(vars(self), vars(other))

    def add(self, cell: GoldCell, survey: Survey) -> None:
        field, field_type, gold = cell.field, type_of(cell.field), cell.gold
        if swapped_in_text(cell, survey):
            self._swapped[field.name].append(cell.case.id)
        for run, _, value, agrees, differences in cell.answers:
            self._add_columns(cell, run, differences)
            if agrees or gold is None or value is None:
                continue
            # A weak run confuses choices whatever the guidelines say.
            chosen = field_type.is_categorical and survey.is_strong(run)
            if chosen or field_type.is_numeric or (field_type.is_date and value == day_month_swapped(gold)):
                self._differences[cell.key][run].append(Difference(cell.case.id, field.name, gold, value))
            if chosen:
                self._choices.add(cell.key)

    def _add_columns(self, cell: GoldCell, run: str, differences: Sequence[PartDifference]) -> None:
        """A pattern counts documents. A table counts where most of one column is off by the same ratio."""
        alike: dict[tuple[Key, str], list[PartDifference]] = defaultdict(list)
        for each in differences:
            if each.kind == "changed" and type_of(each.field).is_numeric and each.before and each.after:
                alike[cell.column(each.path), f"{each.after / each.before:.3g}"].append(each)
        if not alike:
            return
        sizes = Counter(cell.column(part.path) for part in stated_parts(cell.field, cell.gold))
        for (key, _), rows in alike.items():
            if len(rows) * 2 > sizes[key]:
                self._differences[key][run].append(
                    Difference(cell.case.id, key[1], rows[0].before, rows[0].after)
                )

    def add_no_rule(self, doc: str, field: str) -> None:
        self._no_rule[field].append(doc)

    def questions(self, survey: Survey) -> list[GuidelineQuestion]:
        """Largest first."""
        found = [
            question for key in self._differences for question in self._between_runs_and_gold(key, survey)
        ]
        for field, docs in self._swapped.items():
            by_runs = next((each for each in found if (each.kind, each.field) == ("day_month", field)), None)
            docs = sorted({*docs, *(by_runs.docs if by_runs else ())})
            if len(docs) >= REPEATED:
                found = [each for each in found if each is not by_runs]
                runs = by_runs.runs if by_runs else ()
                witnesses = listed(["the text", *runs])
                words = f"day and month are swapped in {counted(len(docs), 'document')} ({witnesses})"
                found.append(_question("day_month", field, docs, words, runs))
        for key, docs in survey.failed.items():
            explained = {doc for each in found if each.field == key[1] for doc in each.docs}
            if survey.failed_by_all(key) and not explained.issuperset(docs):
                runs = tuple(sorted(survey.answering[key]))
                words = (
                    f"no run matches the gold in {len(docs):,} of the "
                    f"{counted(survey.contested[key], 'document')} where either has a value"
                )
                found.append(_question("field", key[1], docs, words, runs))
        for field, docs in self._no_rule.items():
            if len(docs) >= REPEATED:
                words = f"“no rule covers this” is cited in {counted(len(docs), 'document')}"
                found.append(_question("no_rule", field, docs, words))
        return sorted(found, key=lambda each: (-len(each.docs), each.field, each.kind))

    def _between_runs_and_gold(self, key: Key, survey: Survey) -> Iterator[GuidelineQuestion]:
        """What several runs show is one pattern."""
        alike: list[tuple[str, float | frozenset[str] | None, GuidelineQuestion]] = []
        for run in sorted(self._differences[key], key=survey.overall, reverse=True):
            choices = [key[1]] if key in self._choices else []
            for pattern in field_patterns(key[1], self._differences[key][run], choices):
                if pattern.kind == "ratio" and _by_chance(
                    pattern, self._differences[key][run], survey.is_strong(run)
                ):
                    continue
                kind = cast(QuestionKind, pattern.kind)
                docs = [doc for doc, _ in pattern.cells]
                for index, (words, mark, first) in enumerate(alike):
                    if first.kind == kind and pattern.has_mark(mark):
                        joined = tuple(sorted({*first.docs, *docs}))
                        alike[index] = words, mark, replace(first, docs=joined, runs=(*first.runs, run))
                        break
                else:
                    alike.append((pattern.gist, pattern.mark, _question(kind, key[1], docs, "", (run,))))
        for gist, _, each in alike:
            yield replace(
                each, words=f"{gist} in {counted(len(each.docs), 'document')} ({listed([*each.runs])})"
            )


def _by_chance(ratio: Pattern, differences: list[Difference], strong: bool) -> bool:
    """A weak run's scattered errors often lie close together, and two common values make a ratio too."""
    docs = {doc for doc, _ in ratio.cells}
    one_pair = len({each.gold for each in differences if each.doc in docs}) == 1
    return (ratio.loose and not strong) or (one_pair and len(docs) * 2 < len(differences))


def _question(
    kind: QuestionKind, field: str, docs: list[str], words: str, runs: tuple[str, ...] = ()
) -> GuidelineQuestion:
    return GuidelineQuestion(kind, field, tuple(sorted(docs)), words, _ASKED[kind].format(field=field), runs)
