"""From a queue's name to its queue. Some are stored, and the others are worked out when asked for."""

from collections.abc import Callable

from labeller.core.errors import LabellerError, suggestion
from labeller.core.parts import key_field, target_named, targets_of, within
from labeller.db import derived
from labeller.workspace.base import Workspace
from labeller.workspace.review.queues import QUEUES, ListedQueue, Queue, QueueItem, StoredQueue

LISTED = {
    "inbox": "answers, and labels of mine that were changed or whose rule was",
    "sample": "the cells that `labeller sample` drew, and that have no gold yet",
    "reconcile": "disputes and blind disagreements",
    "audit": "gold that may be wrong, likeliest first",
    "spot-check": "the random sample that `labeller spot-check` drew",
}


def _reconcile(ws: Workspace) -> list[QueueItem]:
    from labeller.workspace.review.reconciling import reconcile_items

    return reconcile_items(ws)


def _audit(ws: Workspace) -> list[QueueItem]:
    from labeller.workspace.auditing import audit

    return [
        QueueItem(each.doc, each.field, tuple(each.reasons), other=tuple(each.spans))
        for each in audit(ws).targets
    ]


def _spot_check(ws: Workspace) -> list[QueueItem]:
    from labeller.workspace.releases.spot_checks import result_of, spot_checks

    checks = spot_checks(ws)
    if not checks:
        raise LabellerError("there is no spot check yet; draw one with `labeller spot-check`")
    for check in reversed(checks):
        if waiting := (outcome := result_of(ws, check)).unchecked:
            why = f"Spot check of {outcome.version}: read the text, then confirm or correct"
            return [QueueItem(doc, field, (why,), sample=check.id) for doc, field in waiting]
    return []


def _sample(ws: Workspace) -> list[QueueItem]:
    """Someone who has a share of it is spared the others' documents."""
    from labeller.workspace.scores.samples import sample_of, unfinished_cells

    left = list(unfinished_cells(ws, sample_of(ws)))
    own = [each for each in left if ws.annotator in each[2]]
    return [QueueItem(doc, name) for doc, names, _ in own or left for name in names]


def _inbox(ws: Workspace) -> list[QueueItem]:
    from labeller.workspace.review.inbox import inbox, own_under_changed_rules

    items = inbox(ws)
    reasons: dict[tuple[str, str], list[str]] = {}
    for item in items:
        if item.doc and item.field:
            own = reasons.setdefault((item.doc, item.field), [])
            if not item.is_reply:  # That is shown with its thread.
                own.append(f"{item.by}: {item.text}")
    for cell in own_under_changed_rules(ws) if any(item.doc is None for item in items) else ():
        reasons.setdefault(cell, [])
    return [QueueItem(doc, field, tuple(each)) for (doc, field), each in reasons.items()]


_ITEMS: dict[str, Callable[[Workspace], list[QueueItem]]] = {
    "inbox": _inbox,
    "sample": _sample,
    "reconcile": _reconcile,
    "audit": _audit,
    "spot-check": _spot_check,
}


def queue_named(ws: Workspace, name: str | None, field: str | None = None, run: str | None = None) -> Queue:
    """With no name: the annotator's own assignments while any are left, and then the open cells."""
    if field is not None:
        field = _path_today(ws, field)
    if name is None:
        name = "mine" if derived.queue_size(ws.db, f"mine:{ws.annotator}", field) else "open"
    name = name.lower().replace("_", "-").replace(" ", "-")
    name = {"runs-disagree": "disagree"}.get(name, name)
    if name in _ITEMS:
        return ListedQueue(
            name,
            [
                item
                for item in _ITEMS[name](ws)
                if within(item.field, field or "") is not None or within(field or "", item.field)
            ],
        )
    if name not in (*QUEUES, "mine"):
        raise LabellerError(f"there is no queue {name!r}; {suggestion(name, [*QUEUES, 'mine', *LISTED])}")
    return StoredQueue(ws, name, field, run)


def _path_today(ws: Workspace, path: str) -> str:
    for doc_type in ws.schema.types.values():
        if (target := target_named(doc_type, path)) and key_field(target.cell, target.key_path):
            return target.field.name
    known = [name for doc_type in ws.schema.types.values() for name in targets_of(doc_type)]
    raise LabellerError(f"there is no field {path!r}; {suggestion(path, known)}")
