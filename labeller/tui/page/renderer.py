"""The screen's end of the rendering process. Nothing here waits for it but a thread of its own."""

import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from labeller.pictures.requests import PictureRequest, Tile
from labeller.workspace.originals import Original

Rendered = list[Tile] | str
"""A picture, or why there is none."""


class Renderer:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._process: subprocess.Popen[bytes] | None = None
        self._holds: tuple[subprocess.Popen[bytes], str] | None = None
        """Which process has been sent which original."""

    def start(self) -> "subprocess.Popen[bytes]":
        """A fork of the screen would inherit its threads' locks and its open database."""
        if self._process is None or self._process.poll() is not None:
            self._process = subprocess.Popen(
                # -P keeps the current folder, which may hold anybody's files, off the import path.
                [sys.executable, "-P", "-m", "labeller.pictures"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                start_new_session=True,
            )
        return self._process

    def render(self, request: PictureRequest, original: Future[Original]) -> Future[Rendered]:
        process = self.start()
        is_new, self._holds = self._holds != (process, request.original), (process, request.original)
        return self._thread.submit(_exchange, process, request, original if is_new else None)

    def stop(self) -> None:
        """With the page that it is drawing. The next request starts another."""
        process, self._process = self._process, None
        if process is None:
            return
        if sys.platform == "win32":
            process.kill()
        elif process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        self._thread.submit(_close, process)


def _exchange(
    process: "subprocess.Popen[bytes]", request: PictureRequest, original: Future[Original] | None
) -> Rendered:
    assert process.stdin and process.stdout
    if original and (error := original.exception()):
        # It would take the last document's original for this one.
        process.kill()
        process.wait()
        return f"page {request.raster.page}: {error}"
    file = (original.result().data, original.result().kind == ".pdf") if original else None
    try:
        pickle.dump((request, file), process.stdin)
        process.stdin.flush()
        rendered: Rendered = pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        return f"page {request.raster.page}: the process that draws it has stopped"
    return rendered


def _close(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:
        pass
