"""The part of a datacard that says how far the gold can be trusted: agreement and the spot check."""

from collections.abc import Iterator
from typing import NamedTuple

from labeller.core.changes import Pair, document_changes
from labeller.core.exact_json import digest
from labeller.core.plain_text import counted, listed, markdown
from labeller.core.release import GoldDocument
from labeller.db import releases
from labeller.workspace.agreement.comparisons import LabelComparison
from labeller.workspace.agreement.report import GoldAgreement
from labeller.workspace.base import Workspace
from labeller.workspace.document_states import DocumentState
from labeller.workspace.releases.gold_sets import Release, contents_of
from labeller.workspace.releases.spot_checks import SpotCheck, SpotCheckResult, outcome_of, spot_checks

_TITLES = {"self": "Self-agreement", "between": "Between labellers", "model": "With a model's labels"}
_DAY = 24 * 3600


class MeasurementsText(NamedTuple):
    blocks: list[str]
    """As Markdown."""
    keys: tuple[str, ...]


class Measurements:
    """Takes a release's documents one at a time."""

    def __init__(self, ws: Workspace, earlier: list[Release]) -> None:
        self._agreement = GoldAgreement(ws)
        self._checked: _Checked | None = None
        by_id = {release.id: release for release in earlier}
        checks = [check for check in spot_checks(ws) if check.release in by_id]
        self._unfinished = 0
        for check in reversed(checks):
            if (outcome := outcome_of(ws, check)).finished:
                draws = sum(other.release == check.release for other in checks)
                self._checked = _Checked(ws, check, outcome, by_id[check.release], draws)
                break
            self._unfinished += 1

    def take(self, document: GoldDocument, row_digest: str, state: DocumentState) -> None:
        self._agreement.take(state)
        if self._checked:
            self._checked.take(document, row_digest)

    def result(self) -> MeasurementsText:
        comparisons, no_self = self._agreement.measured()
        lines = [" ".join(_agreement_sentences(each)) for each in comparisons]
        keys = [digest(line)[7:23] for line in lines]
        if no_self:
            # Less the advice on what to run, which is of no use to the reader of an export.
            lines.append(markdown(no_self.partition(" Start one")[0]))
        if not any(each.kind == "between" for each in comparisons):
            lines.append("Agreement between people is not measured: no two labelled a cell independently.")
        blocks = ["## Agreement", "\n".join(f"- {line}" for line in lines)]
        if comparisons:
            blocks.append(
                "Intervals are at 95%, with the document as the unit. Agreement is of labels as they were "
                "first made, before any reconciling. It shows consistency, and not that the labels are right."
            )
        blocks += ["## Spot check", "The error rate of this release is not measured."]
        if self._checked:
            blocks.append(" ".join(self._checked.sentences()))
            keys.append(self._checked.key)
        else:
            blocks[-1] += " No earlier release has a finished spot check."
        if self._unfinished:
            blocks.append(f"Drawn and not finished: {counted(self._unfinished, 'spot check')}.")
        return MeasurementsText(blocks, tuple(keys))


def _agreement_sentences(each: LabelComparison) -> Iterator[str]:
    yield (
        f"**{_TITLES[each.kind]}** ({markdown(' · '.join(each.sides))}): the labels agree on "
        f"{each.matches:,} of {counted(each.cells, 'cell')} in {counted(each.documents, 'document')}."
    )
    yield f"Match rate {each.match_rate.words('.1%')}."
    if each.positive_agreement.value is not None:
        yield f"Positive agreement {each.positive_agreement.words('.1%')}."
    for what, found in (("choices", each.choices), ("stated or not", each.stated)):
        if found and found.cohen_kappa:
            yield f"Cohen's kappa for {what}: {found.cohen_kappa.words()}."
        elif found:
            yield f"Krippendorff's alpha for {what}: {found.krippendorff_alpha.words()}."
    yield from map(markdown, each.notes)
    if blind := each.blind_pass:
        yield f"Blind pass of {blind.started[:10]}, with {counted(blind.sampled_cells, 'cell')} drawn."
        if blind.after_reveal:
            yield f"Left out, as labelled after the answers were shown: {blind.after_reveal:,}."
    if each.delay and each.delay.least < _DAY:
        yield "Labels were repeated within a day, so memory may account for some of the agreement."
    elif each.delay:
        yield f"Labels were repeated after at least {counted(int(each.delay.least // _DAY), 'day')}."
    if each.on_screen:
        who = "The first label was made" if blind else "Everyone labelled"
        yield f"{who} with an answer on screen in {counted(each.on_screen, 'cell')}."


class _Checked:
    """An earlier release with a finished spot check, and how far the gold has moved from it."""

    def __init__(
        self, ws: Workspace, check: SpotCheck, outcome: SpotCheckResult, release: Release, draws: int
    ) -> None:
        self._ws, self._check, self._outcome, self._draws = ws, check, outcome, draws
        self._schema = ws.schema_at(release.schema)
        self._unseen = contents_of(ws, release)
        self._changed = 0
        self.key = f"{check.id} {len(outcome.errors)}/{outcome.size}"

    def take(self, document: GoldDocument, row_digest: str) -> None:
        row = self._unseen.pop(document.id, None)
        if row is None:
            self._changed += len(document.labels)
        elif row[0] != row_digest:
            self._count((next(releases.documents(self._ws.db, {document.id: row}), None), document))

    def _count(self, pair: Pair) -> None:
        changes = document_changes(pair, self._schema, self._ws.schema)
        self._changed += sum(c.kind != "confirmed" and bool(c.before.label or c.after.label) for c in changes)

    def sentences(self) -> Iterator[str]:
        for gone in releases.documents(self._ws.db, self._unseen):
            self._count((gone, None))
        self._unseen = {}
        check, outcome, version = self._check, self._outcome, markdown(self._outcome.version)
        assert outcome.error_rate is not None
        yield (
            f"The latest finished spot check is of release {version}: "
            f"{counted(len(outcome.errors), 'error')} in {counted(outcome.size, 'label')} drawn at random "
            f"from {check.population:,} (seed {check.seed}), a rate of {outcome.error_rate:.1%}. "
            f"With 95% confidence the rate in {version} is {outcome.bound_words()} (exact, one-sided)."
        )
        if check.without_text:
            yield f"It says nothing of {counted(check.without_text, 'label')} in documents without text."
        yield f"Checked by {markdown(listed(list(outcome.checkers)))}."
        if outcome.own_labels:
            yield f"Checked by whoever had made the label: {outcome.own_labels:,} of {outcome.size:,}."
        verb = "has" if self._changed == 1 else "have"
        yield f"{counted(self._changed, 'label')} {verb} changed since {version}, new and removed included."
        if self._draws > 1:
            yield f"It is one of {self._draws:,} draws from {version}; choosing among draws voids the bound."
