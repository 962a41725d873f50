import pytest
from selectolax.lexbor import LexborHTMLParser

from forumspider.pages.fields import link_title


@pytest.mark.parametrize(
    ("link", "title"),
    [
        ('<a title="Oil for a chain">Oil for a…</a>', "Oil for a chain"),
        ('<a title="Oil for a chain"><span>Pinned</span> Oil for a chain</a>', "Oil for a chain"),
        ('<a title="chain">Oil for a chain</a>', "Oil for a chain"),
        ('<a title="Begun on Monday">Oil...</a>', "Oil..."),
    ],
)
def test_a_tooltip_mends_a_title_only_if_it_is_that_title(link, title):
    assert link_title(LexborHTMLParser(link).css_first("a")) == title
