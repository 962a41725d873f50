import pytest

from tests.topics.forums import RememberingModel


@pytest.fixture(scope="session")
def model():
    return RememberingModel()
