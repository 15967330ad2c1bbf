"""Spelling an export's ids so that a harness can join them to its predictions."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from msgspec import structs

from labeller.core.document import stem
from labeller.core.errors import LabellerError, suggestion
from labeller.core.plain_text import counted
from labeller.core.records import Release, RunIds
from labeller.core.release import Gold, GoldDocument
from labeller.db import log
from labeller.workspace.base import Workspace

_WAYS: dict[str, Callable[[str], str]] = {"file": str, "stem": stem}


def respelt(ws: Workspace, release: Release, gold: Gold, ids: str | None) -> tuple[Gold, list[str]]:
    """With a warning for each run that spells them otherwise."""
    if ids and ids not in (*_WAYS, *ws.runs):
        raise LabellerError(
            f"--ids {ids}: that is no way to spell them; {suggestion(ids, [*_WAYS, *ws.runs])}"
        )
    spellings = {document.id: document.spelling for document in gold.documents()}
    differing = {record.body.run: record.body.spellings for record in log.records(ws.db, RunIds)}
    by_run: dict[str, dict[str, str]] = {run: {} for run in ws.runs}
    for doc, runs in log.runs_of(ws.db, list(spellings)).items():
        for run in runs:
            by_run[run][doc] = differing.get(run, {}).get(doc, doc)
    if ids in _WAYS:
        spellings = {doc: _WAYS[ids](doc) for doc in spellings}
    elif ids:
        spellings |= by_run[ids]
    else:
        # The newest of the release's time wins, so that a later run does not change the export.
        known = [run for run, record in ws.runs.items() if record.time <= release.time]
        imported = log.documents_with_imports(ws.db)
        for run in (*reversed([run for run in ws.runs if run not in known]), *known):
            spellings |= {doc: spelt for doc, spelt in by_run[run].items() if doc not in imported}
    for spelt, times in Counter(spellings.values()).most_common(1):
        if times > 1:
            raise LabellerError(f"{times} documents would have the id {spelt!r}; pass --ids file")

    def spelt_so(document: GoldDocument) -> GoldDocument:
        return structs.replace(document, spelling=spellings[document.id])

    warnings = []
    for run, own in by_run.items():
        if others := [doc for doc, spelt in own.items() if spelt != spellings[doc]]:
            warnings.append(
                f"The run {run} spells {counted(len(others), 'id')} otherwise, as {own[others[0]]!r} for "
                f"{spellings[others[0]]!r}, so a harness would not join them; --ids {run} spells "
                "them its way."
            )
    return replace(gold, documents=lambda: map(spelt_so, gold.documents())), warnings
