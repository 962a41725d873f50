import pytest

from forumspider.fetching.notices import Kind
from forumspider.fetching.walls import find_wall
from forumspider.pages.document import Document
from tests.support.forum import Fetcher, Site, generate


def wall(html):
    return find_wall(Document("https://forum.test/t/1", html))


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        ("<title>Just a moment...</title><a href='https://cdn.test/'>CDN</a>", Kind.CHALLENGE),
        ("<script id='anubis_challenge'>{}</script>", Kind.CHALLENGE),
        ("<form><div class='g-recaptcha'></div></form>", Kind.CHALLENGE),
        ("<h1>Sorry, you have been blocked</h1>", Kind.BAN),
        ("<p>You have been <b>permanently</b> banned from this board.", Kind.BAN),
        ("<h1>429 Too Many Requests</h1>", Kind.THROTTLE),
        ("<h1>Wegen Wartungsarbeiten geschlossen</h1><a href='/'>Start</a>", Kind.MAINTENANCE),
    ],
)
def test_a_bare_wall_is_certain(html, kind):
    assert (wall(html).kind, wall(html).certain) == (kind, True)


@pytest.mark.parametrize(
    "html",
    [
        "<a href='/t/2'>You have been banned</a><a href='/t/3'>Too many requests</a>",
        "<h1>Down for maintenance</h1>" + "<p>A long discussion of it.</p>" * 100,
        "<pre>&lt;form id='challenge-form'&gt;</pre>",
        "<form><input type='password'><div class='g-recaptcha'></div></form>",
        "<div id='app'></div><script>errors = ['Too many requests']</script>",
        '{"title": "You have been banned"}',
    ],
)
def test_what_is_no_wall(html):
    assert wall(html) is None


def test_a_thread_about_walls_is_never_a_certain_one():
    site = Site(generate(0, threads=3, replies=(0,)))
    thread = next(iter(site.forum.threads.values()))
    site.forum.rename(thread, "Just a moment... you have been banned")
    fetch = Fetcher(site)
    found = find_wall(fetch.get(fetch.url_of("thread", thread)))
    assert found is None or not found.certain
