import pytest

from tests.families.leases import unlinked_leases
from tests.teams.conftest import git_with_no_user  # noqa: F401


@pytest.fixture
def unlinked(tmp_path):
    return unlinked_leases(tmp_path)


@pytest.fixture
def family(unlinked):
    unlinked("mark", "first", "second", "--amends", "lease")
    return unlinked
