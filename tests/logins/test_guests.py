"""An empty board with a login box, on a forum whose boards state no counts."""

import pytest

from forumspider.failures import Outcome, PageError
from forumspider.logins.guests import WallWatch
from forumspider.routes import Route
from tests.learning.sketch import SITE, Sketch
from tests.support.forum import Server, Site, differences, generate

BOX = b'<form action="/login"><input name="user"><input type="password" name="pass"></form></body>'


@pytest.fixture
def site():
    site = Site(generate(boards=2, depth=1, threads=16, replies=(0, 2)), home="menu")
    site.empty = site.forum.add_board("Spare room")
    return site


def with_boxes(site, on):
    def fault(request):
        response = site.respond(request.target)
        is_list = request.place and request.place.kind == "board"
        if not is_list or not on(board := site.item_at(request.place)):
            return response
        page = b"<body><h1>Spare room</h1></body>" if board is site.empty else response.body
        return response._replace(body=page.replace(b"</body>", BOX))

    return fault


@pytest.mark.parametrize("earlier", [{}, {"CLOSESPIDER_PAGECOUNT": 14}], ids=["update", "resumed"])
def test_a_box_that_every_list_has_is_remembered(crawler, site, earlier):
    with Server(site, fault=with_boxes(site, lambda _: True)) as server:
        first = crawler.crawl(server.url, settings=earlier)
        assert first.code == 0, first
        server.log.clear()
        alone = crawler.crawl(server.url, boards=site.empty.name)
        assert server.url_of("board", site.empty).endswith(server.pages[-1].target)
        assert alone.code == 0, alone
        assert "login needed" not in alone.output.lower()
        assert crawler.crawl(server.url, boards="").code == 0
    assert not differences(site, crawler.export().records)


def test_a_box_that_only_a_board_with_no_rows_has_is_a_wall(crawler, site):
    with Server(site, fault=with_boxes(site, lambda board: board is site.empty)) as server:
        crawler.crawl(server.url)
        again = crawler.crawl(server.url)
    assert again.code == Outcome.PARTIAL, again
    assert "login needed" in again.output


def test_a_lists_later_page_whose_address_is_like_a_threads_is_no_wall():
    sketch, watch = Sketch(), WallWatch()
    watch.begin_reading(sketch.learn())
    sketch.pages["/talk/engines/"] += BOX.decode()
    sketch.pages["/talk/engines/+2"] = sketch.pages["/talk/engines/"]
    sketch.pages["/talk/engines/secret"] = BOX.decode()
    for target in ("/talk/", "/talk/engines/", "/talk/engines/+2"):
        document = sketch.get(target)
        assert watch.check(Route(document.url), document) is document
    with pytest.raises(PageError, match="login needed"):
        watch.check(Route(SITE + "/talk/engines/secret"), sketch.get("/talk/engines/secret"))
