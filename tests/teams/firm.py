"""A lead's workspace with two settled leases and an open one, around a bare repository."""

import json
import sys

from tests.commands.sample import GUIDELINES, SCHEMA
from tests.driving import Project, new_project
from tests.teams.team import git

LEAD, SECOND, NEWCOMER = "lead.quillon", "second.marrow", "new.tamsin"
LEASES = {
    "one": ("Alder Yard LLC", "$2,500.00", "1 March 2024"),
    "two": ("Birch Row Ltd", "$900.00", "5 May 2023"),
    "three": ("Cedar Quay Inc", "$1,200.00", "9 June 2025"),
}


def editor_that_writes(text, folder, monkeypatch):
    script = folder / "editor.py"
    script.write_text(
        f"import sys, pathlib\nfile = pathlib.Path(sys.argv[1])\nfile.write_text({text!r} + file.read_text())"
    )
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{script}"')


class Firm:
    def __init__(self, folder):
        self.folder, self.remote, self.run = folder, folder / "team.git", folder / "run.jsonl"
        (folder / "fields.toml").write_text(SCHEMA)
        rules = GUIDELINES.replace("# Guidelines", "# Guidelines\n\nVersion 1.1")
        (folder / "rules.md").write_text(rules.replace("the monthly figure", "the monthly `rent`"))
        options = ("--schema", folder / "fields.toml", "--guidelines", folder / "rules.md")
        self.lead = lead = new_project(folder / "lead", *options).by(LEAD)
        rows = []
        for doc, (tenant, rent, start) in LEASES.items():
            text = f"1. Parties.\nThe tenant is {tenant}.\n\n2. Rent.\nIt is {rent} a month, from {start}.\n"
            (folder / f"{doc}.txt").write_text(text)
            lead("add", folder / f"{doc}.txt")
            rows.append({"doc": doc, "tenant": tenant, "rent": rent, "start": start})
        self.run.write_text("".join(json.dumps(row) + "\n" for row in rows))
        lead("import", "predictions", self.run, "--name", "model")
        for row in rows[:2]:
            for field in ("tenant", "start"):
                lead("label", row["doc"], field, "--value", row[field])
            cited = ("--rule", "1.1", "--reason", "Per month, plainly.")
            lead("label", row["doc"], "rent", "--value", row["rent"], *cited)
            lead("label", row["doc"], "furnished", "--absent")
        git("init", "--bare", self.remote)
        lead("sync", self.remote)

    def joined(self, name):
        project = Project(self.folder / name.replace(".", "-"), name)
        project("join", self.remote, project.root)
        return project


def inbox(project):
    return [(item["kind"], item["by"], item["doc"], item["field"]) for item in project.json("inbox")["items"]]


def all_text(folder):
    return "\n".join(path.read_text() for path in sorted(folder.rglob("*")) if path.is_file())
