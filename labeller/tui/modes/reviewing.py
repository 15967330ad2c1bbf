"""The mode that the screen rests in: moving between cells, and deciding them.

The other modes are imported when they are first opened, to keep them off the start-up.
"""

from labeller.core.document import Span
from labeller.core.errors import LabellerError
from labeller.core.events import TRAINING
from labeller.core.field_types import type_of
from labeller.core.plain_text import counted
from labeller.core.schema import Value
from labeller.tui.bindings import Binding, key_for
from labeller.tui.detail_pane import detail_panel
from labeller.tui.modes.page_keys import PageKeys
from labeller.tui.modes.prompts import Searching, ask_to_quit, step_hit
from labeller.tui.modes.rule_picker import ReasonPrompt, cite_and_save, cite_first, save
from labeller.tui.text_pane import Highlight
from labeller.tui.themes import next_theme
from labeller.tui.widgets.panel import Panel
from labeller.workspace.review.deciding import Decision
from labeller.workspace.review.reviews import FullReview

_LEAVING = ("next_field", "previous_field", "next_document", "previous_document", "next_open", "undo", "quit")
_REVIEW_ONLY = (
    "accept", "accept_also", "take_anchor", "contest", "precedents", "documents", "search_corpus", "marks",
    "queues", "runs", "release", "changelog", "scoreboard", "reply", "inbox", "people",
)  # fmt: skip
_NOT_IN_TRAINING = ("flag", "undo")


