"""The demo workspace, with all that the monkey needs to reach every mode."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from labeller.workspace.demo import open_demo
from tests.driving import Project

GROUND_LEASE = "07-sunmeadow-ground-lease.md"
_MORE_FIELDS = """
[types.ground_lease.fields.risks]
type = "checklist"
items = { NO_CAP = "red", AUTO_RENEWAL = "amber" }

[types.ground_lease.fields.cap]
type = "either"
types = ["money", "choice"]
choices = ["uncapped"]

[types.ground_lease.fields.fees]
type = "map"
of = "money"

[types.ground_lease.fields.notice]
type = "tuple"
keys = { period = "duration", written = "boolean" }
"""
_DISPUTES = [
    ("01-alder-yard-office-lease", "base_rent_amount", "100", "200"),
    (GROUND_LEASE, "rent_schedule", '[{"monthly_rent": 1}]', '[{"monthly_rent": 2}, {"start": "2031"}]'),
    (GROUND_LEASE, "parties.tenant", "Gorse Optics", "Heron Audio"),
]
_STUBS = {
    "editor": 'printf "A new rule\\nTake what the text says.\\n" > "$1"',
    "xdg-open": "",
    "open": "",
}


def prepare(folder: Path) -> None:
    """Ann reviews, Bea has a blind pass, Lee has a training, and Bob works in a copy of his own."""
    ann, bob, remote = Project(folder / "ws"), Project(folder / "bob", "bob"), folder / "team.git"
    with open_demo(ann.root, "ann"), (ann.root / "schema.toml").open("a") as schema:
        schema.write(_MORE_FIELDS)
    subprocess.run(["git", "init", "--quiet", "--bare", "--template=", remote], check=True)
    ann("mark", "04-juniper-court-amendment", "--amends", "06-copper-kettle-workshop-lease")
    ann("sync", remote)
    bob("join", remote, bob.root)
    for doc, field, *values in _DISPUTES:
        for person, value in zip((ann, bob), values, strict=True):
            person("label", doc, field, "--value", value, "--reason", "as I read it", "--rule", "1.1")
    for field in ("landlord_name", "tenant_name"):
        bob("label", "01-alder-yard-office-lease", field, "--flag", "--reason", "Which one?")
    bob("sync")
    ann("sync")
    ann("release", "--withhold")
    ann("sample", "--cells", 20, "--seed", 1)
    ann.by("bea")("blind", "start", "--second-opinion", "--seed", 1)
    ann("training", "start", "--for", "lee", "--seed", 1)


@contextmanager
def stub_programs(folder: Path) -> Iterator[None]:
    """So that no key starts a real editor or viewer."""
    folder.mkdir()
    for name, script in _STUBS.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    with patch.dict(os.environ, VISUAL="editor", PATH=f"{folder}{os.pathsep}{os.environ['PATH']}"):
        yield
