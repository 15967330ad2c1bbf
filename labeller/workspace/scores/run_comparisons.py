"""Comparing two runs against the current gold or a release."""

from labeller.core.errors import LabellerError, suggestion
from labeller.quality.score.match_rules import rules_named
from labeller.quality.score.run_comparison import RunComparison, compare
from labeller.workspace.base import Workspace
from labeller.workspace.scores.scoring import Cases, known_runs
from labeller.workspace.visibility import hidden_from, say_left_out


def compare_runs(
    ws: Workspace,
    first: str,
    second: str,
    release: str | None = None,
    rules: str = "native",
    field: str | None = None,
) -> RunComparison:
    if len(known_runs(ws, [first, second])) < 2:
        raise LabellerError(f"{first} is named twice; name two runs to compare")
    chosen, hidden = rules_named(rules), hidden_from(ws, unlabelled=True)
    say_left_out(ws, hidden.documents)
    cases = Cases(ws, release, hidden)
    schema = cases.schema
    fields = list(dict.fromkeys(name for doc_type in schema.types.values() for name in doc_type.active))
    if field is not None and field not in fields:
        raise LabellerError(f"there is no field {field!r}; {suggestion(field, fields)}")
    return compare(schema, cases, (first, second), chosen, field or "")
