"""Exports as other projects' own code reads them. `make interop` installs that code."""

import json
import os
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
from tests.formats.test_responses import MODELS, SERVICES, check_model, check_service, deals
from tests.gating.sample import write_rows
from tests.shared_data import CONTRACTIX, LEASELENS, needs_shared

HERE = Path(__file__).resolve().parent
PYTHON = HERE.parent / ".venv-interop/bin/python"
PROMPTFOO = HERE.parent / ".promptfoo"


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
    samples = output_of(PYTHON, HERE / "read_inspect.py", file)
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


def test_datasets_loads_the_chat_export(project, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_DATASETS_OFFLINE", "1")
    file = exported(project, "chat", tmp_path / "out") / "gold/messages.jsonl"
    rows = output_of(PYTHON, HERE / "read_datasets.py", file, tmp_path / "cache")
    assert rows and rows == [json.loads(line) for line in file.read_bytes().splitlines()]


TEMPLATE_LIKE = [
    "file:///nowhere",
    "{{ 1 + 1 }} and {{doc}}",
    "{% if",
    "{# gone #} {{{ x %} {%}",
    'a "b" \\ ${c} `d` ü',
]


@pytest.fixture
def quoted(tmp_path):
    """Each text is its own gold, and looks like something that a harness might run."""
    (tmp_path / "fields.toml").write_text('[types.note.fields]\nwords = "text"\nfee = "money"\n')
    project = new_project(tmp_path / "ws", "--schema", tmp_path / "fields.toml")
    rows = [
        {"doc": f"d{n}", "text": text, "fields": {"words": {"value": text, "quote": text}, "fee": None}}
        for n, text in enumerate(TEMPLATE_LIKE)
    ]
    project("import", "gold", write_rows(tmp_path / "gold.jsonl", rows))
    project("label", "d0", "words", "--also", "other words")
    project("release")
    return project


def test_datasets_loads_the_squad_export(quoted, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_DATASETS_OFFLINE", "1")
    file = exported(quoted, "squad", tmp_path / "out") / "gold/squad.json"
    rows = output_of(PYTHON, HERE / "read_datasets.py", file, tmp_path / "cache", "data")
    assert rows == json.loads(file.read_bytes())["data"]
    assert [row["paragraphs"][0]["qas"][0]["answers"][0]["text"] for row in rows] == TEMPLATE_LIKE


def test_promptfoo_gets_each_text_unchanged_and_judges_each_field(quoted, tmp_path):
    exported(quoted, "promptfoo", tmp_path / "out")
    (tmp_path / "extractor.js").write_text(
        "module.exports = class { id() { return 'own' } async callApi(prompt, { vars }) { return { output: "
        "JSON.stringify({ words: vars.doc == 'd0' ? 'other words' : prompt, fee: vars.doc == 'd1' "
        "? 5 : null })"
        " } } }"
    )
    config = {
        "prompts": ["{{text}}"],
        "providers": ["file://extractor.js"],
        "tests": "file://out/gold/tests.json",
    }
    (tmp_path / "promptfooconfig.json").write_text(json.dumps(config))
    quiet = dict.fromkeys((f"PROMPTFOO_DISABLE_{each}" for each in ("TELEMETRY", "UPDATE", "SHARING")), "1")
    environment = os.environ | quiet | {"PROMPTFOO_CONFIG_DIR": str(tmp_path / "home")}
    environment["PATH"] = f"{PROMPTFOO / 'node/bin'}{os.pathsep}{environment['PATH']}"
    command = [PROMPTFOO / "node_modules/.bin/promptfoo", "eval", "--no-cache", "--output", "results.json"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300)
    assert (tmp_path / "results.json").exists(), done.stdout + done.stderr
    results = json.loads((tmp_path / "results.json").read_text())["results"]["results"]
    results.sort(key=lambda each: each["testIdx"])
    assert [each["prompt"]["raw"] for each in results] == TEMPLATE_LIKE
    assert [each["namedScores"] for each in results] == [{"words": 1, "fee": int(n != 1)} for n in range(5)]


@pytest.mark.parametrize("name", [*MODELS, *SERVICES])
def test_what_todays_sdks_write_is_read(name, written, tmp_path):
    (check_model if name in MODELS else check_service)(deals(tmp_path), written / name)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("responses")
    subprocess.run([PYTHON, HERE / "write_responses.py", folder], check=True)
    return folder
