"""Ways to damage sound input. Those that keep its syntax get past the parser, to labeller's own code."""

import json
import re
import zipfile
from io import BytesIO
from random import Random

from tests.driving import Project
from tests.formats import test_fuzz as data_files
from tests.ingest import test_reading as documents

_ATTRIBUTES = [b"", b"0", b"-1", b"2", b"70000", b"9" * 30, b"1.5", b"x", b"nan", b"restart", b"s", b"A0"]


def damaged(data: bytes, chance: Random) -> bytes:
    """A few bytes changed, the end cut off, or a short stretch repeated many times."""
    at, way = chance.randrange(len(data)), chance.random()
    if way < 0.1:
        return data[:at]
    if way < 0.2:
        return data[:at] + data[at : at + chance.randint(1, 6)] * chance.choice([70, 3000]) + data[at:]
    return chance.choice([documents.damaged, data_files.damaged])(data, chance)


def with_one_odd_part(value: object, chance: Random) -> object:
    if not value or not isinstance(value, dict | list) or chance.random() < 0.1:
        return chance.choice(data_files.ODD)
    copy = value.copy()
    key = chance.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    if chance.random() < 0.1:
        del copy[key]
    else:
        copy[key] = with_one_odd_part(copy[key], chance)
    return copy


def damaged_json(data: bytes, chance: Random) -> bytes:
    if chance.random() < 0.25:
        return damaged(data, chance)
    return json.dumps(with_one_odd_part(json.loads(data), chance)).encode()


def ends_well(project: Project, *arguments: object) -> int:
    outcome = project.attempt("-q", *arguments)
    assert outcome.code in (0, 1) or (outcome.code, outcome.err.count("\n")) == (2, 1), outcome
    return outcome.code


def damaged_markup(data: bytes, chance: Random) -> bytes:
    """An attribute or a text replaced, or an element dropped or repeated."""
    for _ in range(chance.randint(1, 3)):
        if chance.random() < 0.5:
            places = [found.span() for found in re.finditer(rb'(?<==")[^":/]*(?=")|(?<=>)[^<]+', data)]
            start, end = chance.choice(places or [(0, 0)])
            data = data[:start] + chance.choice(_ATTRIBUTES) + data[end:]
        elif found := list(re.finditer(rb"(?s)(?=(<[^<>]*/>|<([\w:]+)[ >].*?</\2>))", data)):
            start, end = chance.choice(found).span(1)
            data = data[:start] + data[start:end] * chance.choice([0, 0, 2, 9]) + data[end:]
    return data


def with_damaged_part(archive: bytes, part: str, chance: Random) -> bytes:
    saved = BytesIO()
    with zipfile.ZipFile(BytesIO(archive)) as old, zipfile.ZipFile(saved, "w") as new:
        for name in old.namelist():
            new.writestr(name, damaged_markup(old.read(name), chance) if name == part else old.read(name))
    return saved.getvalue()
