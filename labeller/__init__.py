"""Review contract extractions and turn them into versioned gold data. `docs/python.md` describes this API."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from labeller.core.errors import LabellerError
    from labeller.workspace.api import Cited, Project, ReleasedGold, create_workspace, open_workspace

__all__ = ["Cited", "LabellerError", "Project", "ReleasedGold", "create_workspace", "open_workspace"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # Every command imports this package, and few need the API.
        if name not in __all__:
            raise AttributeError(f"module 'labeller' has no attribute {name!r}")
        from labeller.workspace import api

        return getattr(api, name)
