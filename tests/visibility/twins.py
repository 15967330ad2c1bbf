"""Two workspaces that differ only in the answers that are hidden from ann."""

import json
import re
import shutil

from labeller.core.schema import Schema
from labeller.workspace.visibility import in_unassisted_share
from tests.driving import Project, new_project

SCHEMA = """
[types.lease.fields]
tenant = "name"
law = { type = "choice", choices = ["ohio", "utah"] }
risks = { type = "checklist", items = { LATE = "red" } }
rent = "money"
"""
GUIDELINES = "# Guidelines\n\n## 1 Tenant\n\nThe tenant that signs.\n\n## 2 Law\n\nThe law chosen.\n"
TEXT = "1. Parties.\nThe tenant is Gull Ltd.\n\n2. Rent.\nThe rent is $900 a month.\n"
SECRETS = ("Heronword", "Ploverword")
OPEN = {"tenant": "Gull Ltd", "law": "ohio", "risks": {"LATE": "red"}, "rent": 900}
PLAIN, SECRET = "plain.txt", "secret.txt"
SITUATIONS = ("shared", "unassisted", "blind")


def hidden_answers(twin):
    """The first twin's agree with everyone else's where they can, and the second's do not."""
    return {"tenant": SECRETS[twin], "law": ("ohio", "utah")[twin], "risks": {"LATE": ("red", False)[twin]}}


def label(project, doc, values, *options):
    for name, value in values.items():
        typed = value if isinstance(value, str) else json.dumps(value)
        project("label", doc, name, "--value", typed, *options)


def make_twin(folder, situation, twin):
    for name, text in {
        "schema.toml": SCHEMA,
        "rules.md": GUIDELINES,
        PLAIN: TEXT,
        SECRET: TEXT + ".",
    }.items():
        (folder / name).write_text(text)
    ann = new_project(folder / "ws", "--schema", folder / "schema.toml", "--guidelines", folder / "rules.md")
    bob, lead, answers = ann.by("bob"), ann.by("lead"), hidden_answers(twin)
    ann("add", folder / PLAIN, folder / SECRET)
    for run in ("other", "model"):
        predicted = OPEN | answers if (situation, run) == ("unassisted", "model") else OPEN
        rows = [{"doc_id": PLAIN, **OPEN}, {"doc_id": SECRET, **predicted}]
        (folder / "run.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        ann("import", "predictions", folder / "run.jsonl", "--name", run)
    label(lead, PLAIN, {"tenant": "Gull Ltd", "law": "utah"}, "--rule", "1")
    lead("release", "1.0.0")
    why = ("--rule", str(twin + 1), "--reason", SECRETS[twin])
    if situation == "shared":
        lead("assign", "ann", "bob", "--doc", SECRET, "--overlap", "100%")
        label(ann, SECRET, {"law": "ohio"})
        label(bob, SECRET, answers, *why)
    elif situation == "unassisted":
        lead("anchoring", "--share", "50%", "--seed", _seed_that_hides_one())
        label(ann, SECRET, {name: OPEN[name] for name in answers})
    else:
        label(ann, SECRET, answers, *why)
        ann("blind", "start", "--after", "0s", "--docs", "1", "--seed", "1")
    lead("release", "1.1.0", "--withhold")
    label(lead, PLAIN, {"rent": "900"})
    return ann


def _seed_that_hides_one():
    schemas = (Schema(unassisted_share=0.5, unassisted_seed=seed) for seed in range(100))
    return next(
        each.unassisted_seed
        for each in schemas
        if in_unassisted_share(each, SECRET) and not in_unassisted_share(each, PLAIN)
    )


def copy_of(project, folder):
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(project.root.parent, folder)
    return Project(folder / "ws")


def without_chance(text):
    """Less the times, ids and hashes, which differ between any two workspaces."""
    return re.sub(r"\d{4}-\d\d-\d\d(?:[T ][\d:.]+Z?)?|\b[0-9a-f]{8,}\b", "*", text)
