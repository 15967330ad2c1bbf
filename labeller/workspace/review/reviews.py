"""All that the screen may ask of a workspace. `Review` alone gives no prediction and nobody's answers."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING

from labeller.core.errors import NotSaved
from labeller.core.events import Event
from labeller.core.guidelines import Rule
from labeller.core.plain_text import counted
from labeller.core.schema import Field
from labeller.db import derived
from labeller.words.keys import key_or
from labeller.workspace.base import Workspace
from labeller.workspace.counts import changed_rules, document_line, refresh_counts
from labeller.workspace.document_ids import find_document
from labeller.workspace.guideline_history import reads_otherwise, rule_as_cited
from labeller.workspace.learning import Learner
from labeller.workspace.review.deciding import Decision, decide, undo
from labeller.workspace.review.document_views import DocumentView, FullView, open_view
from labeller.workspace.review.drafts import Drafts
from labeller.workspace.review.family_views import with_family
from labeller.workspace.review.precedents import precedents
from labeller.workspace.review.queue_names import queue_named
from labeller.workspace.review.queues import QUEUES, Queue, StoredQueue, queue_size, stored_name
from labeller.workspace.review.read_messages import read_cell
from labeller.workspace.status import gold_share, status_of
from labeller.workspace.visibility import (
    blind_documents,
    confirm_showing,
    hidden_from,
    reveal,
    visible_states,
)

if TYPE_CHECKING:
    from labeller.workspace.training import Lesson


@dataclass(frozen=True)
class Position:
    doc: str
    field: str | None = None
    unsent: str | None = None
    """What had been typed here and not saved when the screen last went away."""


class Review:
    queue: Queue
    run: str | None = None
    blind: str | None = None

    def __init__(self, ws: Workspace) -> None:
        self.ws = ws
        self._writes_seen = ws.db.outside_writes()
        self.learner = Learner(ws)

    @property
    def drafts(self) -> Drafts:
        return Drafts(self.ws, self.blind)

    def view(self, doc: str, earlier: DocumentView | None = None) -> DocumentView:
        raise NotImplementedError

    def progress(self) -> tuple[int, int]:
        """Cells done, and cells in all."""
        raise NotImplementedError

    def next_steps(self) -> list[str]:
        """What to do once the queue is finished."""
        raise NotImplementedError

    def why_empty(self) -> str | None:
        return None

    def lesson(self, event: Event) -> "Lesson | None":
        """What a trainee is shown after this answer."""
        return None

    def waiting_words(self) -> str:
        """What is in the annotator's inbox."""
        return ""

    def arrived(self, view: DocumentView, name: str) -> None:
        """Told of each cell that comes into focus."""

    def warnings(self, view: DocumentView, name: str) -> list[str]:
        """What the annotator should know before deciding this cell."""
        return view.contradictions(name)

    def rule_as_cited(self, event: Event) -> Rule | None:
        """The rule that an event cites, if it has since been changed, renumbered or removed."""
        then = None if self.blind else rule_as_cited(self.ws, event)
        return then if then and reads_otherwise(self.ws, then) else None

    def start(self) -> Position:
        kept = self.left_off()
        return kept if kept and not self.hides(kept.doc) else self.first_position(self.queue)

    def confirm_start(self) -> None:
        """Before the screen takes over the terminal."""
        if self.hides(doc := self.start().doc):
            confirm_showing(self.ws, [doc])

    def first_position(self, queue: Queue) -> Position:
        docs = chain(queue.onward(None), queue.documents)
        return Position(next((doc for doc in docs if not self.hides(doc)), queue.documents[0]))

    def hides(self, doc: str | None = None) -> bool:
        """Whether showing this document, or any, would give away answers of the annotator's blind pass."""
        return False

    def save(self, view: DocumentView, decision: Decision) -> Event:
        item = self.queue.item(view.id, decision.field)
        decision = replace(decision, sample=item.sample if item else None, queue=self._led_by(view, decision))
        with self.ws.db.writing():
            event = decide(self.ws, view, decision)
            if event.kind == "label":
                self.drafts.close(event)
        self.queue.decided(event)
        return event

    def _led_by(self, view: DocumentView, decision: Decision) -> str | None:
        """None for a cell that the annotator went to by hand."""
        if not isinstance(view, FullView) or decision.field not in self.queue.waiting(view):
            return None
        return "sample" if self.queue.name == "mine" and view.info.assigned_fields else self.queue.name

    def undo(self) -> Event:
        with self.ws.db.writing():
            event = undo(self.ws, self.blind)
            self.drafts.reopen(event)
        self.queue.decided(event, undone=True)
        return event

    def left_off(self) -> Position | None:
        kept = self.preference(f"place:{self.blind or ''}")
        return Position(*kept) if isinstance(kept, list) and self.queue.index(kept[0]) is not None else None

    def remember(self, place: Position) -> None:
        self.prefer(f"place:{self.blind or ''}", [place.doc, place.field, place.unsent])

    def preference(self, key: str) -> object:
        return self.ws.db.local(f"{key}:{self.ws.annotator}")

    def prefer(self, key: str, value: object) -> None:
        # Not worth holding up the screen for, nor worth an error where nothing can be written.
        with suppress(NotSaved), self.ws.db.writing(patience=0.05):
            self.ws.db.set_local(f"{key}:{self.ws.annotator}", value)

    def others_wrote(self) -> bool:
        """Since the last call."""
        seen, self._writes_seen = self._writes_seen, self.ws.db.outside_writes()
        return seen != self._writes_seen

    def rest(self) -> None:
        self.ws.db.checkpoint()


