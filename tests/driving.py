"""Running the `labeller` command inside the test's process, on a real workspace."""

import contextlib
import io
from dataclasses import dataclass

from labeller.cli import run
from labeller.core.exact_json import loads
from labeller.workspace.opening import open_workspace


@dataclass
class Outcome:
    code: int
    out: str
    err: str


class Project:
    def __init__(self, root, annotator="ann"):
        self.root, self.annotator = root, annotator

    def by(self, annotator):
        return Project(self.root, annotator)

    def attempt(self, *arguments):
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            code = run(["-w", str(self.root), "--as", self.annotator, *map(str, arguments)])
        return Outcome(code, out.getvalue(), err.getvalue())

    def __call__(self, *arguments):
        """The command must succeed."""
        outcome = self.attempt(*arguments)
        assert outcome.code == 0, outcome.err
        return outcome.out

    def json(self, *arguments):
        return loads(self(*arguments, "--json"))

    def refused(self, *arguments):
        """The command must exit with 2. Returns its message."""
        outcome = self.attempt(*arguments)
        assert outcome.code == 2, outcome
        return outcome.err

    def open(self):
        return open_workspace(self.root, self.annotator)


def new_project(root, *options):
    project = Project(root)
    project("init", root, *(options or ("--pack", "lease", "--locale", "en_US")))
    return project
