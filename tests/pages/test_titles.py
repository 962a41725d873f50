import pytest

from forumspider.pages import titles


@pytest.mark.parametrize("shown", ["Rear brake...", "Rear brake …", "Rear bra…", "Rear brake...."])
def test_a_title_that_is_cut_short(shown):
    assert titles.is_cut_from(shown, "Rear brake squeals")
    assert not titles.is_cut_from(shown, "Front brake squeals")


@pytest.mark.parametrize("shown", ["Rear brake", "Rear brake."])
def test_a_shorter_title_with_no_ellipsis_is_another(shown):
    assert not titles.is_cut_from(shown, "Rear brake squeals")
