import pytest

from tests.teams.firm import Firm
from tests.teams.team import Team


@pytest.fixture(autouse=True)
def git_with_no_user(monkeypatch, tmp_path):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "no-config"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path)


@pytest.fixture
def firm(tmp_path):
    return Firm(tmp_path)
