"""Links below a board's address: tabs that list its threads again, and true sub-boards."""

from forumspider.urls import target_of
from tests.learning.sketch import BOARDS, PARTS, SITE, Sketch

LINKS = '<p><a href="{board_href}hot/">Kuumad</a> <a href="{board_href}open/">Vastuseta</a></p>'


def forum(shown_below, pager='<a href="?page=2">Next</a>'):
    """`shown_below` gives the threads behind a board's two links."""
    board = PARTS["board"].replace("<div>", LINKS + "<div>") + pager
    sketch = Sketch(thread_href="/talk/read/{number}", board=board)
    for n, name in enumerate(BOARDS):
        rows = "".join(map(PARTS["thread_row"].format_map, shown_below(sketch, n)))
        for link in ("hot", "open"):
            sketch.pages[f"/talk/{name.lower()}/{link}/"] = f"<h1>{name}</h1><div>{rows}</div>"
    return sketch


def below(sketch):
    page = sketch.learn().read_list(sketch.get("/talk/touring/"))
    return [target_of(board.url) for board in page.boards]


def test_tabs_are_no_sub_boards():
    sketch = forum(lambda sketch, n: sketch.threads[6 * n : 6 * n + 4][::-1])
    assert not below(sketch)
    reader = sketch.check()
    assert reader.board_key(f"{SITE}/talk/brakes/hot/") == reader.board_key(f"{SITE}/talk/brakes/")


def test_sub_boards_of_one_name_in_every_board_are_kept():
    sketch = forum(lambda sketch, n: sketch.threads[6 * n - 6 :][:4])
    assert below(sketch) == ["/talk/touring/hot/", "/talk/touring/open/"]


def test_a_board_that_shows_only_its_latest_threads_leads_on_to_the_tab_with_all():
    sketch = forum(lambda sketch, n: sketch.threads[6 * n - 2 * bool(n) :][:8], pager="")
    reader = sketch.learn()
    page = reader.read_list(sketch.get("/talk/touring/"))
    assert [target_of(route.url) for route in page.next] == ["/talk/touring/hot/"]
    assert not reader.read_list(sketch.get("/talk/touring/hot/")).next
