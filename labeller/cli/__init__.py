"""Arguments and printing. Each command imports what it needs when it runs, so that the others start fast."""

import gc
import sys
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module

import typer

from labeller.cli import help_text
from labeller.cli.app import app
from labeller.cli.printing import reader_may_leave
from labeller.core.plain_text import one_line

_WITH_VALUES = ("-w", "--workspace", "--as")
_GLOBAL_OPTIONS = (*_WITH_VALUES, "-q", "--quiet")
_MODULES = (
    "agreement", "annotating", "auditing", "blind", "briefing", "gating", "guidelines", "inbox", "inputs",
    "looking", "predicting", "releases", "run_comparisons", "safety", "samples", "scoring", "spot_checks",
    "teams", "training",
)  # fmt: skip


def with_commands(modules: Sequence[str] = _MODULES) -> typer.Typer:
    """Importing a module registers its commands."""
    for name in modules:
        import_module(f"labeller.cli.{name}")
    help_text.use_for(app)
    return app


def _modules_for(arguments: Sequence[str]) -> tuple[str, ...]:
    """The screen's start does not wait for all the other commands."""
    words = iter(arguments)
    command = next((w for w in words if not (w in _WITH_VALUES and next(words, None))), None)
    return ("annotating",) if command == "review" else _MODULES


@cache
def _command(modules: tuple[str, ...]) -> Callable[..., object]:
    """Typer would build it again for each run in a process, which takes longer than most commands."""
    return typer.main.get_command(with_commands(modules))


def run(arguments: Sequence[str]) -> int:
    """Returns the exit code: 0 on success, 1 when a gate or check fails, 2 on bad input."""
    try:
        code = _command(_modules_for(arguments))(list(arguments), prog_name="labeller", standalone_mode=False)
        with reader_may_leave():
            sys.stdout.flush()
    except typer.Abort:
        return 130
    except typer.TyperException as error:
        print(_usage_words(error), file=sys.stderr)
        return 2
    except SystemExit as stop:
        # Typer exits with 1 when a reader such as `head` has seen enough, but 1 means a failed check here.
        failed = isinstance(stop.code, int) and not isinstance(stop.__context__, BrokenPipeError)
        return int(stop.code or 0) if failed else 0
    except Exception as error:
        from labeller.workspace.error_messages import explained

        if (message := explained(error)) is None:
            raise
        print(f"labeller: {one_line(message)}", file=sys.stderr)
        return 2
    return code if isinstance(code, int) else 0


def _usage_words(error: typer.TyperException) -> str:
    """One line like every other refusal, except that a bare command gets its help."""
    message = error.format_message()
    if message.startswith("Usage:"):
        return message
    if (option := getattr(error, "option_name", "")) in _GLOBAL_OPTIONS and message.startswith("No such"):
        return f"labeller: {option} is a global option; put it before the command"
    command = context.command_path if (context := getattr(error, "ctx", None)) else "labeller"
    return one_line(f"labeller: {message.rstrip('.')} (see `{command} --help`)")


def main() -> None:
    # Imports make many objects and little garbage, so collecting at the default pace only delays the start.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="replace")
    sys.exit(run(sys.argv[1:]))
