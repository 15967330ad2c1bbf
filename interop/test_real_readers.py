"""Exports as other projects' own code reads them. `make interop` installs that code."""

import json
import subprocess
from pathlib import Path

import pytest
import yaml

from labeller.core.exact_json import digest, loads
from tests.driving import new_project
from tests.formats.awkward import (
    TEXTS,
    awkward_gold,
    awkward_project,
    exported,
    labels_of,
    native_rows,
    strictly,
)
from tests.shared_data import CONTRACTIX, LEASELENS, needs_shared

HERE = Path(__file__).resolve().parent


def generated(root):
    gold = {f"{seed} {doc}": cells for seed in range(6) for doc, cells in awkward_gold(seed).items()}
    gold |= awkward_gold(6) | {text: {"remark": text} for text in TEXTS if not {"\n", "\0"} & set(text)}
    gold["long"] = {"remark": " ".join(TEXTS) * 200}
    return awkward_project(root, gold, texts=True)


def real(root, folder, *start):
    project = new_project(root, *start)
    project("add", folder / "documents")
    project("import", "gold", folder / "gold")
    project("release")
    return project


@pytest.fixture(
    scope="module",
    params=["generated", *(pytest.param(name, marks=needs_shared) for name in ("contractix", "leaselens"))],
)
def project(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("interop") / request.param
    if request.param == "contractix":
        return real(root, CONTRACTIX, "--from", CONTRACTIX / "gold")
    return generated(root) if request.param == "generated" else real(root, LEASELENS, "--pack", "lease")


def output_of(*command):
    done = subprocess.run(command, capture_output=True, timeout=300)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
    return json.loads(done.stdout)


def test_inspect_loads_every_label_and_text(project, tmp_path):
    file = exported(project, "inspect", tmp_path / "out") / "gold/dataset.jsonl"
    samples = output_of(HERE.parent / ".venv-inspect/bin/python", HERE / "read_inspect.py", file)
    assert samples == [json.loads(line) for line in file.read_bytes().splitlines()]
    rows = native_rows(project, tmp_path / "native")
    assert strictly({sample["id"]: loads(sample["target"]) for sample in samples}) == strictly(
        labels_of(rows)
    )
    texts = {s["id"]: digest(s["input"][at:]) for s in samples if (at := s["metadata"].get("text_start"))}
    assert texts and texts == {doc: row["text_hash"] for doc, row in rows.items() if "text_hash" in row}


def test_symfony_reads_the_yaml_unchanged(project, tmp_path):
    file = exported(project, "eval-harness", tmp_path / "out") / "gold/dataset.yaml"
    dataset = output_of("php", HERE / "read_yaml.php", file)
    assert strictly(dataset) == strictly(yaml.load(file.read_bytes(), yaml.CSafeLoader))
    found = {}
    for sample in dataset["samples"]:
        found.setdefault(sample["input"]["doc"], {})[sample["input"]["field"]] = loads(
            sample["expected_output"]
        )
    assert strictly(found) == strictly(labels_of(native_rows(project, tmp_path / "native")))
