import pytest

from tests.visibility.twins import SITUATIONS, make_twin


@pytest.fixture(scope="session", params=SITUATIONS)
def twins(request, tmp_path_factory):
    return [make_twin(tmp_path_factory.mktemp("twin"), request.param, twin) for twin in (0, 1)]
