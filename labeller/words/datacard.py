"""The page that tells a reader of an export what the gold covers, and how far it can be trusted."""

from collections import Counter
from collections.abc import Sequence

from labeller.core.datacard import Datacard, WorkspaceFacts
from labeller.core.plain_text import code, counted, markdown
from labeller.core.records import Sample, Withheld
from labeller.quality.agreement_report import Measurements
from labeller.quality.statistics.figures import rounded
from labeller.words.changelog import bullets
from labeller.words.measurements import measurement_blocks
from labeller.words.run_shifts import warning_words

_COLUMNS = {
    "stated": "Stated",
    "not_stated": "Not stated",
    "unlabelled": "Unlabelled",
    "withheld": "Withheld",
}
_ORIGINS = {"human": "People", "model": "Models", "unknown": "Unknown"}


_HOWS = {
    "accepted": "Accepted: a prediction, taken as it was",
    "corrected": "Corrected: in place of a prediction or of earlier gold",
    "entered": "Entered, with no prediction to accept",
    "confirmed": "Confirmed: an imported or model label, given again here",
    "adjudicated": "Adjudicated: a disagreement, settled",
    "imported": "Imported: neither accepted nor corrected here",
}


def datacard_text(
    card: Datacard,
    facts: WorkspaceFacts,
    withheld: Sequence[Withheld],
    measurements: Measurements,
    selection_warning: str | None,
    samples: Sequence[Sample],
) -> str:
    """As Markdown, less the title."""
    counts = card.counts()
    stated = counts["labels"] - counts["not_stated"]
    evidence = f"Stated values with evidence in the text: {_share(card.with_evidence, stated)}."
    if card.cited_only:
        evidence += f" With an imported clause citation and no quote: {card.cited_only:,}."
    blocks = [
        "## Size",
        f"{counted(counts['labels'], 'label')}, of which {stated:,} stated and {counts['not_stated']:,} "
        f"not stated. {counted(counts['documents'], 'document')}: {card.textless:,} without text, "
        f"{len(card.held_out):,} held out.",
        *_coverage(card, counts),
        *_chosen(card, selection_warning, samples),
        *_left_out(withheld, card.settings.excluded, facts.untyped),
        *_notices(card),
        *_who(card),
        *_how(card),
        "## Evidence",
        evidence,
        *_guidelines(card, facts),
        *measurement_blocks(measurements),
        *_held_out_blocks(card),
    ]
    return "\n\n".join(blocks)


def _coverage(card: Datacard, counts: dict[str, int]) -> list[str]:
    blocks = [
        "## Coverage",
        f"Cells with a label: {_share(counts['labels'], counts['cells'])}. "
        "*Not stated* says that the document does not give the value. An *unlabelled* cell says nothing. "
        "A *withheld* cell was flagged, disputed or stale.",
    ]
    for kind, count in sorted(card.documents.items()):
        rows = [
            [markdown(name), *(f"{card.cells[kind, name, column]:,}" for column in _COLUMNS)]
            for name in card.settings.schema.types[kind].active
        ]
        blocks += [
            f"### {code(kind)} ({counted(count, 'document')})",
            _table(["Field", *_COLUMNS.values()], rows),
        ]
    return blocks


def _chosen(card: Datacard, warning: str | None, samples: Sequence[Sample]) -> list[str]:
    blocks = [warning_words(warning)] if warning else []
    if card.queues.keys() - {None}:
        rows = [
            [markdown(queue) if queue else "(none: imported, typed or gone to by hand)", f"{count:,}"]
            for queue, count in card.queues.most_common()
        ]
        blocks.append(_table(["The queue that led to the first label", "Cells"], rows))
    if samples:
        sample, draws = samples[-1], sum(not each.extensions for each in samples)
        blocks.append(
            f"A stratified random sample holds {sample.drawn:,} of {counted(sample.size, 'cell')} (seed "
            f"{sample.seed}; draw {draws:,}, extended {counted(sample.extensions, 'time')}). A "
            "native export's "
            "manifest.json has each cell's chance, by which `labeller gate --sample` estimates for them all."
        )
    return ["## How the cells were chosen", *blocks] if blocks else []


def _notices(card: Datacard) -> list[str]:
    if not card.notices:
        return []
    lines = [f"{code(doc)}: {markdown('; '.join(each), 600)}" for doc, each in sorted(card.notices.items())]
    return [
        "## Notices from reading",
        f"Something was left out, taken on trust or read by OCR in {counted(len(lines), 'document')}. "
        "Labels rest on the frozen text, so a value on a page that was not read may be labelled not stated.",
        bullets(lines),
    ]


