"""What the runs say of a cell before it is labelled. Samples are drawn by it, and labelled cells judged."""

from collections.abc import Sequence

from labeller.core.field_types import type_of, value_key
from labeller.core.predictions import Prediction
from labeller.core.records import CellKind
from labeller.core.schema import Field, Value
from labeller.quality.matching import agree
from labeller.quality.score.judging import Answers


def given_value(field: Field, prediction: Prediction | None) -> Value:
    """None for every way of abstaining, as in a score."""
    if prediction is None or prediction.declined:
        return None
    value = prediction.raw if prediction.status == "invalid" else prediction.value
    return None if value == field.abstain else value


def runs_differ(
    field: Field, first: Prediction | None, second: Prediction | None, answers: tuple[Answers, Answers]
) -> bool:
    """Under the match rules. `answers` are the two runs' for the whole document, which hold the units."""
    one, other = given_value(field, first), given_value(field, second)
    if one is None or other is None:
        return one is not other
    if any(each and each.status == "invalid" for each in (first, second)):
        return bool(one != other)
    units = [given.value if (given := each.get(field.match.unit_field or "")) else None for each in answers]
    if one == other and units[0] == units[1]:
        return False
    if isinstance(one, dict) and isinstance(other, dict):
        # A key that a run leaves out is not stated, where agreement would take it for unlabelled.
        unsaid = dict.fromkeys([*one, *other], False if type_of(field).scored_by_item else None)
        one, other = unsaid | one, unsaid | other
    return not agree(field, one, other, (units[0], units[1]))


def any_differ(field: Field, runs: Sequence[Answers]) -> bool:
    return any(
        runs_differ(field, runs[0].get(field.name), other.get(field.name), (runs[0], other))
        for other in runs[1:]
    )


def is_doubtful(prediction: Prediction | None) -> bool:
    return bool(prediction and (prediction.unanchored or prediction.unsure))


def kind_of(field: Field, runs: Sequence[Answers]) -> CellKind:
    if any_differ(field, runs):
        return "differ"
    predictions = [each.get(field.name) for each in runs]
    stated = [each for each in predictions if each and each.status == "stated"]
    # Two answers that match each other can still fall on either side of a tolerance.
    if stated[1:] and len({value_key(field, each.value) for each in stated}) > 1:
        return "alike"
    if any(map(is_doubtful, predictions)):
        return "doubtful"
    return "given" if any(given_value(field, each) is not None for each in predictions) else "not_given"
