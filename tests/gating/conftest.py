import pytest

from tests.gating.sample import leases


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return leases(tmp_path)
