"""Replies, and what waits for each person."""

from collections.abc import Iterator
from dataclasses import dataclass

from labeller.core.errors import LabellerError, suggestion
from labeller.core.inbox import Message, messages, thread_of
from labeller.core.marks import Reply
from labeller.db import derived, log
from labeller.words.inbox import message_words, rule_change_words
from labeller.workspace import guideline_history
from labeller.workspace.base import Workspace, new_id
from labeller.workspace.counts import recount
from labeller.workspace.log_writes import append
from labeller.workspace.review.deciding import cited_rule
from labeller.workspace.review.document_views import FullView
from labeller.workspace.review.read_messages import read_cell, read_ids
from labeller.workspace.visibility import visible_states

_RULES_FROM = "inbox-from"
"""The number of guidelines versions that this copy had when it joined."""


@dataclass(frozen=True)
class InboxItem:
    id: str
    doc: str | None
    """None for a rule."""
    field: str | None
    kind: str
    by: str
    time: str
    text: str
    is_reply: bool = False


def reply(
    ws: Workspace, view: FullView, name: str, text: str, to: str | None = None, rule: str | None = None
) -> Reply:
    """With no `to`, it goes back to whoever else spoke last. It decides nothing."""
    target = view.target(name)
    path, cell = target.field.name, view.cell(target)
    thread = thread_of(view.info.replies, view.declared, path)
    if not text.strip():
        raise LabellerError(f"{view.id}, {path}: the reply is empty; write something")
    if to is not None and not (to := to.strip()).isprintable():
        raise LabellerError("--to needs a printable name, the one that they pass to --as")
    flaggers = [flag.annotator for flag in cell.flags if flag.by_person_here]
    askers = list(dict.fromkeys([*(name for each in thread for name in each.askers), *flaggers]))
    others = [name for name in (*askers, *(each.annotator for each in thread)) if name != ws.annotator]
    if not (to or others or cell.flags or thread):
        raise LabellerError(f"{view.id}, {path}: there is no flag to answer; flag it, or name someone to ask")
    people = log.people(ws.db)
    if to and to not in people:
        ws.notices.append(f"Nobody called {to} has worked here yet; {suggestion(to, sorted(people))}")
    value = {
        "field": path,
        "text": text.strip(),
        "to": to or (others[-1] if others else None),
        "askers": askers or [ws.annotator],
        "rule": cited_rule(view, rule),
    }
    with ws.db.writing():
        append(ws, [ws.mark(view.info, f"reply:{(reply_id := new_id())}", value)])
        recount(ws, [view.id])
        read_cell(ws, view, path)
    return next(each for each in log.infos(ws.db, [view.id])[view.id].replies if each.id == reply_id)


def note_joining(ws: Workspace) -> None:
    ws.db.set_local(_RULES_FROM, len(ws.versions["guidelines"]))


def inbox(ws: Workspace) -> list[InboxItem]:
    """Rules first, and then oldest first."""
    read = read_ids(ws)
    docs = sorted(
        {doc for doc, id in derived.queued_cells(ws.db, f"inbox:{ws.annotator}", -1) if id not in read}
    )
    found = {}
    for state in visible_states(ws, docs, "Reading the inbox", predictions=False):
        own = (
            messages(state.doc_type, state.events, state.info.replies, ws.unit_history)
            if state.doc_type
            else ()
        )
        for each in own:
            if each.to == ws.annotator and each.id not in read:
                found[each.id, each.target.field.name] = _item(state.info.id, each)
    return [*_rule_items(ws, read), *sorted(found.values(), key=lambda item: item.time)]


def own_under_changed_rules(ws: Workspace) -> Iterator[tuple[str, str]]:
    docs = derived.queue_ids(ws.db, "rule-changed")
    for state in visible_states(ws, docs, "Reading the inbox", predictions=False):
        for name in derived.queued_fields(ws.db, "rule-changed", state.info.id):
            if any(
                each.annotator == ws.annotator and each.by_person_here for each in state.cells[name].labels
            ):
                yield state.info.id, name


def _item(doc: str, message: Message) -> InboxItem:
    source, path = message.source, message.target.field.name
    return InboxItem(
        message.id,
        doc,
        path,
        message.kind,
        source.annotator,
        source.time,
        message_words(message),
        isinstance(source, Reply),
    )


def _rule_items(ws: Workspace, read: set[str]) -> Iterator[InboxItem]:
    """Others' changes since this person began."""
    records = ws.versions["guidelines"]
    unread = [
        n for n, each in enumerate(records) if n and each.annotator != ws.annotator and each.id not in read
    ]
    if not unread:
        return
    first = log.first_decision_by(ws.db, ws.annotator)
    own = (
        n + 1
        for n, r in enumerate(records)
        if r.annotator == ws.annotator or (first and r.body.hash == first.guidelines)
    )
    known = min(next(own, len(records)), ws.db.local(_RULES_FROM) or len(records))
    for number in (n for n in unread if n >= known):
        version = guideline_history.version_at(ws, number)
        for change in version.changes:
            text = f"Guidelines {version.name}, {rule_change_words(change)}"
            yield InboxItem(records[number].id, None, None, "rule", version.annotator, version.time, text)
