"""Which list pages a visit fetches."""

import pytest
from msgspec.structs import replace

from forumspider.failures import Outcome, PageError
from forumspider.pages.moment import Moment
from forumspider.pages.records import BoardRow, Listing, Page
from forumspider.routes import Route
from forumspider.visits.boards import BoardTree
from forumspider.visits.frontier import Frontier
from tests.support.forum import Site, differences, generate
from tests.visits.bench import Bench
from tests.visits.plain import PlainSite


def one_board(threads=40, **content):
    return generate(boards=1, depth=1, threads=threads, **{"pinned": 0} | content)


def by_age(board):
    return sorted(board.threads, key=lambda thread: thread.last.at)


def lists_in(visit):
    return [path for path in visit.requests if not path.startswith("/t/")]


def test_a_first_visit_fetches_each_page_once_and_expects_about_as_many():
    site, expected = PlainSite(generate(threads=60)), []
    bench = Bench(site)
    site.fault = lambda path: expected.append(bench.running.report.pages_expected)
    visit = bench.visit()
    assert len(visit.requests) == len(set(visit.requests)) == Site(site.forum).floor()
    assert 0.75 < expected[1] / len(visit.requests) < 1.25


def test_a_quiet_visit_reads_only_the_home_page(crawled):
    _, bench = crawled()
    assert bench.visit().requests == ["/"]


def test_a_quiet_poll_writes_nothing(crawled):
    frontier = Frontier()
    frontier.records_run = False
    for settings in ({}, {"home": "menu"}, {"home": "latest", "times": "ago"}):
        _, bench = crawled(**settings)
        assert bench.visit(frontier=frontier).memory.written == 0


def test_times_growing_coarser_are_no_change(crawled):
    site, bench = crawled(times="ago", unstated=("last_link",), boards_unstated=("last_link",))
    for hours in (3, 24, 24 * 40):
        site.forum.advance(hours=hours)
        visit = bench.visit()
        assert lists_in(visit) == visit.requests


def test_sub_boards_that_are_not_summed_up_are_looked_at(crawled):
    site, bench = crawled(generate(depth=4), sums_up=False)
    deepest = max(site.forum.open_boards, key=lambda board: len(board.path()))
    post = site.forum.reply(deepest.threads[0])
    assert not differences(site, bench.visit().feed, [post])


def test_a_board_that_its_grandparents_row_names_keeps_its_parent():
    site = PlainSite(generate(depth=3))
    deepest = max(site.forum.open_boards, key=lambda board: len(board.path()))

    def fault(path):
        page = site.page(path)
        if path == "/":
            page.boards.append(site._named(deepest, str(deepest.parent.parent.id)))
        return page

    site.fault, bench = fault, Bench(site)
    bench.visit()
    assert bench.visit().requests == ["/"]
    boards = {board.keys[0]: board for board in bench.store.boards(bench.site.id)}
    assert boards[str(deepest.id)].parent_id == boards[str(deepest.parent.id)].id


def with_board_rows(site, **stated):
    def fault(path):
        page = site.page(path)
        for row in page.boards if page else ():
            row.listing = row.listing and Listing(**stated)
        return page

    return fault


def test_a_board_whose_row_is_dated_by_its_founding_is_looked_at():
    site = PlainSite(one_board())
    founded = Moment(site.forum.now.replace(year=2001), 60)
    site.fault = with_board_rows(site, counters=(40,), last_at=founded)
    bench = Bench(site)
    bench.visit()
    post = site.forum.reply(site.forum.threads[101])
    assert not differences(site, bench.visit().feed, [post])


def test_a_board_that_loses_its_last_thread_is_soon_trusted_again(crawled):
    forum = one_board()
    forum.advance(days=30)
    spam = forum.new_thread(forum.top[0])
    _, bench = crawled(forum)
    forum.delete_thread(spam)
    bench.visit()
    assert bench.visit().requests == ["/"]


def test_an_empty_board_may_show_its_own_number_among_its_counts():
    site = PlainSite(one_board())
    empty = site.forum.add_board()
    site.fault = with_board_rows(site, counters=(empty.id, 0, 0))
    assert Bench(site).visit().report.outcome is Outcome.COMPLETE


def test_an_update_stops_at_the_first_page_that_ends_unchanged(crawled):
    site, bench = crawled(one_board())
    thread = by_age(site.forum.top[0])[0]
    post = site.forum.reply(thread)
    visit = bench.visit()
    assert not differences(site, visit.feed, [post])
    assert lists_in(visit) == ["/", "/b/2/"]


