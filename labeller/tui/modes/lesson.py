"""The gold of a training's cell, shown once it has been answered."""

from collections.abc import Callable

from labeller.core.families import joined_evidence
from labeller.tui.modes.text_page import IndentedLine, TextPage
from labeller.tui.session import Session
from labeller.tui.text_pane import Highlight, lit
from labeller.words.training import lesson_lines
from labeller.workspace.training import Lesson


class LessonPage(TextPage):
    context = "lesson"

    def __init__(self, session: Session, lesson: Lesson, then: Callable[[], None]) -> None:
        assert lesson.answer and lesson.gold.label
        field, rule = lesson.target.field, session.view.guidelines.rules.get(lesson.rule or "")
        lines = [IndentedLine([("✓ Right", "good") if lesson.is_right else ("✗ Not the gold", "bad")])]
        for what, words in lesson_lines(
            field, lesson.gold, lesson.answer.value, rule, is_cited=lesson.is_cited
        ):
            lines.append(
                IndentedLine([(f"{what}: ", "accent"), (words, "strong" if what == "Gold" else "")], 2)
            )
        super().__init__(session, field.name, lines, room="column")
        self._evidence, self._then = joined_evidence(session.view.family, lesson.gold.label.evidence), then
        session.reveal(next(iter(self._evidence), None))

    def highlights(self) -> list[Highlight]:
        return lit(self._evidence, "focus")

    def back(self) -> None:
        self.session.pop()
        self._then()
