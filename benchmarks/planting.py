"""Planting one error of every kind in a workspace's gold, through the same use case as a key press.

Cells are drawn at random from all that can take the error, whether or not a run would notice it.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from labeller.core.checks import broken_checks
from labeller.core.field_types import type_of
from labeller.core.finding import Finder, can_locate
from labeller.core.schema import Field, Value
from labeller.quality.matching import agree
from labeller.quality.patterns import day_month_swapped
from labeller.workspace.base import Workspace
from labeller.workspace.review.deciding import Decision, decide
from labeller.workspace.review.document_views import FullView, open_view

_WORDS = ("Marlowe", "Quill", "Tamarack", "Vesper")


@dataclass
class Target:
    view: FullView
    finder: Finder
    field: Field
    gold: Value

    def becomes(self, value: Value) -> Decision:
        return Decision(self.field.name, value=value, reason="planted")

    def differs(self, value: Value) -> bool:
        return not agree(self.field, self.gold, value)


def gap(target: Target, chance: random.Random) -> Decision | None:
    return target.becomes(None)


def typo(target: Target, chance: random.Random) -> Decision | None:
    field, gold = target.field, target.gold
    if type_of(field).is_numeric:
        value = gold + chance.randint(1, 9) * 10 ** max(0, len(str(int(gold))) - 2)
    elif field.type == "date" and len(gold) == 10:
        value = str(date.fromisoformat(gold) + timedelta(chance.choice((-1, 1)) * chance.randint(1, 25)))
    elif field.type in ("name", "text"):
        value = " ".join([*chance.sample(_WORDS, 2), *gold.split()[2:]])
    else:
        return None
    return target.becomes(value) if target.differs(value) else None


def other_passage(target: Target, chance: random.Random) -> Decision | None:
    """Such as the signatory for the party, or the deposit for the rent."""
    if not can_locate(target.field):
        return None
    values = [found.value for found in target.finder.candidates(target.field) if target.differs(found.value)]
    return target.becomes(chance.choice(values)) if values else None


def other_choice(target: Target, chance: random.Random) -> Decision | None:
    others = [choice for choice in target.field.choices if choice != target.gold]
    return target.becomes(chance.choice(others)) if others else None


def broken_check(target: Target, chance: random.Random) -> Decision | None:
    field, gold, view = target.field, target.gold, target.view
    years = chance.choice((1, 2, 5))
    value = None
    if field.type == "date":
        value = f"{int(gold[:4]) + years}{gold[4:].replace('02-29', '02-28')}"
    elif field.type == "integer":
        value = gold + 12 * years
    values = {name: cell.value for name, cell in view.cells.items() if cell.state == "gold"}
    before, after = (
        broken_checks(view.doc_type, values),
        broken_checks(view.doc_type, values | {field.name: value}),
    )
    return target.becomes(value) if len(after) > len(before) else None


def wrong_evidence(target: Target, chance: random.Random) -> Decision | None:
    frozen = target.finder.frozen
    start = frozen.text.find(" ", chance.randrange(len(frozen.text) - 200)) + 1
    span = frozen.span(start, start + 60)
    places = target.finder.locate(target.field, target.gold)
    if any(place.start < span.end and span.start < place.end for place in places):
        return None
    return Decision(target.field.name, value=target.gold, evidence=(span,))


def hasty_accept(target: Target, chance: random.Random) -> Decision | None:
    predictions = target.view.predictions(target.field.name)
    wrong = [run for run, each in predictions.items() if each.usable and target.differs(each.value)]
    if not wrong:
        return None
    shown = predictions[run := chance.choice(wrong)]
    return Decision(
        target.field.name,
        value=shown.value,
        evidence=shown.evidence,
        reason="planted",
        shown=shown,
        runs=(run,),
        spent=chance.randint(80, 450),
    )


def other_period(target: Target, chance: random.Random) -> Decision | None:
    return target.becomes(Decimal(target.gold) * 12) if target.field.type == "money" else None


def swapped_date(target: Target, chance: random.Random) -> Decision | None:
    swapped = day_month_swapped(target.gold) if target.field.type == "date" else None
    return target.becomes(swapped) if swapped else None


KINDS: tuple[Callable[[Target, random.Random], Decision | None], ...] = (
    swapped_date, other_period, broken_check, hasty_accept, other_choice, other_passage,
    typo, wrong_evidence, gap,
)  # fmt: skip


def targets_of(ws: Workspace, docs: list[str]) -> list[Target]:
    """They hold for any copy of the workspace, so the texts are scanned once for all seeds."""
    targets = []
    for doc in docs:
        view = open_view(ws, doc)
        assert view.frozen
        finder = Finder(view.frozen, ws.conventions)
        for name, cell in view.cells.items():
            if cell.value is not None:
                targets.append(Target(view, finder, view.doc_type.field(name), cell.value))
    return targets


def plant(ws: Workspace, targets: list[Target], seed: int) -> Iterator[tuple[str, str, str]]:
    """Each error's kind, document and field."""
    chance = random.Random(seed)
    free = chance.sample(targets, len(targets))
    for kind in KINDS:
        chance.shuffle(free)
        for index, target in enumerate(free):
            if decision := kind(target, chance):
                doc = free.pop(index).view.id
                if decision.shown:
                    # Only a cell without gold can take an accept.
                    decide(ws, open_view(ws, doc), Decision(decision.field, "flag"))
                decide(ws, open_view(ws, doc), decision)
                yield kind.__name__.replace("_", " "), doc, decision.field
                break
