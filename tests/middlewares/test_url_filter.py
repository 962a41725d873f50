"""The three filters, in real crawls."""

import re
from collections import Counter
from itertools import count

import pytest

from tests.support.forum import Response, Server, Site, differences, generate
from tests.support.overgrown import Overgrown, SlugsOnly, plain_page, small_forum

LIMIT = {"CLOSESPIDER_PAGECOUNT": 1500}
ACTIONS = {
    "/account.php?action=logout": "Leave",
    "/mark-all-read": "Done",
    "/talk/1/subscribe": "Tell me",
    "/x/1?csrf_token=0a1b": "Do it",
    "/x/2": "Log out",
}


def drops(result):
    line = re.search(r"The URL filters dropped [\d,]+: (.*)\.", result.output)[1]
    return {part.rpartition(" ")[0] for part in line.split(", ")}


def traps(target):
    kind, _, rest = target.strip("/").partition("/")
    number = int(rest) if rest.isdecimal() else 0
    if kind == "loop":
        return plain_page("loop/loop/")
    if kind == "events":
        return plain_page(f"/events/{int(rest[:4]) + 1}/01")
    if kind.startswith("notes"):
        return plain_page(f"/notes?page={int(kind.rpartition('=')[2]) + 1}", text=kind[::-1])
    if kind == "farm":
        return plain_page(*(f"/farm/{number * 200 + n}" for n in range(1, 200)))
    return plain_page(text="No such item.") if kind == "item" else None


def test_traps_of_every_kind_end_by_themselves_and_are_counted(crawler):
    items = count()

    def markup(_):
        links = ["/loop/", "/events/2020/01", "/notes?page=1", "/farm/0", f"/item/{next(items)}"]
        return "".join(f'<a href="{link}">x</a>' for link in links)

    site = Overgrown(small_forum(), markup, traps)
    with Server(site) as server:
        result = crawler.crawl(server.url, spider="breadth_first", filters="on", settings=LIMIT)
    assert result.code == 0 and not differences(site, result.records)
    assert len(server.pages) < site.floor() + 100
    reasons = ("growing path", "calendar", "endless pager", "link farm", "soft 404")
    assert {f"traps/{reason}" for reason in reasons} <= drops(result)


@pytest.mark.parametrize("filters", ["on", "off"])
def test_no_crawl_follows_a_link_that_changes_something(crawler, filters):
    links = "".join(f'<a href="{href}">{label}</a>' for href, label in ACTIONS.items())
    links += '<a href="/x/3" data-method="post">x</a> <a href="/go">x</a>'
    detour = {"/go": Response(302, {"Location": "/logout"})}
    site = Overgrown(small_forum(), lambda _: links, detour.get)
    with Server(site) as server:
        result = crawler.crawl(server.url, spider="breadth_first", filters=filters, settings=LIMIT)
    asked = {request.target for request in server.pages}
    assert "/go" in asked and not asked & {*ACTIONS, "/x/3", "/logout", "/logout/"}
    assert "noise/action" in drops(result) and not differences(site, result.records)


@pytest.mark.parametrize("render", ["never", "always"])
def test_a_member_walks_past_login_forms_and_changes_nothing(crawler, render):
    links = "".join(f'<a href="{href}">{label}</a>' for href, label in ACTIONS.items())
    form = plain_page(text='<form><input type="password"></form>')
    forum = generate(0, boards=2, depth=1, threads=6, replies=(1, 2))
    site = Overgrown(forum, lambda _: f'{links}<a href="/staff">x</a>', {"/staff": form}.get)
    cookies = crawler.folder / "cookies.txt"
    cookies.write_text("# Netscape HTTP Cookie File\n127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\tabc\n")
    settings = {"FORUM_RENDER": render, "DEPTH_LIMIT": 2}
    with Server(site) as server:
        result = crawler.crawl(
            server.url, spider="breadth_first", filters="on", cookies=cookies, settings=settings
        )
    asked = {request.target for request in server.pages}
    assert result.code == 0 and not differences(site, result.records, fields=())
    assert "/staff" in asked and not asked & ACTIONS.keys()


def test_a_fresh_session_id_under_any_name_does_not_multiply_the_site(crawler):
    site = Site(small_forum(), session_parameter="k7")
    with Server(site) as server:
        result = crawler.crawl(server.url, spider="breadth_first", filters="on", settings=LIMIT)
    assert result.code == 0 and not differences(site, result.records)
    assert "duplicates/session id" in drops(result)
    threads = Counter(r.place for r in server.pages if r.place and r.place.kind == "thread")
    assert threads.total() < 2.5 * len(threads)


@pytest.mark.parametrize(
    "arguments",
    [{}, {"spider": "breadth_first"}, {"spider": "breadth_first", "filters": "on"}],
    ids=["boards", "plain", "filtered"],
)
def test_boards_and_threads_named_like_noise_are_read(crawler, arguments):
    forum = small_forum()
    for name in ("Reports", "Print", "Members"):
        board = forum.add_board(name)
        forum.new_thread(board, f"About {name}", replies=1)
    for title in ("Login problems", "Print", "Logout", "Vote", "Calendar", "Reply"):
        forum.new_thread(forum.top[0], title, replies=12)
    site = Site(forum, addresses=SlugsOnly())
    with Server(site) as server:
        result = crawler.crawl(server.url, settings=LIMIT, **arguments)
    assert result.code == 0 and not differences(site, result.records, fields=())


@pytest.mark.parametrize("kind", ["board", "thread"])
def test_a_drop_leaves_nothing_owed(crawler, kind):
    site = Site(small_forum())
    with Server(site) as server:
        assert crawler.crawl(server.url).code == 0
        board = site.forum.add_board("Trap") if kind == "board" else site.forum.top[0]
        thread = site.forum.new_thread(board)
        trap = site.target(kind, board if kind == "board" else thread)
        leave = Response(302, {"Location": "/account.php?action=logout"})
        server.fault = lambda request: leave if request.target == trap else None
        results = [crawler.crawl(server.url) for _ in range(2)]
    assert [result.code for result in results] == [0, 0]
    assert drops(results[0]) == {"noise/action"}
    assert not any("logout" in request.target for request in server.log)
