import math
import os

import pytest
from hypothesis import HealthCheck, settings

from labeller.cli.printing import ProgressLine

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Besides those that are marked: everything in trials/, on real data, or with OCR."""
    for item in items:
        needs = " ".join(mark.kwargs["reason"] for mark in item.iter_markers("skipif"))
        if item.path.parent.name == "trials" or "../shared" in needs or "Tesseract" in needs:
            item.add_marker(pytest.mark.trial)


@pytest.fixture(autouse=True, scope="session")
def no_progress_lines():
    """Whether one is printed depends on the machine's speed. A test of them asks for `progress_at_once`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ProgressLine, "_DELAY", math.inf)
        yield


@pytest.fixture(autouse=True, scope="session")
def no_viewer(tmp_path_factory):
    """Some tests press every key, and V would open a window."""
    folder = tmp_path_factory.mktemp("openers")
    for name in ("xdg-open", "open"):
        (folder / name).write_text("#!/bin/sh\n")
        (folder / name).chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(folder), prepend=os.pathsep)
        yield


@pytest.fixture(autouse=True, scope="session")
def default_keys():
    """Whoever runs the tests may have a key file."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LABELLER_KEYS", os.devnull)
        yield


@pytest.fixture
def progress_at_once(monkeypatch):
    monkeypatch.setattr(ProgressLine, "_DELAY", 0)
    monkeypatch.setattr(ProgressLine, "_LINE_EVERY", 0)
