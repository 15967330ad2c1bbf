"""Texts as format 1 stored them: with no reader, hash, notices or layout."""

from dataclasses import replace

from labeller.db import log
from labeller.ingest import freeze_text
from labeller.workspace.inputs.intake import intake


def frozen_by_older_reader(project, name, text, pages=()):
    with project.open() as ws, intake(ws, "add") as taken:
        info, frozen = taken.info(name), replace(freeze_text(text), pages=pages)
        row = log.text_row(name, frozen)
        taken.batch.add(
            row, ws.mark(info, "text", {"edition": row.values[0], "hash": frozen.hash, "file": name})
        )
        taken.set_type(info, None)