def _who(card: Datacard) -> list[str]:
    totals: Counter[tuple[str, bool]] = Counter()
    sources = []
    for (annotator, origin, how, imported), count in sorted(card.sources.items()):
        totals[origin, imported] += count
        way = f"imported (its file says {how})" if imported and how != "imported" else how
        sources.append([*map(markdown, (annotator, origin, way)), f"{count:,}"])
    rows = [
        [name, f"{here:,}", f"{imports:,}", _percent(here + imports, totals.total())]
        for origin, name in _ORIGINS.items()
        for here, imports in [(totals[origin, False], totals[origin, True])]
    ]
    by_key = (
        f"Decided key by key: {counted(card.by_key, 'object')}. Each of their keys counts as a label here, "
        "in the next section and under Guidelines."
    )
    return [
        "## Who labelled",
        *([by_key] if card.by_key else []),
        _table(["Origin", "Labelled here", "Imported", "Share"], rows),
        "An origin is declared, and nothing checks it. That of an import is what the importer or the "
        "file said, and is unknown if neither did. Whoever imported a label need not have made it.",
        _table(["Entered by", "Origin", "How", "Labels"], sources),
    ]


def _how(card: Datacard) -> list[str]:
    hows: Counter[str] = Counter()
    for (_, _, how, imported), count in card.sources.items():
        hows["imported" if imported else how] += count
    total, here = hows.total(), hows.total() - hows["imported"]
    rows = [[words, f"{hows[how]:,}", _percent(hows[how], total)] for how, words in _HOWS.items()]
    shown = (
        f"Unassisted, with the predictions hidden on purpose: {_share(card.unassisted, total)}. "
        f"Made with a prediction recorded as on screen: {_share(card.assisted, total)}. "
        if here
        else "The unassisted share is not measured, as every label was imported. "
    )
    unknown = "What the author of an imported label saw is not known." if hows["imported"] else ""
    return [
        "## How the labels were made",
        _table(["How", "Labels", "Share"], rows),
        (shown + unknown).strip(),
        *[f"With accepted alternatives, which count as right too: {counted(card.alternatives, 'label')}."]
        * bool(card.alternatives),
    ]


def _held_out_blocks(card: Datacard) -> list[str]:
    if not card.held_out:
        return ["## Held-out documents", "No document is marked as held out."]
    return [
        "## Held-out documents",
        f"{counted(len(card.held_out), 'document')} with {counted(card.held_out_labels, 'label')}, "
        "marked as held out and included in the export. Whether a system has seen them is not measured.",
        bullets([code(doc) for doc in card.held_out]),
    ]


def _guidelines(card: Datacard, facts: WorkspaceFacts) -> list[str]:
    guidelines = card.settings.guidelines
    words = (
        f"Version {facts.guidelines_name} of {facts.guidelines_time[:10]} "
        f"({code(guidelines.hash[:19])}), with "
        f"{counted(len(guidelines.rules), 'rule')}; manifest.json has its text. "
        f"Labels made here under another version: {card.earlier_guidelines:,}. "
        f"Labels not looked at again since a rule that bears on them changed: {facts.unreviewed:,}."
    )
    if any(imported for *_, imported in card.sources):
        words += " Which guidelines an imported label followed is not known."
    return ["## Guidelines", words]


def _left_out(withheld: Sequence[Withheld], excluded: dict[str, str], untyped: int) -> list[str]:
    states = ", ".join(f"{n:,} {state}" for state, n in sorted(Counter(c.state for c in withheld).items()))
    blocks = ["## Withheld and excluded"]
    if withheld:
        lines = [
            f"{code(cell.doc)} {code(cell.field)}: {cell.state}"
            + (f" ({markdown(cell.reason, 200)})" if cell.reason else "")
            for cell in withheld
        ]
        blocks += [
            f"Withheld: {counted(len(withheld), 'cell')} ({states}). No score counts them, and leaving out "
            "hard cases can flatter a model.",
            bullets(lines, rest="; manifest.json has them all"),
        ]
    else:
        blocks.append("No cell is withheld.")
    if excluded:
        lines = [f"{code(doc)}: {markdown(why, 200)}" for doc, why in sorted(excluded.items())]
        blocks += [
            f"Excluded: {counted(len(excluded), 'document')}.",
            bullets(lines, rest="; manifest.json has them all"),
        ]
    else:
        blocks.append("No document is excluded.")
    if untyped:
        blocks.append(f"Left out for want of a type: {counted(untyped, 'document')}.")
    return blocks


def _percent(part: int, whole: int) -> str:
    return rounded(part / whole, ".1%") if whole else "–"


def _share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,}" + (f" ({_percent(part, whole)})" if whole else "")


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