class FullReview(Review):
    def __init__(
        self,
        ws: Workspace,
        doc: str | None = None,
        run: str | None = None,
        field: str | None = None,
        queue: str | None = None,
    ) -> None:
        super().__init__(ws)
        with suppress(NotSaved):
            refresh_counts(ws)
        if run is not None:
            ws.run(run)
        self.run = run
        self._doc = doc and find_document(ws, doc)
        self._asked = bool(queue or field)
        self.queue = self.queue_named(queue, field)

    def queue_named(self, queue_name: str | None, field: str | None = None) -> Queue:
        return queue_named(self.ws, queue_name, field, self.run)

    def view(self, doc: str, earlier: DocumentView | None = None) -> DocumentView:
        return with_family(self.ws, open_view(self.ws, doc, earlier), earlier)

    def start(self) -> Position:
        if self._doc:
            kept = self.left_off()
            return kept if kept and kept.doc == self._doc and not self._asked else Position(self._doc)
        return self.first_position(self.queue) if self._asked else super().start()

    def hides(self, doc: str | None = None) -> bool:
        blind = blind_documents(self.ws)
        return bool(blind) if doc is None else doc in blind

    def reveal(self, doc: str | None = None) -> None:
        reveal(self.ws, [doc] if doc else blind_documents(self.ws))

    def why_empty(self) -> str | None:
        if self._doc or self.queue.documents:
            return None
        documents = status_of(self.ws).documents
        if not documents:
            return "This workspace is empty. Add documents with `labeller add PATH...`."
        if self.queue.name != "open":
            return f"The {self.queue.name} queue is empty. `labeller status` shows what is waiting."
        if documents["untyped"]:
            return (
                f"{counted(documents['untyped'], 'document has', 'documents have')} no type yet. Import "
                "predictions for them, or run `labeller mark DOC... --type TYPE`."
            )
        return (
            "No document has text to review. Add the files with `labeller add PATH...`, "
            "or label without them: `labeller review --queue no-text`."
        )

    def waiting_words(self) -> str:
        ws = self.ws
        if len(ws.versions["guidelines"]) < 2 and not derived.queue_ids(ws.db, f"inbox:{ws.annotator}"):
            return ""
        from labeller.words.inbox import summary
        from labeller.workspace.review.inbox import inbox

        return summary(item.kind for item in inbox(ws))

    def arrived(self, view: DocumentView, name: str) -> None:
        if self.queue.name == "inbox" and isinstance(view, FullView):
            read_cell(self.ws, view, name)

    def choose_run(self, run: str) -> None:
        self.run = run
        if isinstance(self.queue, StoredQueue):
            self.queue = self.queue_named(self.queue.name, self.queue.field)

    def warnings(self, view: DocumentView, name: str) -> list[str]:
        item = self.queue.item(view.id, name)
        # A reason would give away the predictions or labels that such a view hides.
        is_partial = isinstance(view, FullView) and (view.unassisted or view.independent)
        lines = list(item.reasons) if item and not is_partial else []
        if changed := changed_rules(self.ws, view.doc_type.active[name], view.cells[name]):
            lines.append(f"Changed since this was labelled: rule {', '.join(changed)}")
        return lines + [
            words for words in super().warnings(view, name) if not any(words in line for line in lines)
        ]

    def changelog(self) -> str:
        from labeller.words.changelog import whole_changelog
        from labeller.workspace.releases.entries import shown_releases
        from labeller.workspace.releases.versions import find_release

        find_release(self.ws)
        return whole_changelog(reversed(shown_releases(self.ws, rescore=False)))

    def progress(self) -> tuple[int, int]:
        return gold_share(self.ws)

    def queue_sizes(self) -> dict[str, int]:
        sizes = {name: self.queue_size(name) for name in ("mine", *QUEUES)}
        return {name: size for name, size in sizes.items() if size or name != "mine"}

    def queue_size(self, name: str) -> int:
        return queue_size(self.ws, stored_name(self.ws, name, self.run))

    def next_steps(self) -> list[str]:
        sizes = self.queue_sizes()
        waiting = [
            f"{name} {size:,}"
            for name, size in sizes.items()
            if size and name not in (self.queue.name, "no-text")
        ]
        steps = [f"{key_or('Q', 'queues')} opens another queue: {', '.join(waiting)}."] if waiting else []
        if not any(sizes[state] for state in ("flagged", "disputed", "stale")):
            return [
                *steps,
                f"{key_or('R', 'release')} releases the gold. Then: labeller export --format F --out DIR",
            ]
        return [*steps, "Flagged, disputed and stale cells must be settled, or withheld, to release."]

    def documents(self, showing: str, words: list[str]) -> list[str]:
        found = derived.filtered_ids(self.ws.db, showing, words)
        if showing not in ("open", "done", "blocked") or not (
            hidden := hidden_from(self.ws, ask=False).labels
        ):
            return found
        shared = hidden - blind_documents(self.ws)
        unfinished = (
            shared.intersection(derived.filtered_ids(self.ws.db, "all", words)) if showing == "open" else ()
        )
        return sorted((set(found) - shared).union(unfinished))

    def listings(self, docs: list[str]) -> dict[str, derived.DocumentLine]:
        lines = {line.id: line for line in derived.listings(self.ws.db, docs)}
        mine = [doc for doc, line in lines.items() if f"@{self.ws.annotator}" in line.badges]
        seen = visible_states(self.ws, mine, "Listing documents", predictions=False)
        return lines | {state.info.id: document_line(state) for state in seen}

    def precedents(self, rule: str, besides: str) -> list[tuple[Field, Event]]:
        return precedents(self.ws, rule, besides)


SHOWINGS = derived.SHOWINGS