@pytest.mark.parametrize("marks_pins", [True, False])
@pytest.mark.parametrize("pins", [2, 8, 17])
def test_pinned_rows_never_end_an_update(crawled, pins, marks_pins):
    forum = one_board(threads=500, replies=(0, 1))
    threads = by_age(forum.top[0])
    for thread in threads[:pins]:
        forum.pin(thread)
    site, bench = crawled(forum, marks_pins=marks_pins, home="boardless")
    posts = [forum.reply(thread) for thread in threads[100:110]]
    visit = bench.visit()
    assert not differences(site, visit.feed, posts)
    assert len(lists_in(visit)) < len(site.listings.pages(None)) / 4


@pytest.mark.parametrize("order", ["started", "title"])
def test_a_list_that_is_not_sorted_by_last_reply_is_read_on(crawled, order):
    site, bench = crawled(one_board(), order=order, home="boardless")
    last_row = site.listings.pages(None)[-1][-1]
    post = site.forum.reply(last_row.thread)
    assert not differences(site, bench.visit().feed, [post])


UNDATED = [{"dated_by_start": True}, {"unstated": ("last_at",)}]


def slow_forum(bumped):
    """Each thread has its reply before the next begins, but for those that are bumped later."""
    forum = one_board(threads=1)
    threads = []
    for _ in range(60):
        forum.advance(days=1)
        threads.append(forum.new_thread(forum.top[0]))
        forum.advance(hours=2)
        forum.reply(threads[-1])
    for index in bumped:
        forum.advance(hours=2)
        forum.reply(threads[index])
    return forum, threads


@pytest.mark.parametrize("rows", UNDATED)
@pytest.mark.parametrize("bumped", [[], [20]])
def test_a_list_by_start_whose_rows_show_no_last_reply_is_read_on(crawled, rows, bumped):
    forum, threads = slow_forum(bumped)
    site, bench = crawled(forum, order="started", home="latest", slugs=True, **rows)
    quiet = bench.visit()
    assert len(lists_in(quiet)) == len(site.listings.pages(None))
    post = forum.reply(threads[5])
    assert not differences(site, bench.visit().feed, [post])


@pytest.mark.parametrize("rows", UNDATED)
@pytest.mark.parametrize(("home", "lists"), [("latest", ["/"]), ("boards", ["/", "/b/2/"])])
def test_a_list_by_last_reply_whose_rows_show_none_is_not_read_on(crawled, rows, home, lists):
    forum, threads = slow_forum(bumped=[20])
    site, bench = crawled(forum, home=home, slugs=True, **rows)
    post = forum.reply(threads[5])
    visit = bench.visit()
    assert not differences(site, visit.feed, [post])
    assert lists_in(visit) == lists


def test_an_unsorted_home_list_that_drops_old_threads_does_not_stand_in_for_the_boards(crawled):
    forum, threads = slow_forum(bumped=[20])
    site, bench = crawled(forum, order="started", home="latest")
    site.fault = lambda path: replace(site.page(path), next=[]) if path == "/all/-/5" else None
    post = forum.reply(threads[0])
    assert not differences(site, bench.visit().feed, [post])


def test_tabs_that_gather_threads_are_not_their_boards(crawled):
    site, bench = crawled(home="latest", names_board=False, tabs=True)
    assert not differences(site, bench.export())
    post = site.forum.reply(site.forum.threads[103])
    visit = bench.visit()
    assert not differences(site, visit.feed, [post])
    assert lists_in(visit) == ["/"]
    thread = site.forum.new_thread(post.thread.board)
    assert not differences(site, bench.visit().feed, thread.posts)


def test_rows_of_threads_with_no_reply_need_show_no_last_post():
    site = PlainSite(one_board(replies=(0,)), unstated=("last_at", "last_author", "last_link"))
    bench = Bench(site)
    bench.visit()
    thread = site.forum.new_thread(site.forum.top[0])
    visit = bench.visit()
    assert [path for path in visit.requests if "/t/" in path] == [site.path_of(thread)]


def test_the_boards_own_counts_find_a_thread_that_arrived_far_down(crawled):
    site, bench = crawled(one_board())
    board = site.forum.top[0]
    thread = site.forum.new_thread(board, at=by_age(board)[10].last.at)
    assert not differences(site, bench.visit().feed, thread.posts)
    assert bench.visit().requests == ["/"]


def test_counts_that_include_hidden_threads_cost_one_search(crawled):
    site, bench = crawled(one_board())
    site.fault = lambda path: without_thread(site, path, "101")
    bench = Bench(site)
    bench.visit()
    site.forum.reply(site.forum.threads[102])
    assert lists_in(bench.visit()) == ["/", "/b/2/"]


def without_thread(site, path, key):
    page = site.page(path)
    page.threads = [row for row in page.threads if row.key != key]
    return page


