"""Opening an original in the system's viewer."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path, PurePath

from labeller.core.document import DOCUMENT_EXTENSIONS, stem
from labeller.core.errors import LabellerError
from labeller.workspace.originals import Original

_SECONDS_TO_FAIL = 3
"""An opener that is still running by then is taken to be the viewer itself."""


def copy_for_viewer(folder: Path, doc: str, original: Original) -> Path:
    """The extension chooses the program, and an opener may hand the name to a shell: neither is trusted."""
    if original.kind not in DOCUMENT_EXTENSIONS:
        raise LabellerError("The original is not of a kind that labeller reads, so it is not opened.")
    name = "-".join(re.findall(r"[A-Za-z0-9]+", stem(PurePath(doc).name)))[:60]
    path = folder / f"{name or 'original'}-{original.hash[-8:]}{original.kind}"
    if not path.exists():
        path.write_bytes(original.data)
        # A change that was saved to this copy would be lost with it.
        path.chmod(0o400)
    return path


def open_in_viewer(path: Path) -> None:
    if sys.platform == "win32":
        return os.startfile(path)
    opener = "open" if sys.platform == "darwin" else "xdg-open"
    meanwhile = f"Until the screen closes, a copy is at {path}"
    if not (program := shutil.which(opener)):
        raise LabellerError(f"There is no {opener} here to start a viewer. {meanwhile}")
    null = subprocess.DEVNULL
    process = subprocess.Popen([program, path], stdin=null, stdout=null, stderr=null, start_new_session=True)
    try:
        if process.wait(_SECONDS_TO_FAIL):
            raise LabellerError(f"{opener} could not open a {path.suffix} file here. {meanwhile}")
    except subprocess.TimeoutExpired:
        return None
    return None
