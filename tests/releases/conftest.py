import pytest

from tests.commands.sample import sample_project


@pytest.fixture
def project(tmp_path):
    return sample_project(tmp_path)
