import shutil

import pytest

from tests.driving import Project
from tests.fixtures.make_workspace import labelled_project


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    return labelled_project(tmp_path_factory.mktemp("made")).root.parent


@pytest.fixture
def project(made_once, tmp_path):
    shutil.copytree(made_once, tmp_path, dirs_exist_ok=True)
    return Project(tmp_path / "ws")
