"""Where the user's own keys are, and taking them up."""

import os
from pathlib import Path

from platformdirs import user_config_path

from labeller.tui import bindings


def key_file() -> Path:
    if named := os.environ.get("LABELLER_KEYS"):
        return Path(named)
    return user_config_path("labeller", appauthor=False) / "keys.toml"


def load_keys() -> None:
    """A file that was named must be there. The usual one need not be."""
    file = key_file()
    if os.environ.get("LABELLER_KEYS") or os.path.lexists(file):
        from labeller.tui.remapping import remapped

        bindings.use(remapped(file))
