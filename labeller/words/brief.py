"""A brief as Markdown, as a GitHub comment and as JSON.

Outside a fence stand only our own words and numbers. Inside one, each text takes one line after its label,
so that it cannot pass for another line either.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import asdict, replace

from labeller.core.exact_json import dumps, pretty
from labeller.core.plain_text import counted, fence, one_line
from labeller.quality.score.brief import (
    BRIEF_FORMAT,
    NOTICE,
    Brief,
    Excerpt,
    Failure,
    FailureKind,
    Shown,
    by_kind,
)
from labeller.quality.score.metrics import BY_PART

LONGEST_LINE = 700
LONGEST_VALUE = 2_000
_UNBOUNDED = ("expected", "actual", "expected_words", "actual_words", "why", "run_quote", "reason", "notes")
GITHUB_LIMIT = 65_536
_TITLES: dict[FailureKind, str] = {
    "violation": "Checklist violation",
    "invented": "Invented value",
    "wrong": "Wrong value",
    "missed": "Missed value",
}
_NEXT = (
    "Where the gold is wrong, correct it with `labeller review DOC`. "
    "`labeller show DOC` prints a document with all its answers."
)


def _fenced(lines: Iterable[tuple[str, str | None]]) -> str:
    kept = [(label, _clipped(text)) for label, text in lines if text]
    width = max(len(label) for label, _ in kept) + 2
    body = "\n".join(f"{label + ':':{width}}{text}" for label, text in kept)
    ticks = fence(body, 3)
    return f"{ticks}text\n{body}\n{ticks}"


def _clipped(text: str) -> str:
    line = one_line(text)
    over = len(line) - LONGEST_LINE
    return f"{line[:LONGEST_LINE]}… [{counted(over, 'character')} cut]" if over > 20 else line


def _excerpt(excerpt: Excerpt | None) -> str | None:
    if excerpt is None:
        return None
    parts = [
        excerpt.place and f"[{excerpt.place}]",
        excerpt.text,
        excerpt.more and f"[{counted(excerpt.more, 'more character')} in the clause]",
    ]
    return " ".join(str(part) for part in parts if part)


def _failure(number: int, each: Failure, first: int) -> str:
    """`first` is the number of the document's first failure, which has its notes."""
    notes = " / ".join(each.notes)
    diagnoses = f" (diagnosis {', '.join(map(str, each.diagnoses))})" if each.diagnoses else ""
    same_place = each.run_clause is not None and each.run_clause == each.gold_clause
    values = [("gold → run", line) for line in each.differences]
    lines = [
        ("document", each.doc + " (held out)" * each.held_out),
        ("field", each.field),
        *(values or [("expected", each.expected_words), ("actual", each.actual_words)]),
        ("confidence", None if each.confidence is None else str(each.confidence)),
        ("why", each.why),
        ("match rule", each.match_rule),
        ("gold clause", _excerpt(each.gold_clause)),
        ("gold anchor", each.gold_anchor),
        ("run clause", "the same" if same_place else _excerpt(each.run_clause)),
        ("run quote", each.run_quote),
        ("run anchor", each.run_anchor),
        ("guideline", each.rule and each.rule + ", cited by the label" * each.rule_cited),
        ("labelled by", each.labelled_by),
        ("reason", each.reason),
        ("notes", f"as in failure {first}" if notes and first < number else notes),
        ("tags", ", ".join(each.tags)),
    ]
    return f"### {number}. {_TITLES[each.kind]}{diagnoses}\n\n{_fenced(lines)}"


def _tally(failures: Iterable[Failure]) -> str:
    return ", ".join(f"{count:,} {kind}" for kind, count in by_kind(failures).items())


def _headline(brief: Brief) -> str:
    return f"{counted(len(brief.failures), 'failure')} in {counted(brief.cells, 'labelled cell')}"


def _guidelines(brief: Brief, shown: Shown) -> dict[str, str]:
    rules = (each.rule for each in brief.failures[: shown.failures])
    return {rule: brief.guidelines[rule] for rule in rules if rule and rule in brief.guidelines}


