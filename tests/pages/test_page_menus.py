import pytest

from forumspider.pages.document import Document
from forumspider.pages.profile import PostRule, Profile
from forumspider.pages.profile_reader import ProfileReader

SITE = "http://forum.test"
READER = ProfileReader(
    Profile(thread_id=(r"[?;]t=(\d+)",), posts=(PostRule(record="article", body="p"),))
)


def onward(here, name, chosen, value="{}", label="{}"):
    options = "".join(
        f'<option value="{value.format(n)}"{" selected" * (n == chosen)}>{label.format(n)}</option>'
        for n in (1, 2, 3)
    )
    html = f'<article><p>Words</p></article><select name="{name}">{options}</select>'
    page = READER.read_thread(Document(SITE + here, html))
    return [route.url.removeprefix(SITE) for route in page.next]


@pytest.mark.parametrize("label", ["{}", "Page {} of 3", "第{}页"])
def test_a_menu_of_pages_leads_on_and_stops_at_the_last(label):
    assert onward("/read?t=7", "whichpage", None, label=label) == ["/read?t=7&whichpage=2"]
    assert onward("/read?a;pg=2;t=7", "pg", 2, label=label) == ["/read?a;pg=3;t=7"]
    assert onward("/read?t=7&pg=3", "pg", 3, label=label) == []


def test_a_menu_of_addresses_leads_on_within_the_thread():
    assert onward("/read?t=7", "", 1, "/read?t=7&n={}") == ["/read?t=7&n=2"]
    assert onward("/read?t=7", "", 1, "/read?t={}") == []


def test_a_menu_to_rate_by_is_never_used():
    assert onward("/read?t=7", "rating", 1) == []
    assert onward("/read?t=7", "", 1, "/read?t=7&rate={}") == []
