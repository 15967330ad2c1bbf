"""Keeping the answers from an annotator whose blind pass is open, unless they ask and it is recorded."""

from collections.abc import Collection

from labeller.core.errors import LabellerError
from labeller.db import log
from labeller.workspace.base import Workspace
from labeller.workspace.blind_passes import BlindPass, answers, open_pass


def hidden_documents(ws: Workspace) -> set[str]:
    """A pass with no cell left is closed here, since its answers are about to be seen."""
    blind = open_pass(ws)
    if blind is None:
        return set()
    if all(second for _, second in answers(ws, blind).values()):
        close_pass(ws)
        ws.notices.append("Your blind pass had no cell left, and is now finished.")
        return set()
    return set(log.infos(ws.db, list(blind.baseline))) - set(blind.revealed)


def reveal(ws: Workspace, docs: Collection[str]) -> None:
    with ws.db.writing():
        if blind := open_pass(ws):
            log.insert(ws.db, [ws.record("blind-revealed", {"pass": blind.id, "docs": sorted(docs)})])


def close_pass(ws: Workspace) -> BlindPass:
    with ws.db.writing():
        blind = open_pass(ws)
        if blind is None:
            raise LabellerError(
                f"{ws.annotator} has no open blind pass; start one with `labeller blind start`"
            )
        standing = [second.id for _, second in answers(ws, blind).values() if second]
        log.insert(ws.db, [ws.record("blind-closed", {"pass": blind.id, "events": standing})])
    return blind
