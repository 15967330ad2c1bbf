"""The scores in a changelog entry, as Markdown."""

from labeller.core.plain_text import code, counted, markdown
from labeller.quality.score.run_shifts import DRIFT_LEAST, DRIFT_PERCENT, RunShift, RunShifts
from labeller.quality.score.tallies import f1_of, lift
from labeller.quality.statistics.figures import rounded


def shift_blocks(shifts: RunShifts, *, first: bool, anew: bool) -> list[str]:
    """A first release has nothing to compare with."""
    if not shifts.runs:
        return []
    lead = [f"Micro F1 under the {shifts.rules.name} rules."]
    if not first:
        lead.append("Each change in F1 has its 95% interval, with the document as the unit.")
        if shifts.values["added"] or shifts.has_other_cells:
            lead.append("The two versions do not label the same cells.")
    if shifts.has_typed:
        lead.append("Withheld imports that the schema cannot read are scored as they were typed.")
    if shifts.has_withheld:
        lead.append(f"{'Other withheld' if shifts.has_typed else 'Withheld'} cells are not scored.")
    if warning := shifts.labelled.warning():
        lead.append(warning_words(warning))
    if anew:
        lead.append("Worked out now: exports keep the entry as it was released.")
    lines = [f"- {_run_line(shifts, run, first)}" for run in shifts.runs]
    drifting = [
        _warning(shifts, run, shift) for run, shift in shifts.runs.items() if shifts.is_drifting(shift)
    ]
    return ["### Scores", " ".join(lead), "\n".join(lines), *drifting]


def _run_line(shifts: RunShifts, run: str, first: bool) -> str:
    shift = shifts.runs[run]
    before, after = shift.f1_before, shift.f1_after
    favoured = ""
    if shifts.alternatives:
        verb = "favours" if shift.favouring == 1 else "favour"
        favoured = (
            f"; of {counted(shifts.alternatives, 'new alternative')}, {shift.favouring:,} {verb} {code(run)}"
        )
    if first:
        return f"{code(run)}: F1 {_f1_words(after)}{favoured}"
    words = f"{code(run)}: F1 {_f1_words(before)} to {_f1_words(after)}"
    if before is not None and after is not None and before != after:
        words += f", by {lift(shift.rows, f1_of).words('+.3f')}"
    for kind, noun in (("corrected", "correction"), ("added", "new label")):
        if total := shifts.values[kind]:
            equal = shift.matching[kind]
            part = f"all {equal:,}" if equal == total > 1 else f"{equal:,}"
            words += f"; of {counted(total, noun)}, {part} {'equals' if equal == 1 else 'equal'} {code(run)}"
    return words + favoured


def warning_words(selection_warning: str) -> str:
    """It may name a field, so only its last words, which name a command, stay Markdown."""
    finding, semicolon, advice = selection_warning.rpartition("; ")
    return f"**Warning:** {markdown(finding)}{semicolon}{advice}"


def _warning(shifts: RunShifts, run: str, shift: RunShift) -> str:
    return (
        f"**Warning: the gold is drifting toward {code(run)}.** {shift.matching['corrected']:,} of "
        f"{counted(shifts.values['corrected'], 'correction')} equal its prediction, which is recorded as "
        f"on screen for {shift.on_screen:,} of them. They may all be right. But if errors were looked "
        "for where this run disagrees, those that it shares with the gold remain, and its score is too "
        "high; `labeller spot-check` looks at cells drawn at random. "
        f"This warning is given when at least {DRIFT_LEAST} corrections, and at least {DRIFT_PERCENT}% "
        "of them all, equal one run. New labels do not count."
    )


def _f1_words(f1: float | None) -> str:
    return "undefined" if f1 is None else rounded(f1)
