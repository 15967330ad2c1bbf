import pytest

from labeller.workspace.demo import open_demo
from tests.driving import Project
from tests.screen.samples import every_type


@pytest.fixture(autouse=True)
def _with_colour(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture
def demo(tmp_path):
    open_demo(tmp_path / "demo", "ann").close()
    return Project(tmp_path / "demo")


@pytest.fixture
def typed(tmp_path):
    return every_type(tmp_path)
