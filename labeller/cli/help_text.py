"""The help: commands grouped by task, and values described without Python's names for them."""

import re
from typing import Any

from typer import Typer
from typer.core import TyperCommand, TyperGroup

TASKS = {
    "Start": ("demo", "init"),
    "Bring in": ("add", "import"),
    "Build an extractor": ("schema", "predict"),
    "Label": ("review", "label", "undo", "mark"),
    "Look": ("status", "show", "log", "search", "guidelines"),
    "Measure agreement": ("blind", "agreement", "anchoring", "reconcile"),
    "Work as a team": ("assign", "sync", "join", "reply", "inbox", "training"),
    "Find errors": ("audit", "spot-check"),
    "Release": ("release", "diff", "changelog", "export"),
    "Score": ("sample", "score", "compare", "gate", "brief"),
    "Keep safe": ("verify", "backup", "purge"),
}
_TYPE = re.compile(r" <[^|>]*>")
_NO_LIMIT = 2**53


def _range_words(found: re.Match[str]) -> str:
    least, most = found["low"] or found["least"], found["high"]
    return f"{least} to {int(most):,}" if most and int(most) < _NO_LIMIT else f"at least {least}"


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        pieces = (each.replace("[[", "[").replace("]]", "]") for each in super().collect_usage_pieces(ctx))
        return [re.sub("[{}]", "", each).upper() for each in pieces]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        rows: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for each in self.get_params(ctx):
            if record := each.get_help_record(ctx):
                is_option = each.param_type_name == "option"
                name = _TYPE.sub(f" {each.name}".upper() if is_option else "", record[0])
                words = re.sub(r"(?P<low>\d+)<=x<=(?P<high>\d+)|x>=(?P<least>\d+)", _range_words, record[1])
                rows["Options" if is_option else "Arguments"].append(
                    (name if is_option else name.upper(), words)
                )
        for title, own in rows.items():
            if own:
                with formatter.section(title):
                    formatter.write_dl(own)


class Commands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        longest = max(map(len, self.commands))
        for task, names in TASKS.items():
            with formatter.section(task):
                # A summary is wrapped, since one that is cut loses its point.
                formatter.write_dl(
                    [(n.ljust(longest), self.commands[n].get_short_help_str(200)) for n in names]
                )


def use_for(app: Typer) -> None:
    for command in app.registered_commands:
        command.cls = Command
    for group in app.registered_groups:
        assert group.typer_instance
        use_for(group.typer_instance)
