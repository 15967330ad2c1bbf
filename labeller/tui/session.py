"""The state of the screen: the document, the cell in focus, and the stack of modes that takes the keys."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from labeller.core.document import Span
from labeller.core.errors import LabellerError, NotSaved
from labeller.core.events import Event
from labeller.core.families import joined_evidence
from labeller.core.finding import Finder
from labeller.core.guidelines import Rule
from labeller.core.plain_text import counted
from labeller.tui.bindings import key_for
from labeller.tui.focus import Focus
from labeller.tui.lines import Line
from labeller.tui.mode import Mode
from labeller.tui.search_hits import Hits
from labeller.tui.text_pane import TextPane
from labeller.tui.themes import THEMES
from labeller.workspace.error_messages import explained
from labeller.workspace.review.cell_views import SearchResults, cell_view_of, find
from labeller.workspace.review.deciding import Decision
from labeller.workspace.review.document_views import DocumentView
from labeller.workspace.review.queues import Queue
from labeller.workspace.review.reviews import FullReview, Position, Review

if TYPE_CHECKING:
    from labeller.tui.page.pane import PagePane
    from labeller.tui.page.view import PageView
    from labeller.workspace.training import Lesson

CellKey = tuple[str, tuple[str | None, ...], str]
"""A document, the editions of its family and a field."""


class CommonModes(NamedTuple):
    """The modes that are opened from anywhere. They are handed in, since every mode imports the session."""

    resting: Callable[["Session"], list[Mode]]
    """The stack on arriving at a cell."""
    confirm: Callable[["Session", str, Callable[[], None]], Mode]
    help: Callable[["Session"], Mode]
    look_up: Callable[["Session"], None]
    follow_reference: Callable[["Session"], None]
    lesson: Callable[["Session", "Lesson", Callable[[], None]], Mode]


class Session:
    view: DocumentView
    focus: Focus

    def __init__(self, review: Review, common_modes: CommonModes) -> None:
        self.review = review
        theme = review.preference("theme")
        self.theme = theme if isinstance(theme, str) and theme in THEMES else "dark"
        self.message: Line = []
        self.notice: list[str] = []
        """A title and lines that stand over the text until the next key, which still does its work."""
        self.finished = self.save_failed = self.just_marked = False
        self.decided: Counter[str] = Counter()
        self.reasons: list[str] = []
        self.unadded_rule: str | None = None
        self.outside: Callable[[], None] | None = None
        """What the app is to run with the terminal handed over."""
        self.last_scores: dict[tuple[str, str | None], float | None] = {}
        self.finder: Finder | None = None
        self.pane: TextPane | None = None
        self.pane_size = 60, 20
        self.pages: PagePane | None = None
        """None until it is first needed."""
        self.hits: Hits | None = None
        self.progress = 0, 0
        self.left = 0
        self._passed: set[tuple[str, str]] = set()
        self._drafts: dict[CellKey, tuple[Span, ...]] = {}
        self.kept_editors: dict[CellKey, Mode] = {}
        """Editors that were left with something typed in them."""
        self._remembered: Position | None = None
        self._following = True
        self._left_at: dict[str, int] = {}
        """Where each text of the family was last in view."""
        self.common_modes = common_modes
        self.modes: list[Mode] = []
        start = review.start()
        self._show(review.view(start.doc), start.field)
        if waiting := review.waiting_words():
            self.notice = ["Waiting for you", f"{waiting}.", f"{key_for('inbox')} walks it."]
        if start.unsent:
            self.say(f"Typed here last time, and not saved: {start.unsent}", "warn")

    # The router

    @property
    def mode(self) -> Mode:
        return self.modes[-1]

    def press(self, key: str) -> None:
        self.act(lambda: self.mode.press(key))

    def act(self, action: Callable[[], None]) -> None:
        """A refusal becomes the message, and leaves the mode, with all that was typed in it, as it was."""
        self.message, self.notice = [], []
        self.focus.touch()
        try:
            action()
        except Exception as error:
            if (words := explained(error)) is None:
                raise
            self.save_failed = isinstance(error, NotSaved) or not isinstance(error, LabellerError)
            self.message = [("✗ ", "bad"), (words, "bad" if self.save_failed else "warn")]

    def say(self, text: str, style: str = "dim") -> None:
        self.message = [(text, style)]

    def push(self, mode: Mode) -> None:
        self.modes.append(mode)

    def pop(self) -> None:
        del self.modes[max(1, len(self.modes) - 1) :]

    @property
    def full_review(self) -> FullReview:
        """The only way from the screen to predictions, notes and other labels."""
        if not isinstance(self.review, FullReview):
            raise LabellerError(
                f"Not in a {self.review.queue.name} pass, which shows only the text, the fields and "
                "the guidelines."
            )
        return self.review

    # Moving about

    @property
    def names(self) -> list[str]:
        return list(self.view.cells)

    @property
    def cell_key(self) -> CellKey:
        return self.view.id, self.view.editions, self.focus.name

    def visit(self, doc: str, name: str | None = None) -> None:
        self.revealing(doc, lambda: self._show(self.review.view(doc, self.view), name))

    def revealing(self, doc: str | None, show: Callable[[], None]) -> None:
        """Asks first, if `show` would give away answers of an open blind pass. None is every document."""

        def confirmed() -> None:
            self.full_review.reveal(doc)
            show()

        if self.review.hides(doc):
            question = "This shows answers of your blind pass, and is recorded. Go on?"
            self.push(self.common_modes.confirm(self, question, confirmed))
        else:
            show()

    def _show(self, view: DocumentView, name: str | None = None) -> None:
        if not view.cells:
            raise LabellerError(f"A {view.doc_type.name} has no fields to label; add some to schema.toml.")
        self._leave_cell()
        self._take_view(view)
        named, waiting = view.paths(name or ""), self._waiting(view)
        wanted = [*(path for path in named if path in waiting), *named, *waiting]
        self._arrive(next(iter(wanted or view.paths(self.review.queue.field or "") or self.names)))

    def _take_view(self, view: DocumentView) -> None:
        if not self.modes or (view.id, view.editions) != (self.view.id, self.view.editions):
            self._left_at = {}
            self.finder = Finder(view.frozen, self.review.ws.conventions) if view.frozen else None
            self.pane = TextPane(view.frozen, *self.pane_size) if view.frozen and view.frozen.text else None
            if self.pages:
                self.pages.take_document(view, self.pane)
            self.hits = Hits(self.hits.query) if self.hits and self.hits.query else None
        self.view = view
        if self.pane:
            labels = (cell.label for cell in view.cells.values())
            self.pane.mark_labelled(span for label in labels if label for span in label.evidence)
        self.progress, self.left = self.review.progress(), self.review.queue.left()

    def go_to_field(self, name: str) -> None:
        self._leave_cell()
        self._arrive(name)

    def _leave_cell(self) -> None:
        if self.modes and self.focus.draft is not None:
            self._drafts[self.cell_key] = self.focus.draft

    def _arrive(self, name: str, *, follow: bool = True) -> None:
        item = self.review.queue.item(self.view.id, name)
        rivals = [
            replace(rival, evidence=joined_evidence(self.view.family, rival.evidence))
            for rival in (item.rivals if item else ())
        ]
        cell_view = cell_view_of(self.view, name, self.review.run, rivals)
        self.focus = Focus(cell_view, draft=self._drafts.pop((self.view.id, self.view.editions, name), None))
        self.hits = Hits(self.hits.query, self.hits.spans) if self.hits and self.hits.query else None
        if item and item.other and cell_view.predictions:
            self.focus.other = item.other
        self.review.arrived(self.view, name)
        self._following = follow
        self.modes = self.common_modes.resting(self)
        if follow:
            # The other value's evidence first, so that both are in view if they fit.
            for span in (*self.focus.other[:1], self.focus.place):
                self.reveal(span)

    def drafted(self) -> set[str]:
        """The lists of this document on which work has begun, and is not saved as a label."""
        return self.review.drafts.fields(self.view.id)

    def governing(self) -> tuple[Rule, ...]:
        if self.focus.rules is None:
            self.focus.rules = tuple(self.view.guidelines.governing(self.focus.cell_view.field))
        return self.focus.rules

    def reveal(self, span: Span | None) -> None:
        if span and self.pane:
            self.pane.reveal(span)

    def next_text(self) -> None:
        family, pane = self.view.family, self.pane
        if family is None or pane is None:
            raise LabellerError(
                f"This document has no family with a text. {key_for('marks')} links an amendment to its base."
            )
        here = (self.pages and self.pages.view and self.pages.member) or family.member_at(pane.offset_in_view)
        self._left_at[here.doc] = min(max(pane.top, here.start), here.end - 1)
        there = next(each for each in family.members if each.rank == (here.rank + 1) % len(family.members))
        at = self._left_at.get(there.doc, there.start)
        pane.reveal(Span(at, at + 1, ""))
        pane.go_to(at)
        whose = " The fields are its own." if there.doc == self.view.id else ""
        self.say(f"Text {there.rank + 1} of {len(family.members)}: {there.doc}.{whose}")

    def page_pane(self) -> "PagePane":
        if self.pages is None:
            from labeller.tui.page.pane import PagePane

            self.pages = PagePane(self.review)
        return self.pages

    @property
    def page(self) -> "PageView | None":
        """The page that stands in place of the text. A selection is made in the text itself."""
        if self.pages is None or any(mode.selects for mode in self.modes):
            return None
        return self.pages.following()

    @property
    def text_in_view(self) -> "PageView | TextPane | None":
        return self.page or self.pane

    def scroll_text(self, rows: int) -> None:
        if text := self.text_in_view:
            text.scroll(rows)

    def search_task(self) -> Callable[[], SearchResults]:
        """It touches neither the database nor this session, so another thread may run it."""
        cell_view, finder, view = self.focus.cell_view, self.finder, self.view
        if finder is None or view.edition is None:
            return lambda: find(cell_view, None)
        learn = self.review.learner.task(view.id, view.declared.name, view.targets[self.focus.name])
        if view.family is None:
            self.review.learner.keep_scanned(view.edition, finder)
        return lambda: find(cell_view, finder, learn())

    def has_gold_to_learn_from(self) -> bool:
        view = self.view
        return self.review.learner.has_gold(view.id, view.declared.name, view.targets[self.focus.name])

    def take_findings(self, focus: Focus, findings: SearchResults) -> None:
        if focus.findings is None:
            focus.findings = findings
            if focus is self.focus and self._following:
                self.reveal(focus.opening())

    def findings(self) -> SearchResults:
        if self.focus.findings is None:
            self.take_findings(self.focus, self.search_task()())
        assert self.focus.findings is not None
        return self.focus.findings

    def _waiting(self, view: DocumentView) -> list[str]:
        return [name for name in self.review.queue.waiting(view) if (view.id, name) not in self._passed]

    def go_on(self, *, skipping: bool = False) -> bool:
        """To the next waiting cell. Unless skipping, this document is finished before the next is begun."""
        names, here = self.names, self.names.index(self.focus.name)
        waiting = [name for name in self._waiting(self.view) if name != self.focus.name]
        later = (
            waiting if self.review.queue.ranked else [name for name in waiting if names.index(name) > here]
        )
        if (later and not (skipping and self.review.queue.ranked)) or (waiting and not skipping):
            self.go_to_field((later or waiting)[0])
            return True
        for doc in self.review.queue.onward(self.view.id):
            if self.review.hides(doc):
                continue
            view = self.review.view(doc, self.view)
            if found := [n for n in self._waiting(view) if (doc, n) != (self.view.id, self.focus.name)]:
                self._show(view, found[0])
                return True
        return False

    def follow(self, queue: Queue) -> None:
        if not queue.documents:
            raise LabellerError(f"The {queue.name} queue is empty.")
        self.review.queue, self._passed = queue, set()
        self.visit(self.review.first_position(queue).doc)

    # Deciding

    def save(self, decision: Decision, words: str) -> None:
        """`words` are shown only once the decision is committed."""
        focus, before = self.focus, self.focus.cell_view.cell
        was_waiting = focus.name in self._waiting(self.view)
        shown, runs = focus.cell_view.prediction, tuple(focus.cell_view.predictions)
        spent = round(1000 * focus.active)
        decision = replace(decision, shown=shown, runs=runs, spent=spent, drops_evidence=focus.draft == ())
        event = self.review.save(self.view, replace(decision, reconciling=bool(focus.cell_view.rivals)))
        if event.kind == "label":
            self.kept_editors.pop(self.cell_key, None)
        self.just_marked = False
        self.decided[_outcome(event)] += 1
        self._passed.add((event.doc, event.path))
        if decision.reason:
            self.reasons = [
                *(reason for reason in self.reasons if reason != decision.reason),
                decision.reason,
            ]
        only_evidence = event.how == "confirmed" and focus.draft is not None and before.reviewed
        focus.draft = None
        self.reload()
        disputed = self.focus.cell_view.cell.state == "disputed"
        contradictions = self.view.contradictions(event.field)

        def move_on() -> None:
            if not only_evidence and not self.go_on():
                self._at_the_end(was_waiting)

        if lesson := self.review.lesson(event):
            self.push(self.common_modes.lesson(self, lesson, move_on))
        else:
            move_on()
        self.message = [("✓ Saved ", "good"), (f"{event.path}: ", "dim"), (words, "")]
        self.message += [(f" ! {words}", "warn") for words in contradictions]
        if disputed:
            self.message.append((" · someone else decided it differently, so it is disputed", "warn"))

    def _at_the_end(self, just_finished: bool) -> None:
        if just_finished:
            done = ", ".join(f"{count:,} {outcome}" for outcome, count in self.decided.most_common() if count)
            self.notice = [
                f"The {self.review.queue.name} {'pass' if self.review.blind else 'queue'} is finished",
                f"{counted(self.decided.total(), 'decision')} since the screen opened: {done}.",
                *self.review.next_steps(),
            ]
        elif self.focus.name != self.names[-1] and not self.review.queue.field:
            self.go_to_field(self.names[self.names.index(self.focus.name) + 1])
        elif doc := self.review.queue.beside(self.view.id, 1):
            self.visit(doc)

    def undo(self) -> None:
        if self.just_marked:
            self.just_marked = False
            raise LabellerError(
                f"{key_for('undo')} undoes labels and flags, not a mark or a reply. "
                f"Press {key_for('undo')} again to undo a decision."
            )
        event = self.review.undo()
        self._passed.discard((event.doc, event.path))
        self.decided -= Counter([_outcome(event)])
        self.visit(event.doc, event.path)
        self.message = [("↶ Undid ", "good"), (f"{event.path}: {_outcome(event)}", "")]

    def reload(self) -> None:
        """The same cell, as the log now has it. The text does not move."""
        view = self.review.view(self.view.id, self.view)
        name = view.doc_type.current_names.get(self.focus.name, "")
        if name not in view.cells:
            return self._show(view)
        self._leave_cell()
        self._take_view(view)
        return self._arrive(name, follow=False)

    # Between keys

    def idle(self) -> bool:
        """Returns whether there is something new to draw."""
        self.review.learner.save()
        if self.remember():
            self.review.rest()
        if len(self.modes) > 1 or not self.review.others_wrote():
            return False
        try:
            if self.review.hides(self.view.id):
                # A pass was started elsewhere while this document's answers were on screen.
                self.full_review.reveal(self.view.id)
            view = self.review.view(self.view.id, self.view)
        except LabellerError as error:
            self.say(str(error), "warn")
            return True
        if (view.doc_type, view.editions) != (self.view.doc_type, self.view.editions):
            self.reload()
        else:
            # The cell in focus must not change under a finger that is about to decide it.
            view.keep_cell(self.focus.name, self.view)
            self._take_view(view)
        return True

    @property
    def unsent(self) -> str | None:
        return " · ".join(dict.fromkeys(filter(None, (mode.unsent() for mode in self.modes)))) or None

    @property
    def unsaved_evidence(self) -> int:
        return len(self._drafts) + (self.focus.draft is not None)

    def remember(self, *, again: bool = False) -> bool:
        """`again` is for the last time: the disk may have been full or busy at the first."""
        place, earlier = Position(self.view.id, self.focus.name, self.unsent), self._remembered
        if again or place != earlier:
            self.review.remember(place)
            self._remembered = place
        return place != earlier


def _outcome(event: Event) -> str:
    if event.kind == "flag":
        return "flagged"
    return "not stated" if event.value is None and event.how in ("entered", "corrected") else event.how or ""
