"""The `guidelines` command."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from labeller.cli.app import AsJson, app, notify, suggest, workspace
from labeller.cli.printing import print_json, say
from labeller.core.errors import LabellerError
from labeller.core.plain_text import counted, one_line
from labeller.words.layout import table

if TYPE_CHECKING:
    from labeller.core.rule_changes import RuleChange
    from labeller.workspace.guideline_history import Version


@app.command()
def guidelines(
    show: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Print the text of the Nth version.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the guidelines' versions, what changed in each, and how often each rule is cited."""
    from labeller.core.events import NO_RULE
    from labeller.workspace import guideline_history
    from labeller.workspace.status import status_of

    with workspace() as ws:
        versions = guideline_history.versions(ws)
        if show is not None:
            if show > len(versions):
                raise LabellerError(f"there is no version {show}; the newest is {len(versions)}")
            text = versions[show - 1].guidelines.text
            return print_json({"number": show, "text": text}) if as_json else say(text.rstrip("\n"))
        cited, gone = guideline_history.citations(ws)
        rules, waiting = ws.guidelines.rules.values(), status_of(ws).queue["rule-changed"]
    if as_json:
        return print_json(
            {
                "versions": [_version_json(version) for version in versions],
                "rules": [
                    {"id": r.id, "title": r.title, "text": r.text, "citations": cited[r.id]} for r in rules
                ],
                "no_rule": cited[NO_RULE],
                "removed_rules_cited": gone,
                "queued": waiting,
            }
        )
    for version in versions:
        say(_version_line(version), *(line for change in version.changes for line in _change_lines(change)))
    rows = [[rule.id, cited[rule.id], one_line(rule.title or rule.text, 60)] for rule in rules]
    rows += [[rule, count, "(no longer in the guidelines)"] for rule, count in gone.items()]
    say("", table([["rule", "cited", ""], *rows, ["–", cited[NO_RULE], "No rule covers this"]]))
    if waiting:
        notify(f"{counted(waiting, 'label was', 'labels were')} made under a rule that has changed since.")
        suggest("review --queue rule-changed")
    return None


def _version_line(version: "Version") -> str:
    from labeller.words.cells import when

    kinds = Counter(change.kind for change in version.changes)
    what = ", ".join(f"{count} {kind}" for kind, count in kinds.items()) or "no rule changed"
    number = f" (--show {version.number})" if version.name != str(version.number) else ""
    rules = counted(len(version.guidelines.rules), "rule") + (f"; {what}" if version.number > 1 else "")
    return one_line(f"Version {version.name}{number} · {when(version.time)} · {version.annotator} · {rules}")


def _change_lines(change: "RuleChange") -> list[str]:
    before, after = change.before, change.after
    number = " → ".join(dict.fromkeys(rule.id for rule in (before, after) if rule))
    sides = (("-", before), ("+", after)) if change.kind != "renumbered" else ()
    return [
        f"  {change.kind} {one_line(number)}",
        *(f"    {sign} {one_line(f'{rule.title}: {rule.text}')}" for sign, rule in sides if rule),
    ]


def _version_json(version: "Version") -> dict[str, Any]:
    return {
        "number": version.number,
        "name": version.name,
        "version": version.guidelines.version,
        "hash": version.guidelines.hash,
        "time": version.time,
        "annotator": version.annotator,
        "changes": version.changes,
    }
