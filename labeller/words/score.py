"""The score as people read it."""

from collections.abc import Iterator, Sequence

from labeller.core.plain_text import counted, listed, one_line
from labeller.core.release import CURRENT
from labeller.quality.score.metrics import metric_named, shown_metrics
from labeller.quality.score.report import ScoreReport, slice_key
from labeller.quality.score.scores import Classes, Flags, RunScore, Scores, Tally
from labeller.quality.statistics.figures import Figure, rounded
from labeller.words.agreement import no_self_words
from labeller.words.layout import Block, Section, Verbatim, bar
from labeller.words.sample import scope_lines
from labeller.words.thresholds import least_words, plot_lines, threshold_words

_MOST_CLASSES = 12
_MOST_VIOLATIONS = 10
_MOST_IN_TREND = 12
_OUTCOMES = ("TP", "FP", "FN", "missed", "invented", "wrong")
_LEVELS = "▁▂▃▄▅▆▇█"


def _has_figures(scores: Scores) -> bool:
    return bool(scores.cells) and (scores.sample is None or scores.sample.is_estimated)


def _opening(report: ScoreReport) -> Iterator[Section]:
    scores = report.scores
    gold = "the current gold" if report.version == CURRENT else f"release {report.version}"
    yield Section(f"Score against {gold}, by the {scores.rules} rules", notes=list(_scope(report)))
    if _has_figures(scores):
        if scores.fields_with_parts:
            yield _part_overview(scores)
        yield _overview(report)


def summary_blocks(report: ScoreReport, *, by: bool = False) -> Iterator[Block]:
    """The answer, on about one screen. `by` adds the slices that were asked for."""
    scores = report.scores
    *first, last = _opening(report)
    if not _has_figures(scores):
        yield last
        return
    notes = [line for name, run in scores.runs.items() for line in _in_short(name, run, scores)]
    yield from (*first, Section(last.title, last.rows, [*last.notes, *notes]))
    for name, run in scores.runs.items() if by else ():
        yield from _slices(name, run, report)
    yield from _thresholds(report)
    yield Verbatim(["--full adds every metric, field, slice and class."])


def _in_short(name: str, run: RunScore, scores: Scores) -> Iterator[str]:
    worst = sorted(run.parts.fields.items(), key=lambda item: -item[1].tally.failures)
    failing = [f"{field} ({each.tally.failures:,})" for field, each in worst[:3] if each.tally.failures]
    lines = [f"Fails most in {listed(failing)}."] if failing else []
    if run.flags:
        lines.append(
            f"Red-flag F1 {_brief(run.flags.overall.f1)}, with {counted(run.flags.violations, 'violation')}."
        )
    if lines := [*lines, *_gaps(run, scores)]:
        yield f"{name}: {' '.join(lines)}"


def _thresholds(report: ScoreReport) -> Iterator[Block]:
    scores = report.scores
    if not (runs := {name: run.thresholds for name, run in scores.runs.items() if run.thresholds}):
        return
    notes = [threshold_words(name, each, report.wanted_precision) for name, each in runs.items()]
    if scores.selection_warning:
        notes = ["No threshold is named, since it would not hold for the other cells."]
    yield Section("Precision, as the least confidence falls", notes=notes, plot=list(plot_lines(runs)))


def score_blocks(report: ScoreReport, *, explained: bool = True) -> Iterator[Block]:
    scores = report.scores
    yield from _opening(report)
    if not _has_figures(scores):
        return
    yield from _thresholds(report)
    for name, run in scores.runs.items():
        yield from _run(name, run, report)
    if explained:
        runs = (_metrics(run, scores) for run in scores.runs.values())
        shown = dict.fromkeys(n for run in runs for n, each in run.items() if each.value is not None)
        notes = [f"{m.title}: {m.meaning}." for m in map(metric_named, shown) if m.meaning]
        notes += [
            "A wrong value counts against both precision and recall. Always abstaining is the floor.",
            "An interval is not estimable from one document, or where every document scores the same.",
            "Intervals are at 95%, with the document as the unit. They do not cover errors in the gold.",
        ]
        if scores.sample:
            notes[-2:] = ["Intervals are at 95%, and cover the luck of the draw, but not errors in the gold."]
        yield Section("What the figures mean", notes=notes)


def _scope(report: ScoreReport) -> Iterator[str]:
    scores = report.scores
    if scores.sample:
        yield from scope_lines(scores.sample)
        return
    left = f"{scores.unlabelled:,} unlabelled"
    if scores.withheld:
        left += f", {scores.withheld:,} flagged, disputed or stale"
    if report.hidden:
        left += f", and {counted(len(report.hidden), 'document')} with hidden answers"
    documents = counted(scores.documents, "document")
    yield f"{counted(scores.cells, 'labelled cell')} in {documents}. Not scored: {left}."
    if scores.selection_warning:
        yield f"Warning: {scores.selection_warning}"
    if scores.as_typed:
        yield f"Scored as typed, as that harness would: {counted(scores.as_typed, 'flagged gold value')}."
    if not scores.cells:
        yield "Every figure is not measured. Label some cells with `labeller review`, or import gold."


