"""The demo workspace: fictional leases, and two invented runs with mistakes planted in them."""

from pathlib import Path

from labeller.resources import resource
from labeller.workspace.agreement.blind_sampling import PRACTICE
from labeller.workspace.base import DATABASE, Workspace
from labeller.workspace.inputs.adding import add_documents
from labeller.workspace.inputs.importing import import_gold, import_predictions
from labeller.workspace.opening import create_workspace, open_workspace
from labeller.workspace.starting_texts import starting_texts

_READY = "demo-ready"


def open_demo(root: Path, annotator: str | None = None) -> Workspace:
    """Made on first use. After that it opens as it was left."""
    if (root / DATABASE).exists():
        ws = open_workspace(root, annotator)
    else:
        ws = create_workspace(root, starting_texts("lease", locale="en_US"), annotator)
        ws.db.set_local(_READY, False)
    # Every step is harmless to repeat, so a start that was cut short is simply finished.
    if ws.db.local(_READY) is False:
        material = resource("demo")
        add_documents(ws, [material / "contracts"])
        for run in ("model-b", "model-a"):
            import_predictions(ws, material / f"{run}.jsonl", run)
        import_gold(ws, material / "gold.jsonl", origin="model", reason="written for the demo")
        ws.db.set_local(PRACTICE, True)
        ws.db.set_local(_READY, True)
    return ws
