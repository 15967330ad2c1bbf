"""Starting a blind pass: who qualifies, and the seeded draw."""

import random
import re
import secrets
from datetime import UTC, datetime, timedelta

from labeller.core.document_state import DocumentState
from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.core.gold import alive_events, as_of_today, by_field
from labeller.core.parts import OMITTED, joined, key_paths
from labeller.core.plain_text import counted
from labeller.core.records import BlindPass
from labeller.core.target_events import events_at
from labeller.db import derived
from labeller.words.cells import when
from labeller.workspace.base import Workspace, new_id, now
from labeller.workspace.blind_passes import open_pass
from labeller.workspace.counts import refresh_counts
from labeller.workspace.document_states import each_state
from labeller.workspace.log_writes import append
from labeller.workspace.training import trained_on
from labeller.workspace.visibility import blind_documents

DOCUMENTS, DELAY = 10, timedelta(hours=24)
PRACTICE = "practice"
"""Set in the demo, where a pass takes two documents and needs no wait."""

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_PART = re.compile(
    r"(\d{1,6}(?:\.\d+)?) ?"
    r"(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)(?![a-z])"
)

FirstLabelIds = dict[str, str]


def read_delay(text: str) -> timedelta:
    words = text.strip().lower()
    seconds = sum(float(number) * _SECONDS[unit[0]] for number, unit in _PART.findall(words))
    if (words != "0" and (not words or _PART.sub("", words).strip())) or seconds > 520 * _SECONDS["w"]:
        raise LabellerError(
            f"--after {text!r} is not a delay of up to ten years; write one such as 24h, 30m or 7d"
        )
    return timedelta(seconds=seconds)


def start_pass(
    ws: Workspace,
    size: int | None = None,
    after: timedelta | None = None,
    seed: int | None = None,
    *,
    second_opinion: bool = False,
) -> BlindPass:
    blind_documents(ws)  # Closes a pass that has no cell left.
    _refuse_second_pass(ws)
    refresh_counts(ws)
    qualifying = _qualifying(ws, second_opinion)
    if ws.db.local(PRACTICE):
        if not qualifying and not second_opinion:
            qualifying, second_opinion = _qualifying(ws, second_opinion=True), True
        size, after = size or max(1, min(2, len(qualifying))), after or timedelta()
    size, after = size or DOCUMENTS, timedelta() if second_opinion else DELAY if after is None else after
    ready = sorted(doc for doc, (_, touched) in qualifying.items() if touched + after <= datetime.now(UTC))
    if len(ready) < size:
        raise LabellerError(_too_few(ws, qualifying, len(ready), size, after, second_opinion))
    seed = secrets.randbelow(10**6) if seed is None else seed
    blind = BlindPass(
        id=new_id(),
        annotator=ws.annotator,
        time=now(),
        kind="second_opinion" if second_opinion else "self",
        seed=seed,
        after=round(after.total_seconds()),
        eligible=len(ready),
        schema=ws.current("schema").body.hash,
        guidelines=ws.guidelines.hash,
        baseline={doc: qualifying[doc][0] for doc in random.Random(seed).sample(ready, size)},
    )
    with ws.db.writing():
        _refuse_second_pass(ws)
        append(ws, [ws.record(blind, blind.id)])
    return blind


def _refuse_second_pass(ws: Workspace) -> None:
    if open_pass(ws):
        raise LabellerError(
            f"{ws.annotator} has a blind pass open; go on with `labeller review --blind`, "
            "or end it with `labeller blind finish`"
        )


def _qualifying(ws: Workspace, second_opinion: bool) -> dict[str, tuple[FirstLabelIds, datetime]]:
    """Each document with first labels to compare against, and when this annotator last worked on it."""
    found, seen = {}, trained_on(ws, ws.annotator) if second_opinion else set()
    docs = [doc for doc in derived.document_ids(ws.db, ["text"]) if doc not in seen]
    for state in each_state(ws, docs, "Sampling", predictions=False):
        own = [event for event in state.events if event.annotator == ws.annotator and event.by_person_here]
        if second_opinion and own:
            continue
        baseline = _gold_labels(state) if second_opinion else _own_labels(ws, state, own)
        if baseline:
            last = max((event.time for event in own), default="1970-01-01T00:00:00Z")
            found[state.info.id] = baseline, datetime.fromisoformat(last)
    return found


def _gold_labels(state: DocumentState) -> FirstLabelIds:
    return {
        joined(name, *key_path): label.id
        for name, cell in state.cells.items()
        for key_path, own in (cell.keys or {(): cell}).items()
        if (label := own.label)
    }


def _own_labels(ws: Workspace, state: DocumentState, own: list[Event]) -> FirstLabelIds:
    """The annotator's last word on each cell or key, even where someone else has overruled it since."""
    assert state.doc_type is not None
    grouped, baseline = by_field(alive_events(own), state.doc_type), {}
    for name, field in state.doc_type.active.items():
        events = grouped.get(name, [])
        for key_path in key_paths(field) if any(event.key_path for event in events) else [()]:
            last = max(events_at(events, field, key_path), key=lambda event: event.order, default=None)
            if last is None or last.kind != "label" or last.value is OMITTED:
                continue
            if as_of_today(last, field, ws.unit_history, state.info.text_hash):
                baseline[joined(name, *key_path)] = last.id
    return baseline


def _too_few(
    ws: Workspace,
    qualifying: dict[str, tuple[FirstLabelIds, datetime]],
    ready: int,
    size: int,
    after: timedelta,
    second_opinion: bool,
) -> str:
    lead = f"a blind pass needs {counted(size, 'document')}, and {ready} qualif{'ies' if ready == 1 else 'y'}"
    fewer = f"; or pass --docs {ready}" if ready else ""
    if second_opinion:
        return (
            f"{lead}: each needs text, gold by others or by import, and no decision or training of "
            f"yours{fewer}"
        )
    if not qualifying:
        return (
            f"{ws.annotator} has labelled no document here, so self-agreement does not apply; "
            "pass --second-opinion to relabel documents that others, a model or an import labelled"
        )
    times = sorted(touched + after for _, touched in qualifying.values())[:size]
    # The minute is rounded up, so that the time given is never too early.
    then = when((times[-1] + timedelta(seconds=59)).isoformat())
    if len(times) == size:
        return f"{lead}; enough will at {then}{fewer}"
    waiting = f", and {len(times)} will at {then}" if len(times) > ready else ""
    return f"{lead}{waiting}; label {size - len(times)} more, or pass --docs {len(times)}"
