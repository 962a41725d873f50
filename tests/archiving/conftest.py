import pytest

from tests.support.forum import Server, generate
from tests.support.illustrated import IllustratedSite


@pytest.fixture
def site():
    return IllustratedSite(generate(threads=12, depth=1, oddities=False))


@pytest.fixture
def server(site):
    with Server(site, "127.0.0.41") as server:
        yield server


@pytest.fixture
def archive(tmp_path):
    return tmp_path / "archive"
