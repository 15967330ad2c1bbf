import math

import pytest
from hypothesis import HealthCheck, settings

from labeller.cli.printing import ProgressLine

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def no_progress_lines():
    """Whether one is printed depends on the machine's speed. A test of them asks for `progress_at_once`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ProgressLine, "_DELAY", math.inf)
        yield


@pytest.fixture
def progress_at_once(monkeypatch):
    monkeypatch.setattr(ProgressLine, "_DELAY", 0)
    monkeypatch.setattr(ProgressLine, "_LINE_EVERY", 0)
