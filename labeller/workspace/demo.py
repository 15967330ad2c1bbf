"""The demo workspace: fictional leases, and two invented runs with mistakes planted in them."""

from pathlib import Path

from labeller.resources import resource
from labeller.workspace import files
from labeller.workspace.agreement.blind_sampling import PRACTICE
from labeller.workspace.base import DATABASE, FILES, Workspace
from labeller.workspace.inputs.adding import add_documents
from labeller.workspace.inputs.importing import import_gold, import_predictions
from labeller.workspace.opening import create_workspace, open_workspace
from labeller.workspace.starting_texts import starting_texts

_READY = "demo-ready"


def open_demo(root: Path, annotator: str | None = None) -> Workspace:
    """Made on first use. After that it opens as it was left."""
    material = resource("demo")
    if (root / DATABASE).exists():
        ws = open_workspace(root, annotator)
    else:
        texts = {
            kind: f"{text}\n{files.read_text(material / 'ground_lease' / FILES[kind])}"
            for kind, text in starting_texts("lease", locale="en_US").items()
        }
        ws = create_workspace(root, texts, annotator)
        ws.db.set_local(_READY, False)
    # Every step is harmless to repeat, so a start that was cut short is simply finished.
    if ws.db.local(_READY) is False:
        add_documents(ws, [material / "contracts"], "lease")
        add_documents(ws, sorted(material.glob("ground_lease/*-lease.md")), "ground_lease")
        for run in ("model-b", "model-a"):
            import_predictions(ws, material / f"{run}.jsonl", run)
        import_gold(ws, material / "gold.jsonl", origin="model", reason="written for the demo")
        ws.db.set_local(PRACTICE, True)
        ws.db.set_local(_READY, True)
    return ws
