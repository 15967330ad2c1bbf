"""A workspace that may be read and not written. Root may write anything, so a child gives that up first."""

import ctypes
import os
import sys

import pytest

from benchmarks import killing
from benchmarks.soak_screen import Typist
from tests.commands.sample import edit, import_gold, sample_project

pytestmark = pytest.mark.skipif(
    os.getuid() == 0 and sys.platform != "linux", reason="runs as root, who may write anything"
)
READING = ["status", "show a", "log", "search rent", "changelog", "diff 1.0.0", "brief m", "audit"]
READING += ["agreement", "guidelines", "verify", "export --format csv --out OUT/e", "backup OUT/b.db"]
WRITING = ["label b rent --value 3", "undo", "mark a --tag t", "add OUT/c.txt", "release", "assign bo"]
WRITING += ["import gold OUT/m.jsonl", "import predictions OUT/m.jsonl --name n", "purge b --reason r --yes"]


def give_up_root():
    """Without its capabilities root obeys permissions, and can still read a Python in its own home."""
    if os.getuid() == 0:
        version_3 = (ctypes.c_uint32 * 2)(0x20080522, 0)
        assert ctypes.CDLL(None).capset(version_3, (ctypes.c_uint32 * 6)()) == 0


@pytest.fixture
def project(tmp_path):
    project = sample_project(tmp_path)
    (tmp_path / "c.txt").write_text("Another lease.")
    (tmp_path / "m.jsonl").write_text('{"doc": "a.txt", "rent": 2500}\n')
    project("import", "predictions", tmp_path / "m.jsonl")
    import_gold(project, rent=1)
    project("release")
    project("label", "a", "tenant", "--value", "Alder")
    yield project
    project.root.chmod(0o755)


def lock(project):
    for path in [*project.root.iterdir(), project.root]:
        path.chmod(0o555 if path.is_dir() else 0o444)
    return contents(project)


def contents(project):
    return {path.name: path.read_bytes() for path in project.root.iterdir()}


def attempt(project, command):
    words = [word.replace("OUT", str(project.root.parent)) for word in command.split()]
    return killing.outcome(["-w", project.root, *words], give_up_root, quiet=False)


@pytest.mark.parametrize("edited", [False, True])
def test_reading_works_and_writing_is_refused_in_one_line(project, edited):
    if edited:
        edit(project, "guidelines.md", "monthly figure", "yearly figure")
    before = lock(project)
    for command in READING:
        code, said = attempt(project, command)
        assert code == 0, (command, said)
    assert ("stored guidelines.md is used" in attempt(project, "status")[1]) == edited
    for command in WRITING:
        code, said = attempt(project, command)
        assert code == 2, (command, said)
        assert "read-only" in said.splitlines()[-1] or "permissions" in said.splitlines()[-1], said
    assert contents(project) == before


def test_scoring_works_though_the_score_cannot_join_the_history(project):
    lock(project)
    code, said = attempt(project, "score m")
    assert (code, "left out of the history" in said, "F1" in said) == (0, True, True), said


def test_decisions_that_a_kill_left_in_the_wal_are_read(project):
    with project.open():
        project("label", "b", "tenant", "--value", "Birch")
        left = contents(project)
    for name, data in left.items():
        (project.root / name).write_bytes(data)
    lock(project)
    code, said = attempt(project, "log b")
    assert (code, "Birch" in said) == (0, True), said


def test_a_release_that_the_screen_cannot_make_does_not_end_it(project):
    lock(project)
    with Typist(project.root, prepare=give_up_root) as typist:
        typist.wait_for(b"Alder").send(b"R\r\r").wait_for("✗ ".encode()).send(b"f\r").wait_for(b"read-only")
    assert b"Traceback" not in typist.output


def test_the_screen_opens_and_says_that_it_cannot_save(project):
    before = lock(project)
    with Typist(project.root, prepare=give_up_root) as typist:
        typist.wait_for(b"Alder").send(b"f\r").wait_for(b"read-only")
    assert b"Saved" not in typist.output
    assert contents(project) == before
