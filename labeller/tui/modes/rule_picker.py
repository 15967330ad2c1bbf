"""The last steps of a decision: the rule, and the reason where one is needed."""

from collections.abc import Callable
from dataclasses import replace

from labeller.core.errors import LabellerError
from labeller.core.events import NO_RULE, rule_words
from labeller.core.guidelines import Rule
from labeller.tui.bindings import Binding, key_for
from labeller.tui.cell_lines import brief_value, evidence_rows, precedent_line, rule_heading
from labeller.tui.line_editor import LineEditor
from labeller.tui.lines import Line, fit, wrap
from labeller.tui.modes.base import SessionMode
from labeller.tui.modes.prompts import Filtering
from labeller.tui.session import Session
from labeller.tui.text_pane import Highlight, lit
from labeller.tui.widgets.options import list_panel
from labeller.tui.widgets.panel import ClickTarget, Panel
from labeller.workspace.review.deciding import Decision, why_reason_is_needed
from labeller.workspace.review.reviews import FullReview


def cite_and_save(session: Session, decision: Decision) -> None:
    if session.focus.cited:
        return save(session, decision)
    session.reveal(next(iter(decision.evidence), None))
    return session.push(
        RulePicker(session, decision, lambda rule: save(session, replace(decision, rule=rule)))
    )


def save(session: Session, decision: Decision) -> None:
    """Asks for a reason first, if the change needs one."""
    decision = replace(decision, rule=decision.rule or session.focus.cited)
    why = why_reason_is_needed(session.view, decision.field, decision.value)
    if not why and session.focus.cell_view.rivals:
        why = "settling a disagreement needs a reason"
    if why and decision.kind == "label" and not decision.reason:
        session.push(ReasonPrompt(session, decision, why))
    else:
        session.save(
            decision, " · ".join(filter(None, (_words(session, decision), rule_words(decision.rule))))
        )


def cite_first(session: Session) -> None:
    def cited(rule: str | None) -> None:
        session.focus.cited = rule
        session.pop()
        session.say(f"{rule_words(rule).capitalize()}: it goes with your next decision here." if rule else "")

    session.push(RulePicker(session, Decision(session.focus.name, "flag"), cited))


def _words(session: Session, decision: Decision) -> str:
    return (
        "flagged" if decision.kind == "flag" else brief_value(session.focus.cell_view.field, decision.value)
    )


