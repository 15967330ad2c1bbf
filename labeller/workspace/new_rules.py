"""Adding a rule that someone has just written to the guidelines."""

import re

from labeller.core.errors import LabellerError
from labeller.core.guidelines import Guidelines, parse_guidelines
from labeller.core.plain_text import code
from labeller.core.schema import Field
from labeller.workspace.base import Workspace
from labeller.workspace.definitions import store_version, take_in_edits

_HINT = re.compile(r"<!-- labeller:.*?-->", re.DOTALL)


def template(field: Field, about: str) -> str:
    about = about.replace("--", "–")
    return (
        "\n\n<!-- labeller: Write the rule's title on the first line, and the rule below it, in Markdown.\n"
        f"It gets the next number, and governs {field.name}. Save and close to add it; leave it "
        "empty to cancel.\n\n"
        f"{about}\n-->\n"
    )


def is_empty(written: str) -> bool:
    return not _HINT.sub("", written).strip()


def _raised(number: str) -> str:
    return re.sub(r"(\d+)[a-z]?$", lambda found: str(int(found[1]) + 1), number)


def _next_id(guidelines: Guidelines) -> str:
    numbered = [rule for rule in guidelines.rules if re.fullmatch(r"[A-Z]?[.-]?[\d.]+[a-z]?", rule)]
    highest = max(numbered, key=lambda rule: [int(n) for n in re.findall(r"\d+", rule)], default="0")
    return _raised(highest)


def _heading_mark(guidelines: Guidelines) -> str:
    """That of the last rule, so that the new one stands beside it."""
    lines = guidelines.text.split("\n")
    marks = (re.match(r"#+(?= )", lines[rule.line - 1]) for rule in reversed(guidelines.rules.values()))
    return next((found[0] for found in marks if found), "###")


def add_rule(ws: Workspace, field: Field, written: str) -> str:
    """Returns its id. The guidelines' stated version is raised, and the labels that it governs are queued."""
    take_in_edits(ws)
    title, _, body = _HINT.sub("", written).strip().partition("\n")
    before, rule = ws.guidelines, _next_id(ws.guidelines)
    text = f"{before.text.rstrip()}\n\n{_heading_mark(before)} {rule} {title.lstrip('# ').strip()}\n\n"
    text += f"{body.strip()}\n\nThis governs {code(field.name)}.\n".lstrip()
    if before.version:
        text = before.with_version(text, _raised(before.version))
    after = parse_guidelines(text, before.field_names)
    if rule not in after.rules or after.rules[rule] not in after.governing(field):
        raise LabellerError(
            "The rule was not added: leave headings, bold numbers and open code fences out of it."
        )
    store_version(ws, "guidelines", text)
    return rule
