"""The part of a data card that says how far the gold can be trusted: agreement and the spot check."""

from collections.abc import Iterator

from labeller.core.plain_text import counted, listed, markdown
from labeller.quality.agreement_report import CheckedRelease, LabelComparison, Measurements
from labeller.words.agreement import comparison_notes, no_self_words
from labeller.words.spot_check import bound_words

_TITLES = {"self": "Self-agreement", "between": "Between labellers", "model": "With a model's labels"}


_DAY = 24 * 3600


def measurement_blocks(measurements: Measurements) -> list[str]:
    comparisons = measurements.comparisons
    lines = [" ".join(_agreement_sentences(each)) for each in comparisons]
    if measurements.no_self_agreement:
        lines.append(no_self_words(measurements.no_self_agreement))
    if not any(each.kind == "between" for each in comparisons):
        lines.append("Agreement between people is not measured: no two labelled a cell independently.")
    blocks = ["## Agreement", "\n".join(f"- {line}" for line in lines)]
    if comparisons:
        blocks.append(
            "Intervals are at 95%, with the document as the unit. Agreement is of labels as they were "
            "first made, before any reconciling. It shows consistency, and not that the labels are right."
        )
    blocks += ["## Spot check", "The error rate of this release is not measured."]
    if measurements.checked:
        blocks.append(" ".join(_check_sentences(measurements.checked)))
    else:
        blocks[-1] += " No earlier release has a finished spot check."
    if measurements.unfinished_checks:
        blocks.append(f"Drawn and not finished: {counted(measurements.unfinished_checks, 'spot check')}.")
    return blocks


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
    yield from map(markdown, comparison_notes(each))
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


def _check_sentences(checked: CheckedRelease) -> Iterator[str]:
    check, result, version = checked.check, checked.result, markdown(checked.result.version)
    assert result.error_rate is not None
    yield (
        f"The latest finished spot check is of release {version}: "
        f"{counted(len(result.errors), 'error')} in {counted(result.size, 'label')} drawn at random "
        f"from {check.population:,} (seed {check.seed}), a rate of {result.error_rate:.1%}. "
        f"With 95% confidence the rate in {version} is {bound_words(result)} (exact, one-sided)."
    )
    if check.without_text:
        yield f"It says nothing of {counted(check.without_text, 'label')} in documents without text."
    yield f"Checked by {markdown(listed(list(result.checkers)))}."
    if result.own_labels:
        yield f"Checked by whoever had made the label: {result.own_labels:,} of {result.size:,}."
    verb = "has" if checked.changed == 1 else "have"
    yield f"{counted(checked.changed, 'label')} {verb} changed since {version}, new and removed included."
    if checked.draws > 1:
        yield f"It is one of {checked.draws:,} draws from {version}; choosing among draws voids the bound."
