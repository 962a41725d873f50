import pytest
from selectolax.lexbor import LexborHTMLParser

from forumspider.reporting.markup import link, table, tag
from forumspider.reporting.page import page
from forumspider.reporting.plot import Line, line_chart, ticks

HOSTILE = '"></title></svg><script>alert(1)</script>'


def test_a_forums_text_stays_text_everywhere():
    chart = line_chart([Line(HOSTILE, [(0, 0), (1, 1)])], HOSTILE, HOSTILE)
    html = page(HOSTILE, tag("p", HOSTILE, title=HOSTILE), table([HOSTILE], [[HOSTILE]]), chart)
    tree = LexborHTMLParser(html)
    assert not tree.css("script")
    assert tree.css_first("p").attrs["title"] == HOSTILE
    assert {tree.css_first(name).text() for name in ("title", "p", "td", "svg text")} == {HOSTILE}


def test_only_web_addresses_become_links():
    assert link("javascript:alert(1)", "x") == "x"
    assert 'href="https://example.org/?a=1&amp;b=2"' in link("https://example.org/?a=1&b=2")


@pytest.mark.parametrize("top", [0, 1, 6, 7, 59, 61, 922, 12_000, 999_999])
def test_ticks_are_few_and_reach_the_top(top):
    assert 2 <= len(ticks(top)) <= 7 and ticks(top)[-1] >= top


def test_a_long_line_makes_a_small_chart():
    lines = [Line("long", [(x, x // 2) for x in range(100_000)]), Line("empty", [])]
    assert len(line_chart(lines, "x", "y")) < 15_000
