"""Other tools' files, damaged and given to the real commands, so that their values and quotes are used."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from random import Random

from benchmarks.fuzz_damage import damaged_json, ends_well
from labeller.core.schema_text import parse_schema
from labeller.formats import schema_from_json_schemas, schema_toml
from tests.driving import Project, new_project
from tests.formats import test_responses as responses
from tests.formats import test_squad as squads
from tests.inputs import test_label_studio as studio

_JSON_SCHEMA = {
    "title": "Deal",
    "type": "object",
    "properties": {
        "pay": {"anyOf": [{"$ref": "#/$defs/Pay"}, {"type": "null"}], "description": "Gross."},
        "same": {"allOf": [{"$ref": "#/properties/pay"}, {"properties": {"net": {"type": "boolean"}}}]},
        "start": {"type": ["string", "null"], "format": "date"},
        "cap": {"oneOf": [{"type": "number"}, {"const": "uncapped"}, {"enum": ["b", None]}]},
        "fees": {"type": "object", "additionalProperties": {"type": "number"}},
        "pair": {"type": "array", "prefixItems": [{"type": "string"}, {"type": "integer"}]},
        "steps": {"type": "array", "items": {"$ref": "#/$defs/Pay"}},
        "cited": {"properties": {"value": {"type": "number"}, "quote": {"type": "string"}}},
    },
    "required": ["pay"],
    "$defs": {"Pay": {"properties": {"amount": {"anyOf": [{"type": "number"}, {"type": "string"}]}}}},
}


def _importing(project: Project, seeds: list[tuple[str, object]]) -> Callable[[Random], None]:
    """Each seed is a role and a file's JSON. What is taken in must leave a sound workspace."""
    path, copy = project.root.with_name("content.json"), Project(project.root.with_name("copy"))

    def round(chance: Random) -> None:
        role, content = chance.choice(seeds)
        path.write_bytes(damaged_json(json.dumps(content, default=float).encode(), chance))
        shutil.rmtree(copy.root, ignore_errors=True)
        shutil.copytree(project.root, copy.root)
        if ends_well(copy, "import", role, path) == 0:
            copy("verify")

    return round


def _with_schema(folder: Path, text: str) -> Project:
    (folder / "fields.toml").write_text(text)
    return new_project(folder / "ws", "--schema", folder / "fields.toml")


def label_studio(folder: Path) -> Callable[[Random], None]:
    result = [
        studio.region(text="$4,100"),
        studio.region("steps.amount", 43, 49, "s"),
        studio.control("steps.month", "s", number=5),
        studio.control("law", text=["Ohio"]),
        studio.control("use", taxonomy=[["Retail", "Other"]]),
        {"type": "relation", "from_id": "r", "to_id": "s"},
    ]
    reviewed = {"completed_by": {"id": 2, "email": "b"}, "reviews": [{"accepted": False, "created_at": "1"}]}
    task = studio.task(result, reviewed | {"result": [studio.control("use", choices=["office"])]})
    task["predictions"] = [{"model_version": "m", "score": 0.5, "result": result}]
    row = studio.row(1, law="Ohio", label=[{"start": 31, "end": 37, "text": "$4,100", "labels": ["rent"]}])
    seeds = [("gold", [task]), ("predictions", [task]), ("gold", [row])]
    return _importing(_with_schema(folder, studio.SCHEMA), seeds)


def squad(folder: Path) -> Callable[[Random], None]:
    (sound := folder / "sound.json").write_text(json.dumps(squads.LAYOUTS["nested.json"]))
    project = new_project(folder / "ws", "--from", sound)
    project("import", "gold", sound)
    seeds = [("gold", layout) for layout in squads.LAYOUTS.values()]
    return _importing(project, [*seeds, *[("predictions", squads.NBEST)] * 2])


def response(folder: Path) -> Callable[[Random], None]:
    """Models' responses, and extraction services' results."""
    files = [(responses.RESPONSES / name).read_text() for name in responses.MODELS]
    records = [[json.loads(line)] for text in files for line in text.splitlines()]
    results = [(responses.RESPONSES / name / "content.json").read_text() for name in responses.SERVICES]
    seeds = [("predictions", content) for content in (*records, *map(json.loads, results * 3))]
    return _importing(responses.deals(folder), seeds)


def json_schema(folder: Path) -> Callable[[Random], None]:
    def round(chance: Random) -> None:
        (path := folder / "deal.json").write_bytes(damaged_json(json.dumps(_JSON_SCHEMA).encode(), chance))
        schema = schema_from_json_schemas([path])
        assert parse_schema(schema_toml(schema)) == schema

    return round