def _brief(figure: Figure, form: str = ".3f") -> str:
    if figure.value is not None and figure.interval is None:
        return f"{rounded(figure.value, form)} (not estimable)"
    return figure.words(form)


def _value(figure: Figure) -> str:
    return "not measured" if figure.value is None else rounded(figure.value)


def _bar(figure: Figure) -> str:
    return "" if figure.value is None else bar(figure.value)


def _count(figure: Figure) -> str:
    return f"{figure.hits:,}/{figure.total:,}" if figure.total else ""


def _metrics(run: RunScore, scores: Scores) -> dict[str, Figure]:
    return shown_metrics(run.metrics, bool(scores.fields_with_parts))


def _outcomes(t: Tally) -> tuple[int, ...]:
    return t.tp, t.fp, t.fn, t.missed, t.invented, t.wrong


def _part_overview(scores: Scores) -> Section:
    rows: list[Sequence[object]] = [["run", "part F1", "", *_OUTCOMES]]
    for name, run in scores.runs.items():
        rows.append([name, _brief(run.part_f1), _bar(run.part_f1), *_outcomes(run.parts.overall.tally)])
    notes = [
        f"Mean over fields for {name}: {_brief(run.metrics['macro_part_f1'])}."
        for name, run in scores.runs.items()
        if len(run.parts.fields) > 1
    ]
    notes += [
        f"Lift of {each.run} over {each.over}, paired: part F1 {_brief(each.part_f1, '+.3f')}."
        for each in scores.lifts
    ]
    return Section("Runs, by part", rows, notes)


def _overview(report: ScoreReport) -> Section:
    scores, own = report.scores, report.self_agreement
    # A sample's counts would not add up to its estimates.
    rows: list[Sequence[object]] = [["run", "F1", "", *(["accuracy"] if scores.sample else _OUTCOMES)]]
    for name, run in (*scores.runs.items(), ("(always abstain)", scores.floor)):
        beside = [_brief(run.metrics["accuracy"])] if scores.sample else _outcomes(run.tally)
        rows.append([name, _brief(run.f1), _bar(run.f1), *beside])
    notes = [
        f"Lift of {each.run} over {each.over}, paired: F1 {_brief(each.f1, '+.3f')}, "
        f"accuracy {_brief(each.accuracy, '+.3f')}."
        for each in scores.lifts
    ]
    if isinstance(own, str):
        notes.append(no_self_words(own))
    else:
        notes.append(
            f"Self-agreement on {counted(own.cells, 'cell')}: {_brief(own.match_rate)}. "
            f"On stated values, to set beside F1: {_brief(own.positive_agreement)}."
        )
    notes += [
        f"{name} was on screen while {run.on_screen:,} of the {counted(run.tally.cells, 'cell')} were "
        "labelled, which may flatter it."
        for name, run in scores.runs.items()
        if run.on_screen
    ]
    if len(trend := report.trend[-_MOST_IN_TREND:]) > 1:
        line = "".join(_LEVELS[min(7, int(f1 * 8))] for _, f1 in trend)
        ends = " to ".join(f"{rounded(f1)} ({run})" for run, f1 in (trend[0], trend[-1]))
        notes.append(f"F1 of {len(trend)} runs on this gold, oldest first: {line}  {ends}.")
    return Section("Runs, by whole cell" if scores.fields_with_parts else "Runs", rows, notes)


def _run(name: str, run: RunScore, report: ScoreReport) -> Iterator[Section]:
    scores = report.scores
    rows: list[Sequence[object]] = [["metric", "value (95% interval)", "", "count", "abstaining"]]
    rows += [
        [metric_named(key).title, _brief(each), _bar(each), _count(each), _floor(scores.floor.metrics[key])]
        for key, each in _metrics(run, scores).items()
        if run.flags or not key.startswith("flag_")
    ]
    yield Section(name, rows, list(_gaps(run, scores)))
    if scores.fields_with_parts and run.parts.fields:
        yield _parts(name, run)
    rows = [["field", "P", "R", "F1", "", "missed", "invented", "wrong", "right when"]]
    for field, part in run.fields.items():
        t, shares = part.tally, (_short(each) for each in (part.precision, part.recall, part.f1))
        rows.append([field, *shares, _bar(part.f1), t.missed, t.invented, t.wrong, scores.field_rules[field]])
    if run.fields:
        dashes = any("–" in row[1:4] for row in rows)
        title = "fields, by whole cell" if scores.fields_with_parts else "fields"
        yield Section(f"{name}: {title}", rows, ["A dash is not measured."] if dashes else [])
    yield from _slices(name, run, report)
    for classes in run.classes:
        yield _classes(name, classes)
    if run.calibration:
        rows = [["confidence", "mean", "right", "accuracy", ""]]
        for bucket in run.calibration:
            mean = "–" if bucket.mean_confidence is None else f"{bucket.mean_confidence:.3f}"
            rows.append(
                [bucket.name, mean, _count(bucket.accuracy), _brief(bucket.accuracy), _bar(bucket.accuracy)]
            )
        covered = sum(bucket.accuracy.total or 0 for bucket in run.calibration)
        yield Section(
            f"{name}: calibration, on the {covered:,} of {run.tally.cells:,} cells with a confidence", rows
        )
    if run.thresholds:
        rows = [["confidence from", "precision", "at least", "coverage"]]
        rows += [
            [
                least_words(t.least),
                _brief(t.precision),
                f"{int(t.precision_at_least * 1000) / 1000:.3f}",
                _short(t.coverage),
            ]
            for t in run.thresholds
        ]
        yield Section(
            f"{name}: thresholds",
            rows,
            ["The bounds under 'at least' all hold at once, with 95% confidence."],
        )
    if run.flags:
        yield _flags(name, run.flags)