class Reviewing(PageKeys):
    context = "review"

    def needs_findings(self, action: str | None) -> bool:
        shown = self.session.focus.cell_view.shown
        is_ready = shown and shown.evidence and not isinstance(shown.value, list)
        return action not in _LEAVING and not (action == "accept" and is_ready)

    def bindings(self) -> list[Binding]:
        refused: tuple[str, ...] = () if isinstance(self.session.review, FullReview) else _REVIEW_ONLY
        if self.session.view.blind and self.session.view.blind.startswith(TRAINING):
            refused += _NOT_IN_TRAINING
        return [binding for binding in super().bindings() if binding.action not in refused]

    def panel(self, width: int, height: int) -> Panel:
        return detail_panel(self.session, width, height, self.take)

    def highlights(self) -> list[Highlight]:
        if text := self.session.text_in_view:
            self.session.focus.note_seen(text.shows)
        return super().highlights()

    # Deciding

    def accept(self) -> None:
        focus = self.session.focus
        cell_view, prediction = focus.cell_view, focus.cell_view.prediction
        if focus.name in self.session.drafted():
            return self.correct()
        if cell_view.shown is not None:
            return self._accept(cell_view.shown.value)
        if cell_view.cell.state in ("flagged", "disputed"):
            why = f"This cell is {cell_view.cell.state}"
        elif prediction is None:
            why = "There is no prediction to accept"
        else:
            why = "The extraction failed" if prediction.status == "failed" else "The prediction is invalid"
        raise LabellerError(
            f"{why}. Take a candidate with 1-9, type with {key_for('correct')}, "
            f"or press {key_for('not_stated')}."
        )

    def _accept(self, value: Value) -> None:
        session, focus = self.session, self.session.focus
        if isinstance(value, list) and not focus.is_whole_seen:
            return self.correct()
        evidence = focus.seen_evidence
        unseen = len(focus.evidence) - len(evidence)
        save(session, Decision(focus.name, value=value, evidence=evidence))
        if unseen and session.message:
            session.message.append((f" · without {counted(unseen, 'span')} that you had not seen", "dim"))
        return None

    def accept_also(self) -> None:
        from labeller.tui.modes.alternatives import accept_also

        accept_also(self.session)

    def take(self, number: int) -> None:
        candidates = self.session.findings().candidates
        if number > len(candidates):
            raise LabellerError(
                f"There is no candidate {number}. "
                f"{key_for('correct')} types a value, and {key_for('select')} selects one."
            )
        candidate, focus = candidates[number - 1], self.session.focus
        if candidate.is_item:
            from labeller.tui.modes.editors import list_editor_for

            editor = list_editor_for(self.session)
            editor.take_candidate(candidate)
            return self.session.push(editor)
        if isinstance(candidate.value, list):
            from labeller.tui.modes.editors import editor_for

            return self.session.push(editor_for(self.session, candidate.value))
        # An option has no place of its own, so evidence that was just selected is meant for it.
        selected = focus.draft if type_of(focus.cell_view.field).is_categorical else None
        evidence = candidate.evidence if selected is None else selected
        return cite_and_save(self.session, Decision(focus.name, value=candidate.value, evidence=evidence))

    def correct(self) -> None:
        from labeller.tui.modes.editors import editor_for

        self.session.push(editor_for(self.session))

    def not_stated(self) -> None:
        save(self.session, Decision(self.session.focus.name, evidence=self.session.focus.draft or ()))

    def flag(self) -> None:
        focus = self.session.focus
        self.session.push(
            ReasonPrompt(self.session, Decision(focus.name, "flag", evidence=focus.draft or ()))
        )

    def cite(self) -> None:
        cite_first(self.session)

    def reply(self) -> None:
        from labeller.tui.modes.inbox import Replying

        self.session.push(Replying(self.session))

    def undo(self) -> None:
        self.session.undo()

    def contest(self) -> None:
        from labeller.tui.modes.contenders import Contenders

        self.session.push(Contenders(self.session))

    # Evidence

    def select(self) -> None:
        from labeller.tui.modes.selecting import Selecting

        self.session.push(Selecting(self.session))

    def add_span(self) -> None:
        from labeller.tui.modes.selecting import Selecting

        self.session.push(Selecting(self.session, adding=True))

    def drag(self, span: Span) -> None:
        from labeller.tui.modes.selecting import Selecting

        self.session.push(Selecting(self.session, span=span))

    def remove_span(self) -> None:
        self.session.focus.remove_place()
        self.session.say(
            f"Removed. {key_for('accept')} saves the value with the evidence that is left; "
            f"{key_for('back')} puts it back."
        )

    def take_anchor(self) -> None:
        self.session.focus.take_doubtful()
        self.session.say(f"Taken as evidence. {key_for('accept')} saves it.")

    def _step_place(self, by: int) -> None:
        self.session.focus.step(by)
        self.session.reveal(self.session.focus.place)

    def next_place(self) -> None:
        self._step_place(1)

    def previous_place(self) -> None:
        self._step_place(-1)

    def back(self) -> None:
        if self.session.hits:
            self.session.hits = None
        elif self.session.focus.draft is not None:
            self.session.focus.set_draft(None)
            self.session.say("The evidence is back as it was.")

    # Moving

    def _step_field(self, by: int) -> None:
        names = self.session.names
        index = names.index(self.session.focus.name) + by
        if not 0 <= index < len(names):
            raise LabellerError(
                f"This is the last field. {key_for('next_document')} goes on."
                if by > 0
                else "This is the first field."
            )
        self.session.go_to_field(names[index])

    def next_field(self) -> None:
        self._step_field(1)

    def previous_field(self) -> None:
        self._step_field(-1)

    def _step_document(self, by: int) -> None:
        doc = self.session.review.queue.beside(self.session.view.id, by)
        if doc is None:
            raise LabellerError(f"This is the {'last' if by > 0 else 'first'} document.")
        self.session.visit(doc)

    def next_document(self) -> None:
        self._step_document(1)

    def previous_document(self) -> None:
        self._step_document(-1)

    def next_open(self) -> None:
        if not self.session.go_on(skipping=True):
            raise LabellerError("No other cell is waiting in this queue.")

    def wheel(self, rows: int) -> None:
        self._step_field(1 if rows > 0 else -1)

    def line_down(self) -> None:
        self.session.scroll_text(1)

    def line_up(self) -> None:
        self.session.scroll_text(-1)

    def text_start(self) -> None:
        if text := self.session.text_in_view:
            text.go_to(0)

    def text_end(self) -> None:
        if (text := self.session.text_in_view) and (frozen := self.session.view.frozen):
            text.go_to(len(frozen.text))

    def search(self) -> None:
        self.session.push(Searching(self.session))

    def next_hit(self) -> None:
        step_hit(self.session, 1)

    def previous_hit(self) -> None:
        step_hit(self.session, -1)

    # Other views

    def guidelines(self) -> None:
        from labeller.tui.modes.pages import guidelines_page

        self.session.push(guidelines_page(self.session))

    def precedents(self) -> None:
        from labeller.tui.modes.pages import precedents_page

        self.session.push(precedents_page(self.session))

    def notices(self) -> None:
        from labeller.tui.modes.pages import notices_page

        self.session.push(notices_page(self.session))

    def history(self) -> None:
        from labeller.tui.modes.pages import history_page

        self.session.push(history_page(self.session))

    def changelog(self) -> None:
        from labeller.tui.modes.pages import changelog_page

        self.session.revealing(None, lambda: self.session.push(changelog_page(self.session)))

    def outline(self) -> None:
        from labeller.tui.modes.navigation import Outline

        self.session.push(Outline(self.session))

    def documents(self) -> None:
        from labeller.tui.modes.navigation import DocumentList

        self.session.push(DocumentList(self.session))

    def search_corpus(self) -> None:
        from labeller.tui.modes.navigation import CorpusSearch

        CorpusSearch(self.session).open_typing("Search all:")

    def palette(self) -> None:
        from labeller.tui.modes.navigation import palette

        palette(self.session, self).open_typing("›")

    def marks(self) -> None:
        from labeller.tui.modes.menus import marks_menu

        self.session.push(marks_menu(self.session))

    def queues(self) -> None:
        from labeller.tui.modes.menus import queues_menu

        self.session.push(queues_menu(self.session))

    def runs(self) -> None:
        from labeller.tui.modes.menus import runs_menu

        self.session.push(runs_menu(self.session))

    def scoreboard(self) -> None:
        from labeller.tui.modes.scoreboard import open_scoreboard

        open_scoreboard(self.session)

    def inbox(self) -> None:
        from labeller.tui.modes.inbox import open_inbox

        open_inbox(self.session)

    def people(self) -> None:
        from labeller.tui.modes.pages import people_page
        from labeller.tui.modes.waiting import Waiting
        from labeller.workspace.teams.people import people_report

        session = self.session
        session.push(
            Waiting(session, people_report, lambda report: session.push(people_page(session, report)))
        )

    def release(self) -> None:
        from labeller.tui.modes.releasing import start_release

        start_release(self.session)

    def theme(self) -> None:
        session = self.session
        session.theme = next_theme(session.theme)
        session.review.prefer("theme", session.theme)
        session.say(f"Theme: {session.theme}")

    def quit(self) -> None:
        ask_to_quit(self.session)
