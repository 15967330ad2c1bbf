"""Whether a change of the gold follows a run."""

from collections.abc import Mapping

from labeller.core.changes import Change
from labeller.core.differences import Difference, differing_parts
from labeller.core.field_types import type_of
from labeller.core.parts import OMITTED, enclosing
from labeller.core.predictions import Prediction
from labeller.core.schema import Field, Value


def equals_prediction(change: Change, answers: Mapping[str, Prediction]) -> bool:
    """Whether every part that changed is now as the run has it, whatever the run says of the others.

    As typed values, whatever the rules: a near match is no sign that the value came from the run.
    """
    field, label, prediction = change.after.field, change.after.label, answers.get(change.cell)
    if field is None or label is None or prediction is None:
        return False
    own = prediction.keys.get(".".join(change.key_path), prediction)
    if not own.usable:
        return False
    given = None if change.key_path and own is prediction else own.value
    if type_of(field).scored_by_item and isinstance(given, dict):
        given = dict.fromkeys(field.items, False) | given
    unlike = _unlike(field, label.value, given)
    if not (changed := change.differences()) or not unlike or change.before.label is None:
        return not unlike
    paths = {each.before_path for each in unlike if each.before_path is not None and each.kind != "reordered"}
    around = {outer for path in paths for outer in (*enclosing(path), "")}
    dropped = {e.before_path for e in _unlike(field, change.before.label.value, given) if e.kind == "removed"}

    def follows(part: Difference) -> bool:
        if part.kind == "reordered":
            return all(each.kind != "reordered" for each in unlike)
        if part.after_path is None:
            return part.before_path in dropped
        return part.after_path not in around and paths.isdisjoint((*enclosing(part.after_path), ""))

    return all(map(follows, changed))


def _unlike(field: Field, gold: Value, given: Value) -> list[Difference]:
    """Only the labelled parts count, and what a run omits is not stated."""
    return [
        each
        for each in differing_parts(field, gold, given)
        if each.before is not OMITTED and not (each.before is None and each.after is OMITTED)
    ]