def _parts(name: str, run: RunScore) -> Section:
    rows: list[Sequence[object]] = [
        ["field or column", "P", "R", "part F1", "", "right", "missed", "invented", "wrong"]
    ]
    for path, each in run.parts.by_path().items():
        t, shares = each.tally, (_short(each.precision), _short(each.recall))
        if t.cells or path in run.parts.fields:
            f1 = _brief(each.f1) if each.f1.interval else _short(each.f1)
            rows.append([path, *shares, f1, _bar(each.f1), t.right, t.missed, t.invented, t.wrong])
    return Section(f"{name}: parts", rows)


def _short(figure: Figure) -> str:
    return "–" if figure.value is None else _value(figure)


def _floor(figure: Figure) -> str:
    return _count(figure) or _short(figure)


def _gaps(run: RunScore, scores: Scores) -> Iterator[str]:
    if run.documents_without_predictions:
        yield f"No predictions for {counted(run.documents_without_predictions, 'labelled document')}."
    if run.unanswered:
        yield f"Counted as abstentions: {counted(run.unanswered, 'cell')} with a missing or failed answer."
    if run.invalid:
        yield f"Judged as given: {counted(run.invalid, 'value')} that the schema cannot read."
    if not run.flags and scores.cells > run.tally.cells:
        yield "Red flags are not measured: this run answers no checklist."


def _slices(name: str, run: RunScore, report: ScoreReport) -> Iterator[Section]:
    by_part = ["part F1"] if report.scores.fields_with_parts else []
    rows: list[Sequence[object]] = [["slice", "documents", *by_part, "F1", "", "accuracy", "abstaining"]]
    for each in report.slices:
        part, floor = run.slices[each], report.scores.floor.slices[each].accuracy
        part_f1 = [_brief(run.parts.slices[each].f1)] if by_part else []
        rows.append(
            [
                each,
                part.documents,
                *part_f1,
                _brief(part.f1),
                _bar(part.f1),
                _floor(part.accuracy),
                _floor(floor),
            ]
        )
    others = list(dict.fromkeys(slice_key(each) for each in run.slices if each not in report.slices))
    if run.slices:
        yield Section(
            f"{name}: slices",
            rows if len(rows) > 1 else [],
            [f"More with --by: {listed(others)}."] if others else [],
        )


def _classes(name: str, classes: Classes) -> Section:
    labels = ["(not stated)" if label is None else one_line(label, 24) for label in classes.labels]
    matrix = len(labels) <= _MOST_CLASSES
    rows: list[Sequence[object]] = [
        ["gold ↓ predicted →" if matrix else "class", *(labels if matrix else ()), "P", "R"]
    ]
    for label, row, *figures in zip(
        labels, classes.confusion, classes.precision, classes.recall, strict=True
    ):
        rows.append([label, *(row if matrix else ()), *map(_short, figures)])
    notes = [] if matrix else ["The confusion matrix is too wide to show; --json has it."]
    return Section(f"{name}: choices in {listed(list(classes.fields), 6)}", rows, notes)


def _flags(name: str, flags: Flags) -> Section:
    rows: list[Sequence[object]] = [["severity", "TP", "FP", "FN", "P", "R", "F1"]]
    for severity, part in (*flags.severities.items(), ("all", flags.overall)):
        t = part.tally
        rows.append(
            [severity, t.tp, t.fp, t.fn, _value(part.precision), _value(part.recall), _brief(part.f1)]
        )
    notes = [
        f"Violation in {v.doc}: {v.item} was {v.why}." for v in flags.first_violations[:_MOST_VIOLATIONS]
    ]
    return Section(f"{name}: red flags, with {counted(flags.violations, 'violation')}", rows, notes)
