"""Which of a thread's pages a visit fetches, and what it makes of their posts."""

import pytest

from forumspider.failures import Outcome, PageError
from forumspider.pages.records import Page
from forumspider.routes import Route
from forumspider.visits.frontier import Frontier
from tests.support.forum import Forum, differences
from tests.visits.bench import Bench
from tests.visits.plain import PlainSite

IDS = pytest.mark.parametrize("ids", ["site", "thread", None])


def one_thread(posts):
    forum = Forum()
    thread = forum.new_thread(forum.add_board(), replies=posts - 1)
    forum.add_board()
    return forum, thread


def pages_in(visit):
    return [path for path in visit.requests if path.startswith(("/t/", "/p/"))]


@IDS
@pytest.mark.parametrize("repeats", [None, "opening", "last"])
def test_a_thread_is_resumed_at_its_last_page(crawled, ids, repeats):
    forum, thread = one_thread(198)
    site, bench = crawled(forum, ids=ids, repeats=repeats)
    posts = [forum.reply(thread) for _ in range(4)]
    visit = bench.visit()
    assert not differences(site, visit.feed, posts)
    assert pages_in(visit) == ["/t/101/20", "/t/101/21"]
    assert [post.position for post in bench.posts()] == list(range(1, 203))


@IDS
@pytest.mark.parametrize("deleted", [1, 5, 35])
def test_it_steps_back_when_deletions_have_shifted_the_pages(crawled, ids, deleted):
    forum, thread = one_thread(993)
    site, bench = crawled(forum, ids=ids)
    for post in thread.posts[10 : 10 + deleted]:
        forum.delete(post)
    posts = [forum.reply(thread) for _ in range(min(deleted, 5))]
    visit = bench.visit()
    assert not differences(site, visit.feed, posts)
    assert len(pages_in(visit)) <= 10


@IDS
def test_a_post_approved_late_takes_its_place(crawled, ids):
    forum, thread = one_thread(45)
    late = thread.posts.pop(12)
    del forum.posts[late.id]
    site, bench = crawled(forum, ids=ids)
    thread.posts.insert(12, forum.posts.setdefault(late.id, late))
    forum.rename(thread, thread.title)
    assert not differences(site, bench.visit().feed, [late])
    assert [post.body.text for post in bench.posts()] == [post.text for post in thread.posts]


@IDS
def test_edits_keep_versions_and_deletions_are_marked(crawled, ids):
    forum, thread = one_thread(35)
    site, bench = crawled(forum, ids=ids)
    before = bench.posts()
    forum.edit(thread.posts[3], "Never mind.")
    forum.delete(thread.posts[17])
    forum.delete(thread.posts[-1])
    visit = bench.visit(full="1")
    after = bench.posts()
    assert [post.id for post in after] == [post.id for post in before]
    assert [record["text"] for record in visit.feed] == ["Never mind."]
    assert [version.body for version in after[3].versions] == [before[3].body]
    assert [post.position for post in after if post.deleted_at] == [18, 35]
    assert (visit.report.changed_posts, visit.report.deleted_posts) == (1, 2)
    assert not differences(site, bench.export())


def test_posts_alike_with_no_ids_are_told_apart(crawled):
    forum, thread = one_thread(3)
    site, bench = crawled(forum, ids=None)
    first = forum.reply(thread, "+1")
    posts = [first, forum.reply(thread, "+1", author=first.author, at=first.at)]
    assert not differences(site, bench.visit().feed, posts)
    forum.delete(posts[0])
    forum.delete(posts[1])
    again = forum.reply(thread, "+1", author=first.author)
    assert not differences(site, bench.visit().feed, [again])
    assert [bool(post.deleted_at) for post in bench.posts()[3:]] == [True, True, False]


@pytest.mark.parametrize("with_a_reply", [False, True])
def test_a_deletion_between_two_pages_loses_no_post(with_a_reply):
    forum, thread = one_thread(35)
    site = PlainSite(forum)

    def fault(path):
        if path == "/t/101/2":
            site.fault = None
            forum.delete(thread.posts[3])
            if with_a_reply:
                forum.reply(thread)

    site.fault = fault
    texts = [record["text"] for record in Bench(site).visit().feed]
    assert all(texts.count(post.text) == 1 for post in thread.posts)


@pytest.mark.parametrize("wall", ["from page 2", "all but the opening post"])
def test_a_login_wall_marks_nothing(crawled, wall):
    forum, _ = one_thread(25)
    site, bench = crawled(forum)

    def fault(path):
        page = site.page(path)
        if wall == "from page 2":
            return Page("other", page.url) if path == "/t/101/2" else page
        page.posts, page.next = page.posts[:1], []
        return page

    site.fault = fault
    for _ in range(5):
        report = bench.visit(full="1").report
        assert report.failed or report.short
    assert not any(post.deleted_at for post in bench.posts())


