"""Have LibreOffice turn a .doc, .rtf or .odt file into a .docx."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from labeller.core.errors import LabellerError
from labeller.ingest import limits

_OFF_THE_PATH = (
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.exe",
)
_SIGNATURES = {b"\xd0\xcf\x11\xe0": ".doc", b"{\\rtf": ".rtf", b"PK\3\4": ".odt"}
_DELETED = re.compile(rb"\\\\|\\deleted(?![a-z])(\d*)")
_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
</item>
</oor:items>"""


def find_libreoffice() -> str | None:
    return next(filter(None, map(shutil.which, ("soffice", "libreoffice", *_OFF_THE_PATH))), None)


def as_docx(data: bytes, name: str) -> bytes:
    # LibreOffice would open any other bytes as plain text, and report success.
    extension = next((kind for start, kind in _SIGNATURES.items() if data.startswith(start)), None)
    if extension is None or (extension == ".odt" and b"opendocument.text" not in data):
        raise LabellerError(f"{name}: damaged, or not the kind of file that its name says; save it as .docx")
    if (program := find_libreoffice()) is None:
        raise LabellerError(f"{name}: needs LibreOffice to be read; install it, or save the file as .docx")
    with TemporaryDirectory(prefix="labeller-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        # Given a profile that is in use, LibreOffice hands the job to that process, or drops it.
        profile = folder / "profile"
        (profile / "user").mkdir(parents=True)
        (profile / "user" / "registrymodifications.xcu").write_text(_SETTINGS, "utf-8")
        source, result = folder / f"document{extension}", folder / "document.docx"
        source.write_bytes(_guarded_rtf(data) if extension == ".rtf" else data)
        options = ["--headless", "--norestore", "--convert-to", "docx:MS Word 2007 XML", "--outdir", scratch]
        status = _run([program, f"-env:UserInstallation={profile.as_uri()}", *options, str(source)], scratch)
        if status is None:
            raise LabellerError(
                f"{name}: LibreOffice needs more than {limits.LIBREOFFICE_SECONDS} seconds to read it; "
                "save it as .docx"
            )
        if status or not result.is_file():
            raise LabellerError(
                f"{name}: LibreOffice Writer could not open it; it may be damaged or have a password, "
                "so open it and save it as .docx"
            )
        limits.check(name, result.stat().st_size, limits.FILE_BYTES, "bytes")
        return result.read_bytes()


def _guarded_rtf(data: bytes) -> bytes:
    """LibreOffice 7.4 loses some deletions that are not also struck, and the last paragraph's list level."""
    data = _DELETED.sub(lambda word: word[0] if word[1] is None else rb"\strike" + word[1] + word[0], data)
    body, brace, rest = data.rpartition(b"}")
    return body + rb"\pard\plain\par" + brace + rest if body.rstrip().endswith(rb"\par") else data


def _run(command: list[str], scratch: str) -> int | None:
    """The exit status, or None if time ran out."""
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "TMPDIR": scratch},
        start_new_session=True,
    ) as process:
        try:
            return process.wait(limits.LIBREOFFICE_SECONDS)
        except subprocess.TimeoutExpired:
            return None
        finally:
            if process.returncode is None:
                _end(process)


def _end(process: subprocess.Popen[bytes]) -> None:
    """`soffice` only starts the process that does the work, so the whole group must go."""
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
