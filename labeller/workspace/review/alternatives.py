"""Accepting another spelling of a gold value, and taking that back."""

from collections.abc import Sequence
from dataclasses import replace

from labeller.core.alternatives import Alternative, not_among
from labeller.core.errors import LabellerError
from labeller.core.field_types import same, show_value, type_of
from labeller.core.plain_text import one_line
from labeller.core.schema import Value
from labeller.quality.matching import gives, why_not
from labeller.workspace.base import Workspace
from labeller.workspace.purged_quotes import holds_passages
from labeller.workspace.review.deciding import Decision, cited_rule, kept_alternatives
from labeller.workspace.review.document_views import DocumentView


def confirmation(view: DocumentView, name: str) -> Decision:
    """Of the gold as it stands, to carry a change of its alternatives."""
    cell = view.cell(view.target(name))
    if cell.state != "gold":
        raise LabellerError(f"{view.id}, {name}: the cell is {cell.state}; give it a gold value first")
    return Decision(name, value=cell.value)


def with_alternatives(
    ws: Workspace,
    view: DocumentView,
    decision: Decision,
    accepted: Sequence[Value],
    withdrawn: Sequence[Value] = (),
    rule: str | None = None,
    reason: str | None = None,
) -> Decision:
    """The rule and the reason are those of the new alternatives."""
    target = view.target(decision.field)
    field, also = target.field, kept_alternatives(target.field, view.cell(target), decision.value)
    place = f"{view.id}, {field.name}"
    if view.blind:
        raise LabellerError("a blind pass takes one value for a cell; leave the alternative out")
    if type_of(field).has_keys:
        raise LabellerError(f"{place}: an alternative is for one key, such as {view.paths(field.name)[0]}")
    if type_of(field).scored_by_item or holds_passages(field):
        raise LabellerError(f"{place}: passages and checklists have no other spelling; correct the gold")
    for value in withdrawn:
        if not any(same(field, each.value, value) for each in also):
            raise LabellerError(f"{place}: {one_line(show_value(field, value), 60)} is not an alternative")
        also = tuple(each for each in also if not same(field, each.value, value))
    for value in accepted:
        if value is None or decision.value is None or field.abstain in (value, decision.value):
            raise LabellerError(f"{place}: a value and not stated cannot both be right; correct the gold")
        if why_not(field, decision.value, value) is None:
            raise LabellerError(f"{place}: {one_line(show_value(field, value), 60)} counts as right already")
        new = Alternative(value, ws.annotator, "", cited_rule(view, rule), (reason or "").strip() or None)
        runs = tuple(run for run, each in view.predictions(field.name).items() if gives(field, new, each))
        also += not_among([Alternative(value, new.annotator, "", new.rule, new.reason, runs)], also)
    return replace(decision, also=also)