def test_a_deleted_thread_is_marked_by_a_full_reading(crawled):
    forum, thread = one_thread(5)
    forum.new_thread(thread.board)
    _, bench = crawled(forum)
    forum.delete_thread(thread)
    assert bench.visit().report.deleted_posts == 0
    report = bench.visit(full="1").report
    assert (report.outcome, report.deleted_posts) == (Outcome.COMPLETE, 5)
    assert bench.visit().requests == ["/"]


def test_a_full_reading_goes_on_where_it_stopped(crawled):
    site, bench = crawled()
    pages = len(site.log)
    for post in site.forum.posts.values():
        site.forum.edit(post, f"Edit {post.id}")
    visits = [bench.visit(full="1", pages=pages // 2), bench.visit(full="1")]
    assert sum(visit.report.changed_posts for visit in visits) == len(site.forum.posts)
    assert sum(len(visit.requests) for visit in visits) < 1.3 * pages
    assert len(bench.visit(full="1").requests) >= pages


def test_a_thread_that_always_fails_is_named_and_tried_next_time():
    forum, thread = one_thread(25)
    other = forum.new_thread(thread.board)
    site = PlainSite(forum)

    def fault(path):
        if path == "/t/101/3":
            raise PageError(site.origin + path, "HTTP 500", 500)

    site.fault, bench = fault, Bench(site)
    first = bench.visit()
    assert not differences(site, first.feed, thread.posts[:20] + other.posts)
    for report in (first.report, *(bench.visit().report for _ in range(4))):
        assert report.outcome is Outcome.PARTIAL
        assert "/t/101/3" in report.message
    site.fault = None
    visit = bench.visit()
    assert not differences(site, visit.feed, thread.posts[20:])
    assert visit.requests == ["/", "/t/101/2", "/t/101/3"]


def test_a_count_that_includes_hidden_posts_is_named_but_is_no_failure():
    forum, thread = one_thread(45)
    site = PlainSite(forum, hidden_posts=2)
    bench = Bench(site)
    report = bench.visit().report
    assert report.outcome is Outcome.COMPLETE
    assert [miss.reason[:8] for miss in report.short] == ["45 of th"]
    assert bench.visit().requests == ["/"]
    forum.reply(thread)
    assert pages_in(bench.visit()) == ["/t/101/5"]


def test_a_page_that_came_cut_short_is_fetched_again():
    forum, _ = one_thread(8)
    site = PlainSite(forum)

    def fault(path):
        page = site.page(path)
        if page.posts:
            site.fault, page.posts = None, page.posts[:5]
        return page

    site.fault = fault
    visit = Bench(site).visit()
    assert not differences(site, visit.feed)
    assert not visit.report.short


@IDS
@pytest.mark.parametrize("redirects", [False, True])
def test_a_renamed_thread_whose_key_is_its_title_stays_one(crawled, ids, redirects):
    forum, thread = one_thread(25)
    site, bench = crawled(forum, slugs=True, ids=ids, old_slugs_redirect=redirects)
    (stored,), title = bench.threads(), thread.title
    forum.rename(thread, "Solved")
    post = forum.reply(thread)
    assert not differences(site, bench.visit().feed, [post])
    assert [(one.id, one.title) for one in bench.threads()] == [(stored.id, "Solved")]
    namesake = forum.new_thread(thread.board, title)
    assert not differences(site, bench.visit().feed, namesake.posts)
    assert not differences(site, bench.export())


class KeyedByLatestPost(PlainSite):
    def key_of(self, thread):
        return f"post-{thread.last.id}"

    def _thread_at(self, key, current=False):
        return self.forum.posts[int(key.removeprefix("post-"))].thread


def test_a_thread_whose_key_is_its_latest_posts_stays_one():
    forum, thread = one_thread(5)
    site = KeyedByLatestPost(forum)
    bench = Bench(site)
    bench.visit()
    post = forum.reply(thread)
    assert not differences(site, bench.visit().feed, [post])
    assert len(bench.threads()) == 1


def test_a_thread_that_was_posted_twice_is_two(crawled):
    forum, thread = one_thread(1)
    forum.edit(opening := thread.posts[0], "Help")
    _, bench = crawled(forum, slugs=True, ids=None)
    forum.new_thread(thread.board, thread.title, text="Help", author=opening.author, at=opening.at)
    assert bench.visit().report.new_posts == 1
    assert len(bench.threads()) == 2


@pytest.mark.parametrize("names_board", [True, False])
@pytest.mark.parametrize("crawled_before", [True, False])
def test_a_moved_thread_and_its_stub_are_one_thread(names_board, crawled_before):
    forum, thread = one_thread(5)
    site = PlainSite(forum, names_board=names_board)
    bench = Bench(site)
    if crawled_before:
        bench.visit()
    forum.advance(hours=1)
    forum.move(thread, forum.top[1], stub=True)
    bench.visit()
    assert not differences(site, bench.export())
    forum.new_thread(forum.top[0])
    assert pages_in(bench.visit()) == ["/t/102/"]


def test_a_stub_with_an_address_of_its_own_is_no_second_thread():
    forum, thread = one_thread(5)
    stub = forum.new_thread(forum.top[1], "Moved: " + thread.title)
    site = PlainSite(forum)
    site.fault = lambda path: site.page("/t/101/") if path == site.path_of(stub) else None
    bench = Bench(site)
    assert not differences(site, bench.visit().feed, thread.posts)
    assert [stored.title for stored in bench.threads()] == [thread.title]
    assert bench.visit().requests == ["/"]


def test_only_the_new_pages_of_a_threaded_discussion_are_fetched(crawled):
    forum, thread = one_thread(12)
    site, bench = crawled(forum, threaded=True)
    post = forum.reply(thread)
    visit = bench.visit()
    assert not differences(site, visit.feed, [post])
    assert pages_in(visit) == ["/t/101/", f"/p/{post.id}/"]


def test_a_frontier_may_have_a_last_page_read_again(crawled):
    forum, thread = one_thread(25)
    site, bench = crawled(forum)
    forum.edit(thread.last)
    frontier = Frontier()
    frontier.reads_starts, frontier.rereads = False, ["101"]
    frontier.opens = lambda board, word: False
    visit = bench.visit(frontier=frontier)
    assert not differences(site, visit.feed, [thread.last])
    assert visit.requests == ["/t/101/3"]


@pytest.mark.parametrize("same_minute", [False, True])
def test_updating_a_very_long_thread_costs_what_changed(crawled, same_minute):
    forum, thread = one_thread(3000)
    site, bench = crawled(forum)
    assert len(bench.threads()[0].marks) < 25
    post = forum.reply(thread, at=thread.last.at if same_minute else None)
    visit = bench.visit()
    assert not differences(site, visit.feed, [post])
    assert len(visit.requests) == 4
    assert visit.memory.recalled_posts <= 10


def test_a_link_that_tells_its_list_page_leaves_the_threads_address_alone(crawled):
    forum, thread = one_thread(45)
    site, bench = crawled(forum)

    def fault(path):
        page = site.page(path)
        for row in page.threads:
            row.url += "?from=2"
            row.route = Route(row.url)
        return page

    site.fault, post = fault, forum.reply(thread)
    visit = bench.visit()
    assert not differences(site, visit.feed, [post])
    assert visit.requests[2:] == ["/t/101/5"]


def test_a_moved_thread_is_checked_against_its_new_row(crawled):
    forum, thread = one_thread(5)
    site, bench = crawled(forum)
    forum.move(thread, forum.top[1])
    for _ in range(20):
        forum.reply(thread)

    def fault(path):
        if path == "/t/101/3":
            site.fault = None
            forum.delete(thread.posts[7])

    site.fault = fault
    texts = [record["text"] for record in bench.visit().feed]
    assert all(texts.count(post.text) == 1 for post in thread.posts[5:])


class ListOfLatestPosts(PlainSite):
    """A row bears the last post's subject, and leads to the page that has it."""

    def _thread_row(self, row):
        found = super()._thread_row(row)
        last_page = -(-len(row.thread.posts) // self.settings.posts_per_page)
        found.title = f"Re: {found.title}"
        found.route = Route(self.origin + self.path_of(row.thread, last_page))
        return found

    def _thread_page(self, thread, number):
        page = super()._thread_page(thread, number)
        page.first = Route(self.origin + self.path_of(thread)) if number > 1 else None
        return page


def test_a_row_that_leads_to_the_latest_post_gives_the_whole_thread_and_its_own_title():
    forum, thread = one_thread(35)
    site = ListOfLatestPosts(forum)
    bench = Bench(site)
    assert not differences(site, bench.visit().feed)
    posts = [forum.reply(thread) for _ in range(8)]
    assert not differences(site, bench.visit().feed, posts)
    assert not bench.visit().feed
    assert [stored.title for stored in bench.threads()] == [thread.title]
    assert [post.position for post in bench.posts()] == list(range(1, 44))


def test_a_link_on_from_a_short_page_that_meets_the_count_is_not_followed():
    forum, _ = one_thread(25)
    site = PlainSite(forum, endless=True)
    visit = Bench(site).visit()
    assert not differences(site, visit.feed)
    assert pages_in(visit) == ["/t/101/", "/t/101/2", "/t/101/3"]
