"""Arguments and printing. Each command imports what it needs when it runs, so that the others start fast."""

import os
import sys
from collections.abc import Sequence

from labeller.cli import annotating, inputs, looking, releases  # noqa: F401  Importing registers the commands.
from labeller.cli.app import app
from labeller.core.errors import LabellerError
from labeller.core.plain_text import one_line


def run(arguments: Sequence[str]) -> int:
    """Returns the exit code: 0 on success, 1 when a gate or check fails, 2 on bad input."""
    try:
        app(list(arguments), prog_name="labeller")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 0
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        if (message := _explained(error)) is None:
            raise
        print(f"labeller: {one_line(message)}", file=sys.stderr)
        return 2
    return 0


def _explained(error: Exception) -> str | None:
    from labeller.db.connection import DatabaseError, explain

    if isinstance(error, LabellerError):
        return str(error)
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror or error}; check the path, its permissions and the free space"
    if isinstance(error, DatabaseError):
        return f"labeller.db: {explain(error)}"
    if isinstance(error, UnicodeEncodeError):
        return "an argument is not valid text in this terminal's encoding; type it again in UTF-8"
    return None


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="replace")
    sys.exit(run(sys.argv[1:]))
