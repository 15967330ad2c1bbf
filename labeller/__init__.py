"""Review contract extractions and turn them into versioned gold data. `docs/python.md` describes this API."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from labeller.core.errors import LabellerError
    from labeller.workspace.api import Project, ReleasedGold, create_workspace, gate, open_workspace
    from labeller.workspace.inputs.python_values import Cited

__all__ = ["Cited", "LabellerError", "Project", "ReleasedGold", "create_workspace", "gate", "open_workspace"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # Every command imports this package, and few need the API.
        if name not in __all__:
            raise AttributeError(f"module 'labeller' has no attribute {name!r}")
        from labeller.workspace import api
        from labeller.workspace.inputs import python_values

        return getattr(python_values if name == "Cited" else api, name)
