"""The gold rule, against a plain restatement of its six steps."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeller.core.events import Event
from labeller.core.gold import cell_state
from labeller.core.schema import Field
from labeller.core.unit_history import UnitHistory

RENT = Field(name="rent", type="money", revision=2)
NO_HISTORY = UnitHistory(list)


def event(name, value=None, *, kind="label", origin="human", time="t", revision=2, **more):
    return Event(
        name,
        "doc",
        "rent",
        kind,
        "ann",
        origin,
        time,
        value=value,
        revision=revision,
        shape=RENT.shape,
        **more,
    )


def flag(name, **more):
    return event(name, kind="flag", **more)


def undo(target):
    return event(f"undo {target}", kind="undo", undoes=target)


def six_steps(events):
    undone = [e.undoes for e in events if e.kind == "undo"]
    left = [e for e in events if e.kind != "undo" and not e.blind and e.id not in undone]

    def reaches(later, earlier):
        return any(e is earlier or reaches(e, earlier) for e in events if e.id in later.supersedes)

    left = [e for e in left if not any(other.kind == "label" and reaches(other, e) for other in left)]
    if any(e.kind == "flag" for e in left):
        return "flagged", None
    if any(e.origin != "model" for e in left):
        left = [e for e in left if e.origin != "model"]
    values = {e.value for e in left if e.revision >= RENT.revision}
    if left and not values:
        return "stale", None
    if len(values) == 1:
        return "gold", values.pop()
    return "disputed" if values else "unlabelled", None


@st.composite
def histories(draw):
    """Clocks are drawn at random, since machines disagree about the time."""
    events = []
    for number in range(draw(st.integers(0, 9))):
        earlier = [e.id for e in events if e.kind != "undo"]
        kind = draw(st.sampled_from(["label"] * 5 + ["flag"] + ["undo"] * 2 * bool(earlier)))
        if kind == "undo":
            events.append(event(str(number), kind="undo", undoes=draw(st.sampled_from(earlier))))
            continue
        events.append(
            event(
                str(number),
                draw(st.sampled_from([None, 0, 5, Decimal("5.00")])),
                kind=kind,
                origin=draw(st.sampled_from(["human", "model", "unknown"])),
                time=draw(st.sampled_from("abc")),
                revision=draw(st.sampled_from([2, 2, 1])),
                blind=draw(st.sampled_from([None] * 5 + ["pass"])),
                supersedes=tuple(name for name in earlier if draw(st.booleans())),
            )
        )
    return events


@settings(max_examples=400)
@given(histories())
def test_the_state_is_that_of_the_six_steps(events):
    cell = cell_state(events, RENT, NO_HISTORY)
    assert (cell.state, cell.value) == six_steps(events)


@settings(max_examples=200)
@given(histories(), st.randoms(use_true_random=False))
def test_the_order_of_events_does_not_matter(events, random):
    assert cell_state(random.sample(events, len(events)), RENT, NO_HISTORY) == cell_state(
        events, RENT, NO_HISTORY
    )


@given(histories())
def test_a_label_over_all_that_stands_settles_the_cell_and_its_undo_restores_it(events):
    before = cell_state(events, RENT, NO_HISTORY)
    settled = [*events, event("new", 9, supersedes=tuple(e.id for e in before.standing))]
    assert cell_state(settled, RENT, NO_HISTORY).value == 9
    assert cell_state([*settled, undo("new")], RENT, NO_HISTORY) == before


A, B = event("a", 1), event("b", 2, supersedes=("a",))
EXAMPLES = {
    "no events": ([], "unlabelled", None),
    "not stated is gold": ([event("a")], "gold", None),
    "a correction": ([A, B], "gold", 2),
    "a correction from a slow clock": ([A, event("b", 2, supersedes=("a",), time="0")], "gold", 2),
    "a disagreement": ([A, event("b", 2)], "disputed", None),
    "zero against not stated": ([event("a", 0), event("b")], "disputed", None),
    "one amount in two spellings": ([A, event("b", Decimal("1.00"))], "gold", 1),
    "adjudication": ([A, event("b", 2), event("c", 3, supersedes=("a", "b"))], "gold", 3),
    "an undone correction": ([A, B, undo("b")], "gold", 1),
    "an undone link": ([A, B, event("c", 3, supersedes=("b",)), undo("b")], "gold", 3),
    "a flag": ([A, flag("f", supersedes=("a",))], "flagged", None),
    "an undone flag": ([A, flag("f", supersedes=("a",)), undo("f")], "gold", 1),
    "a cleared flag": ([flag("f"), event("b", 2, supersedes=("f",))], "gold", 2),
    "a flag that the labeller never saw": ([A, flag("f"), B], "flagged", None),
    "a model alone": ([event("m", 7, origin="model")], "gold", 7),
    "a model yields": ([event("m", 7, origin="model"), event("a", 1, origin="unknown")], "gold", 1),
    "an older revision": ([event("a", 1, revision=1)], "stale", None),
    "a model does not rescue it": ([event("a", 1, revision=1), event("m", 7, origin="model")], "stale", None),
    "a blind label": ([A, event("b", 2, supersedes=("a",), blind="pass")], "gold", 1),
    "a label on replaced text": ([event("a", 1, text="old")], "stale", None),
}


@pytest.mark.parametrize(("events", "state", "value"), EXAMPLES.values(), ids=EXAMPLES)
def test_example(events, state, value):
    cell = cell_state(events, RENT, NO_HISTORY, text="today")
    assert (cell.state, cell.value) == (state, value)
