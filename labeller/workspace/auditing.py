"""Auditing the current gold. It only reads."""

from labeller.core.checks import broken_checks
from labeller.quality.audit.findings import Audit, Suspect
from labeller.workspace.base import Workspace
from labeller.workspace.gold_sets import included_dossiers


def audit(ws: Workspace) -> Audit:
    suspects = []
    for dossier in included_dossiers(ws, "Auditing"):
        values = {name: cell.value for name, cell in dossier.cells.items() if cell.state == "gold"}
        for broken in broken_checks(dossier.kind, values) if dossier.kind else ():
            suspects += [Suspect(dossier.info.id, name, (broken.words,)) for name in broken.fields]
    return Audit(suspects, [])
