"""Playing recorded steps, and comparing what they give with what a release gave."""

import contextlib
import hashlib
import json
import os
import re
import runpy
import shutil
import sqlite3
import tarfile
from decimal import Decimal
from pathlib import Path

import pytest

from tests.driving import Project

# Git maps this to the folder in use, so that no workspace remembers a path of the recording machine.
REMOTE = "file:///team.git"
LOG_TABLES = ("texts", "marks", "events", "predictions", "records", "release_rows", "remnants")
HASH = re.compile(r"(?<![0-9a-f])[0-9a-f]{12,64}(?![0-9a-f])")


class Number(Decimal):
    """A JSON number with a fraction."""


def parsed(text):
    return json.loads(text, parse_float=Number)


def unpack(archive, folder):
    with tarfile.open(archive) as packed:
        packed.extractall(folder, filter="data")
    return folder


@contextlib.contextmanager
def inside(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("GIT_CONFIG_COUNT", "1")
        patch.setenv("GIT_CONFIG_KEY_0", f"url.{Path.cwd() / 'team.git'}.insteadOf")
        patch.setenv("GIT_CONFIG_VALUE_0", REMOTE)
        yield


def play(step):
    """In the current folder. Gives the exit code, what was printed as JSON, and any complaint."""
    if "copy" in step:
        shutil.copyfile(*step["copy"])
        return 0, None, ""
    outcome = Project(step["in"], step["as"]).attempt(*step["run"])
    printed = outcome.out.replace(f"{Path.cwd()}{os.sep}", "") if "--json" in step["run"] else None
    return outcome.code, printed or None, outcome.err


def title(step):
    return " ".join(step.get("copy") or [step["in"], *step["run"]])


def run_program(path, function, *arguments):
    return json.dumps(runpy.run_path(str(path))[function](*arguments))


def steady(text, hashes):
    """Less what differs each time that the story is played. `hashes` are those that do not."""
    text = re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+Z", "<time>", text)
    # The story's contracts are all dated before 2020.
    text = re.sub(r"20[2-9]\d-\d\d-\d\d( \d\d:\d\d)?", "<day>", text)
    text = re.sub(r'"(\w*seconds|bytes)": ?[\d.e-]+', r'"\1": 0', text)
    # Digits after a point are a fraction.
    return HASH.sub(
        lambda found: found[0] if found[0] in hashes or text[found.start() - 1] == "." else "<id>", text
    )


def lost(then, now, place="$"):
    """A line for each thing in `then` that `now` lacks or gives otherwise. Keys may be added."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [
            line
            for key, value in then.items()
            for line in (lost(value, now[key], f"{place}.{key}") if key in now else [f"{place}.{key}: gone"])
        ]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [line for at, value in enumerate(then) for line in lost(value, now[at], f"{place}[{at}]")]
    if type(then) is type(now) and (then == now or _rounded_otherwise(then, now)):
        return []
    return [f"{place}: was {then!r:.300}, is {now!r:.300}"]


def _rounded_otherwise(then, now):
    """The last digits of a statistic depend on the platform's mathematics library."""
    return isinstance(then, Number) and abs(then - now) < Decimal("1e-12")


def file_hashes(folder):
    files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {
        path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in files
    }


def log_rows(workspace):
    """By table and `seq`."""
    with contextlib.closing(sqlite3.connect(Path(workspace) / "labeller.db")) as db:
        db.row_factory = sqlite3.Row
        return {
            table: {row["seq"]: dict(row) for row in db.execute(f"SELECT * FROM {table}")}
            for table in LOG_TABLES
        }
