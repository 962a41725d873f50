"""No test may write to the store of the person who runs the tests."""

import os

from platformdirs import user_data_path


def test_the_default_store_is_in_a_temporary_folder(tmp_path_factory):
    assert "FORUM_STORE" not in os.environ
    assert user_data_path("forumspider").is_relative_to(tmp_path_factory.getbasetemp())
