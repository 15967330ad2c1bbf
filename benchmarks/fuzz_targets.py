"""For each reader: a way to damage its sound input, and to read the result as a command would."""

import json
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from random import Random

from benchmarks.fuzz_damage import damaged, damaged_json, ends_well
from benchmarks.fuzz_imports import json_schema, label_studio, response, squad
from benchmarks.fuzz_tables import document_table, workbook
from benchmarks.fuzz_values import value
from labeller.core.exact_json import digest, dumps
from labeller.core.guidelines import parse_guidelines
from labeller.core.schema_text import parse_schema
from labeller.db import exchange
from labeller.resources import resource
from labeller.workspace import files
from labeller.workspace.teams import bundles
from labeller.workspace.teams.clashes import Choices
from labeller.workspace.teams.receiving import receive
from labeller.workspace.teams.repository import Stored
from tests.commands.sample import import_gold, sample_project
from tests.driving import Project
from tests.formats import test_fuzz as data_files
from tests.formats.samples import SCHEMA_TEXT
from tests.ingest import test_reading as documents
from tests.ingest.files import assert_tiles, read

Round = Callable[[Random], object]
_TOML_VALUES = ["0", "-1", "1e400", "nan", "true", '""', '"("', "[]", "[[]]", '[""]', "[1]", "{}", "{a = {}}"]
_TOML_VALUES += ["1979-05-27", '"list"', '"object"', '"checklist"', '"choice"', "9" * 5000, "[" * 3000]


def _released(folder: Path) -> tuple[Project, Path]:
    project = sample_project(folder)
    (run := folder / "m.jsonl").write_text('{"doc": "a.txt", "rent": 2500}\n')
    project("import", "predictions", run)
    import_gold(project, rent=2500, furnished=None)
    project("label", "a", "tenant", "--value", "Alder", "--quote", "Alder", "--rule", "1.2")
    project("mark", "a", "--tag", "t", "--note", "n")
    project("release")
    project("export", "--format", "native", "--out", folder / "export")
    project("score", "m", "--pin", "--baseline", folder / "baseline.json")
    return project, run


def document(folder: Path) -> Round:
    def round(chance: Random) -> None:
        name = chance.choice(list(documents.SAMPLES))
        content = damaged(documents.SAMPLES[name], chance)
        if name == "a.docx" and chance.random() < 0.7:
            content = documents.with_body(lambda xml: damaged(xml, chance))
        assert_tiles(read(folder, name, content).frozen)

    return round


def data_file(folder: Path) -> Round:
    """Predictions, gold, clauses, catalogues, documents in rows and JSON Schemas, and each export's files."""
    seeds = [("f.json", json.dumps(seed).encode()) for seed in data_files.SEEDS]
    seeds += [("f.csv", table) for table in data_files.TABLES]
    seeds += [("f.xlsx", data_files.saved_workbook(folder / "g.xlsx", ["a", 1]).read_bytes())]
    seeds += [(path.name, path.read_bytes()) for path in sorted(resource("exports").glob("*/example/*"))]

    def round(chance: Random) -> None:
        name, content = chance.choice(seeds)
        (folder / name).write_bytes((damaged_json if name.endswith(".json") else damaged)(content, chance))
        data_files.read_every_way(folder / name)

    return round


def schema(folder: Path) -> Round:
    seeds = [SCHEMA_TEXT, *map(files.read_text, sorted(resource("guidelines").glob("*/schema.toml")))]

    def round(chance: Random) -> None:
        text = chance.choice(seeds)
        start, end = chance.choice(list(re.finditer(r'(?<== )("[^"\n]*"|\[[^]]*]|\w+)', text))).span()
        odd = text[:start] + chance.choice(_TOML_VALUES) + text[end:]
        (folder / "s").write_bytes(odd.encode() if chance.random() < 0.6 else damaged(text.encode(), chance))
        parse_schema(files.read_text(folder / "s"))

    return round


def guidelines(folder: Path) -> Round:
    seeds = [path.read_bytes() for path in sorted(resource("guidelines").glob("*/guidelines.md"))]

    def round(chance: Random) -> None:
        (folder / "g").write_bytes(damaged(chance.choice(seeds), chance))
        found = parse_guidelines(files.read_text(folder / "g"), ["tenant_name"])
        assert all(found.rule(id) == rule for id, rule in found.rules.items())

    return round


def baseline(folder: Path) -> Round:
    project, run = _released(folder)
    sound = (path := folder / "baseline.json").read_bytes()

    def round(chance: Random) -> None:
        path.write_bytes(damaged_json(sound, chance))
        ends_well(project, "gate", folder / "export", run, "--baseline", path)

    return round


def manifest(folder: Path) -> Round:
    project, run = _released(folder)
    sound = (path := folder / "export/manifest.json").read_bytes()

    def round(chance: Random) -> None:
        path.write_bytes(damaged_json(sound, chance))
        shutil.rmtree(folder / "new", ignore_errors=True)
        ends_well(project, "verify", path.parent)
        ends_well(project, "gate", path.parent, run, "--floor", "0.1")
        ends_well(project, "import", "gold", path.parent)
        ends_well(project, "init", folder / "new", "--from", path.parent)

    return round


class _OneBundle:
    """Stands for a repository, since git has no part in reading a bundle."""

    name = "the repository"

    def __init__(self, cache: Path, content: bytes) -> None:
        self.cache, self.content = cache, content
        self.file = Stored(bundles.path_of(content), "", len(content))

    def contents(self, *_: object) -> list[tuple[Stored, bytes]]:
        return [(self.file, self.content)]


def bundle(folder: Path) -> Round:
    """The bundle has its right name, so the damage gets past the hash. What is taken in must then work."""
    (folder / "empty").mkdir()
    empty, (project, _) = sample_project(folder / "empty"), _released(folder)
    with project.open() as ws:
        exchange.forget_held(ws.db)
        rows = list(exchange.unsent(ws.db, {}, exchange.reach(ws.db)))

    def round(chance: Random) -> None:
        table, values = rows[at := chance.randrange(len(rows))]
        if table != "texts" and chance.random() < 0.8:
            body = damaged_json(values[-1].encode(), chance).decode(errors="replace")
            values = (*values[:-2], digest(body) if table == "release_rows" else values[-2], body)
        else:
            values = (*values[:-1], None) if chance.random() < 0.3 else values
        [(_, sound)] = bundles.pack(rows, "other")
        lines = sound.split(b"\n")
        lines[at + 1] = dumps([table, *values]).encode()
        content = b"\n".join(lines)
        source = _OneBundle(folder, damaged(content, chance) if values == rows[at].values else content)
        shutil.rmtree(folder / "copy", ignore_errors=True)
        copy = Project(shutil.copytree(empty.root, folder / "copy"))
        with copy.open() as ws:
            receive(ws, source, [source.file], {}, Choices(merge=True))
        for command in ("status", "show a", "log", "changelog", "score m", "release --dry-run --withhold"):
            ends_well(copy, *command.split())
        ends_well(copy, "export", "--format", "native", "--out", folder / "copy/out")

    return round


TARGETS: dict[str, Callable[[Path], Round]] = {
    target.__name__: target
    for target in (
        *(document, document_table, data_file, workbook, label_studio, squad, response),
        *(json_schema, schema, guidelines, value, baseline, manifest, bundle),
    )
}
