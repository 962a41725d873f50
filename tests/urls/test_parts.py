import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forumspider.urls import host_of, resolve, target_of
from forumspider.urls.parts import ROUTE_FRAGMENT

PAGE = "https://forum.test/club/viewtopic.php?t=1#p2"


@pytest.mark.parametrize(
    ("href", "url"),
    [
        ("./search.php?x=1", "https://forum.test/club/search.php?x=1"),
        ("?t=2;start=10", "https://forum.test/club/viewtopic.php?t=2;start=10"),
        (" ../a\n b ", "https://forum.test/a%20b"),
        ("\\\\other.test\\x", "https://other.test/x"),
        ("//BÜCHER.test:443/", "https://xn--bcher-kva.test/"),
        ("javascript:go(1)", None),
        ("mailto:ann@forum.test", None),
        ("http://[broken", None),
    ],
)
def test_links_resolve_as_in_a_browser(href, url):
    assert resolve(PAGE, href) == url


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(max_size=30) | st.text("/.:?#&;=%\\ah@[]", max_size=14))
def test_a_resolved_link_is_http_and_stays_as_it_is(href):
    url = resolve(PAGE, href)
    if url is not None:
        assert url.startswith(("http://", "https://"))
        assert resolve(PAGE, url) == url
        assert target_of(url).startswith("/")
        _, mark, fragment = target_of(url).partition("#")
        assert not mark or ROUTE_FRAGMENT.match(mark + fragment)


def test_www_names_the_same_host_and_a_port_does_not():
    assert host_of("http://www.forum.test/a") == host_of("https://forum.test/")
    assert host_of("http://forum.test:81/") != host_of("http://forum.test/")
