"""The differences between the gold and a prediction that cost the run something."""

from labeller.core.differences import Difference, differing_parts
from labeller.core.field_types import type_of
from labeller.core.parts import OMITTED
from labeller.core.release import GoldLabel
from labeller.core.schema import Field
from labeller.quality.score.judging import Judged
from labeller.quality.score.match_rules import Rules
from labeller.quality.score.part_judging import compared_values, failing_parts, has_parts


def failing_differences(field: Field, label: GoldLabel, cell: Judged, rules: Rules) -> list[Difference]:
    """From the gold to the prediction. Empty for a cell that is one part."""
    if not has_parts(field):
        return []
    if rules.passage_matches and type_of(field).is_verbatim:
        return [
            Difference(
                "removed" if outcome == "missed" else "added",
                pair.field, pair.left_path, pair.right_path, pair.left, pair.right, is_passage=True,
            )
            for outcome, pair in failing_parts(field, label, cell, rules)
        ]  # fmt: skip
    gold, given = compared_values(field, cell, rules)
    spans = cell.prediction.evidence if cell.prediction else ()
    # A key that the gold leaves out is unlabelled, and one that the run leaves out is not stated.
    found = (
        each._replace(after=None) if each.after is OMITTED else each
        for each in differing_parts(field, gold, given, "score", label.evidence, spans)
        if each.before is not OMITTED
    )
    return [each for each in found if each.before is not None or each.after is not None]
