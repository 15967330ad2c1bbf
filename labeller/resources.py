"""Where the packs, migrations and demo files are, in a checkout or in an installed wheel."""

from pathlib import Path


def resource(name: str) -> Path:
    package = Path(__file__).parent
    installed = package / "_data"
    return (installed if installed.is_dir() else package.parent) / name