class PendingDecision(SessionMode):
    """Holds a decision that is not saved yet."""

    def __init__(self, session: Session, decision: Decision) -> None:
        super().__init__(session)
        self.decision = decision

    def heading(self, width: int, height: int) -> list[Line]:
        if self.decision.kind == "flag":
            return []
        value = wrap(
            [("→ ", "key"), (_words(self.session, self.decision), "strong")], width, 2, 1 + height // 12
        )
        if self.decision.value is None and not self.decision.evidence:
            return value
        return [
            *value,
            *evidence_rows(self.session.view.frozen, self.decision.evidence, width, 1 + height // 12),
        ]

    def highlights(self) -> list[Highlight]:
        if self.decision.kind == "flag":
            return super().highlights()
        return lit(self.decision.evidence, "focus")


class RulePicker(PendingDecision):
    context = "rule"

    def __init__(
        self,
        session: Session,
        decision: Decision,
        then: Callable[[str | None], None],
        question: str = "Which rule decides it?",
    ) -> None:
        super().__init__(session, decision)
        self._then, self._question = then, question
        guidelines = session.view.guidelines
        self._governing = session.governing()
        # Other fields' own rules, and headings that only group rules, are the least likely to be meant.
        unlikely = {*guidelines.field_names, *(rule.rpartition(".")[0] for rule in guidelines.rules)}
        others = sorted(
            guidelines.rules.values(), key=lambda rule: not unlikely.isdisjoint((rule.id, rule.title))
        )
        self._all = list(dict.fromkeys([*self._governing, *others]))
        self._precedents: dict[str, list[Line]] = {}
        self.narrow("")

    def bindings(self) -> list[Binding]:
        return [
            each for each in super().bindings() if not (self.session.view.blind and each.action == "new_rule")
        ]

    def narrow(self, text: str) -> None:
        words = text.lower().split()
        found = [r for r in self._all if all(word in f"{r.id} {r.title} {r.text}".lower() for word in words)]
        # Someone who types "3.1" means that rule, and not one that refers to it.
        self._rules = sorted(
            found,
            key=lambda r: (
                r.id.lower() not in words,
                not all(w in f"{r.id} {r.title}".lower() for w in words),
            ),
        )
        self._filtered = bool(words)
        # With no rule of the field's own, Enter must not cite one that nobody chose.
        self._cursor = 0 if self._governing or words else -1

    @property
    def _marked(self) -> Rule | None:
        return self._rules[self._cursor] if 0 <= self._cursor < len(self._rules) else None

    def choose(self) -> None:
        if self._filtered and not self._rules:
            raise LabellerError(
                f"No rule has these words. {key_for('back', 'prompt')}, then {self.key_for('no_rule')}, "
                "says that no rule covers this."
            )
        self._then(self._marked.id if self._marked else None)

    def by_position(self, number: int) -> None:
        if number > len(self._rules):
            raise LabellerError(f"There is no rule at position {number}.")
        self._then(self._rules[number - 1].id)

    def no_rule(self) -> None:
        self._then(NO_RULE)

    def new_rule(self) -> None:
        from labeller.tui.modes.new_rule import write_rule

        write_rule(self.session, self._then)

    def filter(self) -> None:
        self.session.push(Filtering(self.session, self.narrow, self.choose))

    def wheel(self, rows: int) -> None:
        self._cursor = max(0, min(self._cursor + rows, len(self._rules) - 1))

    def down(self) -> None:
        self.wheel(1)

    def up(self) -> None:
        self.wheel(-1)

    def panel(self, width: int, height: int) -> Panel:
        above = self.heading(width, height)
        targets = []
        if self._cursor < 0:
            targets.append(ClickTarget(len(above), self.choose))
            above.append(
                fit([("▶ ", "key"), ("Cite nothing: no rule names this field", "")], width, "cursor")
            )
        panel = list_panel(
            self._question,
            height,
            count=len(self._rules),
            cursor=self._cursor,
            lines=lambda shown: [self._line(index) for index in shown],
            click=lambda index: self.by_position(index + 1),
            above=above,
            below=[
                [
                    (f"  {self.key_for('no_rule')} ", "badge"),
                    ("No rule covers this", ""),
                    *self._writing_hint(),
                ]
            ],
        )
        return panel._replace(
            targets=[*targets, *panel.targets, ClickTarget(len(panel.rows) - 1, self.no_rule)]
        )

    def _writing_hint(self) -> Line:
        return (
            []
            if self.session.view.blind
            else [(f"  {self.key_for('new_rule')} ", "key"), ("new rule", "dim")]
        )

    def _line(self, index: int) -> Line:
        rule = self._rules[index]
        number = f"{index + 1} " if index < 9 and not self._filtered else "  "
        return [(number, "badge"), *rule_heading(rule, "" if rule in self._governing else "dim")]

    def aside(self, width: int, height: int) -> Panel | None:
        rule, review = self._marked, self.session.review
        if rule is None:
            return None
        if rule.id not in self._precedents:
            found = review.precedents(rule.id, self.session.view.id) if isinstance(review, FullReview) else []
            self._precedents[rule.id] = [precedent_line(*each) for each in found]
        cited = self._precedents[rule.id]
        shown = cited[: max(1, height // 3)]
        text = wrap([(rule.text or rule.title, "")], width, most=height - len(shown))
        return Panel(f"Rule {rule.id}", [*text, *shown], f"precedents: {len(cited)}" if cited else "")


class ReasonPrompt(PendingDecision):
    """The reason for a change, or the note on a flag."""

    context = "reason"
    editor: LineEditor

    def __init__(self, session: Session, decision: Decision, why: str | None = None) -> None:
        super().__init__(session, decision)
        self._why = why and why[0].upper() + why[1:] + "."
        self._recalled = 0
        self.editor = LineEditor()

    def done(self) -> None:
        if self._why and not self.editor.text.strip():
            raise LabellerError(f"{self._why} Type one, or press {self.key_for('back')}.")
        save(self.session, replace(self.decision, reason=self.editor.text.strip() or None))

    def cite(self) -> None:
        def cited(rule: str | None) -> None:
            self.decision = replace(self.decision, rule=rule)
            self.session.pop()

        self.session.push(RulePicker(self.session, self.decision, cited))

    def recall(self) -> None:
        reasons = self.session.reasons
        if not reasons:
            raise LabellerError("You have given no reason yet since the screen opened.")
        if self.editor.touched and self.editor.text and self.editor.text not in reasons:
            raise LabellerError("That would replace what you typed. Ctrl+U clears it.")
        self._recalled = self._recalled % len(reasons) + 1
        self.editor.prefill(reasons[-self._recalled])

    def unsent(self) -> str | None:
        return self.editor.text or None

    def panel(self, width: int, height: int) -> Panel:
        why = self._why or f"A note and a rule are optional: {self.key_for('done')} is enough."
        cited = rule_words(self.decision.rule)
        rows = [
            *self.heading(width, height),
            *wrap([(why, "warn" if self._why else "dim")], width, most=2),
        ]
        rows += self.editor.rows(width, height - len(rows) - 1)
        rows.append([(cited[:1].upper() + cited[1:], "accent")])
        return Panel("Why?" if self._why else f"Flag {self.decision.field}", rows)
