"""What a command leaves unimported, which is what keeps it quick to start."""

import subprocess
import sys

import pytest

from tests.driving import new_project

SCREEN = {"textual", "labeller.tui"}
READERS = {"labeller.ingest", "labeller.formats", "pypdfium2", "docx", "pypdf", "lxml", "openpyxl"}
LISTING = """
import sys
from labeller.cli import run
code = run(sys.argv[1:])
print(*sys.modules, file=sys.stderr)
sys.exit(code)
"""


def imported_by(*arguments):
    command = [sys.executable, "-c", LISTING, *map(str, arguments)]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("start-up")
    (folder / "lease.txt").write_text("The base rent is $2,500 per month.\n")
    project = new_project(folder / "ws")
    project("add", folder / "lease.txt")
    project("label", "lease", "base_rent_amount", "--value", "2500")
    project("release")
    return project.root


def test_help_imports_no_screen_no_reader_and_no_database():
    assert not imported_by("--help") & {*SCREEN, *READERS, "labeller.workspace", "sqlite3"}


@pytest.mark.parametrize("command", [["status"], ["status", "--json"], ["search", "rent"], ["show", "lease"]])
def test_looking_imports_no_screen_and_no_reader(root, command):
    modules = imported_by("-w", root, *command)
    assert "labeller.workspace" in modules
    assert not modules & (SCREEN | READERS)


def test_review_registers_only_the_commands_beside_it(root):
    modules = imported_by("-w", root, "--as", "review", "review", "--help")
    assert "labeller.cli.annotating" in modules and "labeller.cli.teams" not in modules
    assert "labeller.cli.teams" in imported_by("--as", "review", "-w", root, "status")


def test_adding_imports_the_readers_under_the_name_that_is_watched(root):
    assert imported_by("-w", root, "add", root.parent / "lease.txt") & READERS


def test_the_screen_starts_without_pages_and_shows_them_without_an_imaging_library():
    def imported(module):
        command = [sys.executable, "-c", f"import sys, {module}; print(*sys.modules)"]
        return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())

    assert not imported("labeller.tui") & {"labeller.tui.page", "labeller.pictures"}
    assert not imported("labeller.tui.page.pictures") & {"PIL", *READERS}