def _cut(brief: Brief, shown: Shown) -> str:
    cut = shown.cut(brief)
    parts = []
    if cut["failures"]:
        kinds = _tally(brief.failures[shown.failures :])
        parts.append(f"{cut['failures']:,} of {counted(len(brief.failures), 'failure')} ({kinds})")
    if cut["metrics"]:
        parts.append(counted(cut["metrics"], "metric"))
    if cut["diagnoses"]:
        parts.append(counted(cut["diagnoses"], "diagnosis", "diagnoses"))
    return f"**Cut to fit the budget:** {', '.join(parts)}." if parts else ""


def _body(brief: Brief, shown: Shown) -> list[str]:
    fields = Counter(each.field for each in brief.failures).most_common()
    heading = [("run", one_line(brief.run, 100)), ("gold", brief.gold), ("match rules", brief.rules)]
    if shown.metrics:
        heading += [("warning", brief.selection_warning or "")]
        heading += [("failures", _tally(brief.failures))]
        heading += [("by field", ", ".join(f"{name} {count:,}" for name, count in fields))]
    blocks = [f"> {NOTICE} They stand only inside fences.", _fenced(heading)]
    if brief.unlabelled:
        blocks.append(f"Not scored: {counted(brief.unlabelled, 'cell')} with no gold label.")
    blocks += [*brief.caveats, _cut(brief, shown)]
    if shown.metrics:
        metrics = brief.metrics[: shown.metrics]
        lines = (f"- **{each.words}** {each.figure.words()}. {each.meaning}" for each in metrics)
        blocks += ["## Scores", "Brackets hold a 95% interval over documents.", "\n".join(lines)]
    if shown.diagnoses:
        blocks.append("## Diagnosis")
    for number, each in enumerate(brief.diagnoses[: shown.diagnoses], 1):
        found = _fenced([("found", each.finding), ("such as", ", ".join(each.examples))])
        blocks += [f"### Diagnosis {number}", found, each.advice]
    if shown.failures:
        blocks += ["## Failures, worst first", _NEXT]
    firsts: dict[str, int] = {}
    for number, failure in enumerate(brief.failures[: shown.failures], 1):
        blocks.append(_failure(number, failure, firsts.setdefault(failure.doc, number)))
    if rules := _guidelines(brief, shown):
        blocks += [
            "## Guidelines",
            _fenced(
                ("rule", text if text.startswith(rule) else f"{rule} {text}") for rule, text in rules.items()
            ),
        ]
    return list(filter(None, blocks))


def as_markdown(brief: Brief, shown: Shown) -> str:
    return "\n\n".join([f"# {_headline(brief)}", *_body(brief, shown)]) + "\n"


def as_github(brief: Brief, shown: Shown) -> str:
    # The empty lines end the HTML blocks. Without them a fence inside would not be read as one.
    opening = f"<details>\n<summary>labeller: {_headline(brief)}</summary>"
    return "\n\n".join([opening, *_body(brief, shown), "</details>"]) + "\n"


def _shortened(failure: Failure) -> Failure:
    """One huge value must not crowd out every other failure."""
    starts: dict[str, Any] = {}
    cut = {}
    for key in _UNBOUNDED:
        text = value if isinstance(value := getattr(failure, key), str) else dumps(value)
        if len(text) > LONGEST_VALUE:
            start, cut[key] = text[:LONGEST_VALUE], len(text) - LONGEST_VALUE
            starts[key] = (start,) if key == "notes" else start
    starts["differences"] = tuple(map(_clipped, failure.differences))
    return replace(failure, **starts, shortened=cut)


def as_json(brief: Brief, shown: Shown) -> str:
    metrics = brief.metrics[: shown.metrics]
    text = pretty(
        {"labeller_brief": BRIEF_FORMAT, "notice": NOTICE}
        | asdict(brief)
        | {
            "metrics": [each for each in metrics if each.name not in BY_PART],
            "part_metrics": [each for each in metrics if each.name in BY_PART],
            "diagnoses": brief.diagnoses[: shown.diagnoses],
            "failures": [_shortened(each) for each in brief.failures[: shown.failures]],
            "guidelines": _guidelines(brief, shown),
            "failures_by_kind": by_kind(brief.failures),
            "cut": shown.cut(brief) | {"failures_by_kind": by_kind(brief.failures[shown.failures :])},
        }
    )
    # Escaped here and not when printed, since the escapes count towards the budget.
    return (
        re.sub("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]", lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"
    )


FORMATS: dict[str, Callable[[Brief, Shown], str]] = {"md": as_markdown, "github": as_github, "json": as_json}