@pytest.mark.parametrize("home", ["boards", "boardless"])
@pytest.mark.parametrize("change", ["a reply", "a page of replies", "a removal"])
def test_threads_that_move_while_a_list_is_paged_are_not_missed(home, change):
    site = PlainSite(one_board(), home=home)
    threads = by_age(site.forum.top[0])

    def fault(path):
        if path.endswith("/3") and not path.startswith("/t/"):
            site.fault = None
            if change == "a removal":
                site.forum.delete_thread(threads[-1])
            for thread in threads[: {"a reply": 1, "a page of replies": 8}.get(change, 0)]:
                site.forum.reply(thread)

    site.fault = fault
    feed = Bench(site).visit().feed
    gone = site.key_of(threads[-1]) if change == "a removal" else "none"
    assert not differences(site, [record for record in feed if gone not in record["thread_url"]])


@pytest.mark.parametrize("past_the_end", ["last", "first", "empty", "missing"])
@pytest.mark.parametrize("home", ["boards", "boardless"])
def test_paging_stops_when_a_page_brings_no_new_id(home, past_the_end):
    forum = one_board(threads=16, replies=(0, 9, 19, 4))
    site = PlainSite(forum, home=home, endless=True, past_the_end=past_the_end)
    bench = Bench(site)
    visit = bench.visit()
    assert visit.report.outcome is Outcome.COMPLETE
    assert not differences(site, visit.feed)
    assert len(bench.visit().requests) == 1


def test_a_wrong_candidate_for_the_next_page_is_tried_once():
    site = PlainSite(one_board(replies=(0,)), wrong_next=True)
    visit = Bench(site).visit()
    assert not differences(site, visit.feed)
    assert [path for path in visit.requests if "/1/" in path] == ["/b/2/1/1"]


@pytest.mark.parametrize("failure", ["error", "wall"])
def test_a_list_page_that_fails_stays_owed(failure):
    site = PlainSite(one_board())

    def fault(path):
        if path == "/b/2/3" and failure == "error":
            raise PageError(site.origin + path, "HTTP 500", 500)
        return Page("other", site.origin + path) if path == "/b/2/3" else None

    site.fault, bench = fault, Bench(site)
    first = bench.visit()
    assert first.report.outcome is Outcome.PARTIAL
    assert [miss.url for miss in first.report.failed] == [site.origin + "/b/2/3"]
    site.fault = None
    assert not differences(site, first.feed + bench.visit().feed)


def test_a_board_behind_a_login_wall_is_not_taken_for_empty(crawled):
    site, bench = crawled(one_board())
    post = site.forum.reply(site.forum.threads[101])
    site.fault = lambda path: None if path == "/" else Page("other", site.origin + path)
    assert bench.visit(full="1").report.outcome is Outcome.PARTIAL
    assert not any(stored.deleted_at for stored in bench.posts())
    site.fault = None
    assert not differences(site, bench.visit().feed, [post])


def test_a_long_list_goes_on_where_it_stopped():
    site = PlainSite(one_board(threads=800, replies=(0,)))
    bench, visits = Bench(site), []
    while not visits or visits[-1].report.stopped:
        visits.append(bench.visit(pages=250))
    assert not differences(site, [record for visit in visits for record in visit.feed])
    assert sum(len(lists_in(visit)) for visit in visits) < 100 + 6 * len(visits)


def test_a_list_of_all_threads_stands_in_for_the_boards(crawled):
    site, bench = crawled(home="latest")
    post = site.forum.reply(site.forum.threads[103])
    visit = bench.visit()
    assert not differences(site, visit.feed, [post])
    assert lists_in(visit) == ["/"]


def test_a_board_that_only_a_threads_page_names_is_opened():
    site = PlainSite(generate(threads=20, depth=1), home="latest")

    def fault(path):
        page = site.page(path)
        if path == "/":
            page.boards, page.next = [], []
        return page

    site.fault = fault
    assert not differences(site, Bench(site).visit().feed)


def test_a_frontier_may_leave_a_changed_board_owed(crawled):
    class Idle(Frontier):
        def opens(self, board, word):
            return False

    site, bench = crawled()
    post = site.forum.reply(site.forum.threads[101])
    assert bench.visit(frontier=Idle()).requests == ["/"]
    assert not differences(site, bench.visit().feed, [post])


def test_a_link_back_to_a_board_does_not_rename_it():
    def link(title):
        return BoardRow("2", "https://plain.test/b/2/", Route("https://plain.test/b/2/"), title)

    tree = BoardTree([])
    tree.note(link("Gardens"))
    assert tree.note(link("All sub-boards"), in_passing=True).name == "Gardens"
    assert tree.note(link("Back to Gardens")).name == "Gardens"
    assert tree.note(link("Allotments")).name == "Allotments"
