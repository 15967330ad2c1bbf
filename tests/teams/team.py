"""Copies of the sample workspace around a local bare repository."""

import shutil
import subprocess

from labeller.db import log
from labeller.workspace.base import identity
from labeller.workspace.releases.gold_sets import current_gold
from labeller.workspace.teams import bundles
from labeller.workspace.teams.repository import Repository
from labeller.workspace.visibility import NOTHING_HIDDEN
from tests.commands.sample import sample_project
from tests.driving import Project


def git(*arguments):
    return subprocess.run(["git", *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def second_copy(project, folder, name):
    """Of any workspace, through a new repository in the folder."""
    git("init", "--bare", folder / "team.git")
    project("sync", folder / "team.git")
    copy = Project(folder / name, name)
    copy("join", folder / "team.git", copy.root)
    return copy


class Team:
    def __init__(self, folder):
        self.folder, self.remote = folder, folder / "team.git"
        git("init", "--bare", self.remote)
        self.ann = sample_project(folder)
        self.ann("sync", self.remote)

    def joined(self, name):
        project = Project(self.folder / name, name)
        project("join", self.remote, project.root)
        return project

    def copied(self, name):
        return Project(shutil.copytree(self.ann.root, self.folder / name), name)

    def add(self, project, name, text, *options):
        (self.folder / name).write_text(text)
        project("add", self.folder / name, *options)

    def plant(self, rows=(), files=()):
        """Push bundles that no sound copy would write."""
        with self.ann.open() as ws:
            files = [*files, *bundles.pack(rows, identity(ws))]
        repository = Repository(self.folder, str(self.remote))
        repository.fetch()
        repository.commit(files, "test")
        repository.push()

    def tip(self):
        return git("-C", self.remote, "rev-parse", "labeller")


def whole_log(project):
    with project.open() as ws:
        return {table: ws.db.column(f"SELECT id FROM {table} ORDER BY id") for table in log.COLUMNS}


def gold(project):
    with project.open() as ws:
        return list(current_gold(ws, NOTHING_HIDDEN).documents())


def refused_whole(team, project, *options):
    before = whole_log(project), team.tip(), (project.root / "schema.toml").read_text()
    message = project.refused("sync", *options)
    assert (whole_log(project), team.tip(), (project.root / "schema.toml").read_text()) == before
    assert message.count("\n") == 1
    return message
