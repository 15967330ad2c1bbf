"""The score as JSON."""

from typing import Any

from msgspec.structs import asdict

from labeller.quality.score.report import ScoreReport
from labeller.quality.score.scores import GroupScore, RunScore, Tally
from labeller.quality.score.thresholds import lowest_that_holds
from labeller.quality.statistics.figures import Figure


def report_json(report: ScoreReport) -> dict[str, Any]:
    scores, own = report.scores, report.self_agreement
    return {
        **asdict(scores),
        "release": report.version,
        "runs": {name: _run(run) | _threshold(run, report) for name, run in scores.runs.items()},
        "floor": {key: each for key, each in _run(scores.floor).items() if key in (*_FLOOR, "metrics")},
        "self_agreement": None
        if isinstance(own, str)
        else {key: getattr(own, key) for key in ("cells", "documents", "match_rate", "positive_agreement")},
        "hidden_documents": report.hidden,
        "trend": [{"run": run, "f1": f1} for run, f1 in report.trend],
    }


_HEADLINE = ("precision", "recall", "f1")
_FLOOR = ("tp", "fp", "fn", "f1", "f1_interval")


def _threshold(run: RunScore, report: ScoreReport) -> dict[str, Any]:
    """None is named on cells that are unlike the rest, since it would not hold for the others."""
    found = lowest_that_holds(run.thresholds, report.wanted_precision)
    least = found.least if found and not report.scores.selection_warning else None
    return {"wanted_precision": report.wanted_precision, "threshold": least}


def _counts(tally: Tally) -> dict[str, int]:
    return {"tp": tally.tp, "fp": tally.fp, "fn": tally.fn, **asdict(tally)}


def _figures(figures: dict[str, Figure]) -> dict[str, Any]:
    values = {name: figure.value for name, figure in figures.items()}
    return values | {f"{name}_interval": figure.interval for name, figure in figures.items()}


def _group(part: GroupScore) -> dict[str, Any]:
    figures = {name: getattr(part, name) for name in ("precision", "recall", "f1", "accuracy")}
    return {**_counts(part.tally), **_figures(figures), "documents": part.documents}


def _metric(figure: Figure) -> dict[str, Any]:
    """A share of nothing is 0 of 0, and has no value. F1 and means are no shares, and have no counts."""
    return asdict(figure) | ({"hits": 0, "total": 0} if figure.status == "not_measured" else {})


def _run(run: RunScore) -> dict[str, Any]:
    flags = run.flags and {
        **_group(run.flags.overall),
        "severities": {name: _group(part) for name, part in run.flags.severities.items()},
        "violations": run.flags.violations,
        "first_violations": run.flags.first_violations,
    }
    return {
        **_counts(run.tally),
        **_figures({name: run.metrics[name] for name in _HEADLINE}),
        "macro": _figures({name: run.metrics[f"macro_{name}"] for name in _HEADLINE}),
        **{key: each for key, each in asdict(run).items() if key != "tally"},
        "metrics": {name: _metric(figure) for name, figure in run.metrics.items()},
        "fields": {name: _group(part) for name, part in run.fields.items()},
        "slices": {name: _group(part) for name, part in run.slices.items()},
        "flags": flags,
        "parts": _parts(run),
    }


def _parts(run: RunScore) -> dict[str, Any]:
    def group(score: GroupScore) -> dict[str, Any]:
        # Null against null is not counted, which leaves accuracy the same as recall.
        return {
            key: each for key, each in _group(score).items() if not key.startswith(("absent", "accuracy"))
        }

    parts = run.parts
    return {
        **group(parts.overall),
        "macro": _figures({name: run.metrics[f"macro_part_{name}"] for name in _HEADLINE}),
        "fields": {
            name: group(field) | {"columns": {key: group(each) for key, each in parts.columns[name].items()}}
            for name, field in parts.fields.items()
        },
        "slices": {name: group(each) for name, each in parts.slices.items()},
    }
