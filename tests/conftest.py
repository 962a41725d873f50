"""Fixtures for all tests."""

import pytest

from tests.support.crawling import Crawler

pytest_plugins = ["tests.support.mongo"]


@pytest.fixture(scope="session", autouse=True)
def _keep_away_from_the_users_store(tmp_path_factory):
    """No test reaches the user's store, whether it is named in the environment or the default."""
    data = tmp_path_factory.mktemp("user-data")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FORUM_STORE", f"sqlite:///{data / 'forum.db'}")
        patch.setenv("XDG_DATA_HOME", str(data))
        patch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(data))
        yield


@pytest.fixture(autouse=True)
def _fresh_default_store(monkeypatch, tmp_path_factory, _keep_away_from_the_users_store):
    """A test that names no store gets the default one, in a folder that no other test has."""
    data = tmp_path_factory.mktemp("user-data")
    monkeypatch.delenv("FORUM_STORE")
    monkeypatch.setenv("XDG_DATA_HOME", str(data))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(data))


@pytest.fixture
def crawler(tmp_path):
    return Crawler(tmp_path)
