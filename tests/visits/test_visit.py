"""Scope, site identity and outcomes."""

from datetime import timedelta

import pytest

from forumspider.failures import CrawlError, Outcome, PageError
from tests.support.forum import Fetcher, Site, differences, generate, next_day
from tests.support.forum.addresses import InQuery
from tests.support.forum.themes.tables import Tables
from tests.visits.bench import Bench
from tests.visits.plain import PlainSite


def posts_of(*boards):
    return [post for board in boards for thread in board.threads for post in thread.posts]


def test_a_run_is_stored(crawled):
    site, bench = crawled()
    (run,) = bench.store.runs(bench.site.id)
    assert (run.outcome, run.arguments, run.stopped) == ("complete", {"site": site.url}, None)
    assert run.counts["new_posts"] == len(site.forum.posts)


def test_a_limit_is_no_failure_and_no_complete_crawl():
    site = PlainSite(generate())
    bench = Bench(site)
    first = bench.visit(pages=20)
    assert (first.report.outcome, len(first.requests)) == (Outcome.COMPLETE, 20)
    assert bench.store.runs(bench.site.id)[0].stopped == "the page limit"
    assert not differences(site, first.feed + bench.visit().feed)


@pytest.mark.parametrize("error", [PageError, CrawlError])
def test_a_block_ends_the_visit_with_its_outcome(crawled, error):
    site, bench = crawled()

    def fault(path):
        if error is PageError:
            raise PageError(site.url, "HTTP 403", 403, Outcome.BLOCKED)
        if path != "/":
            raise CrawlError(Outcome.BLOCKED, "Blocked: a challenge page.")

    site.fault = fault
    posts = next_day(site.forum)
    report = bench.visit().report
    assert (report.outcome, report.message[:8]) == (Outcome.BLOCKED, "Blocked:")
    assert bench.store.runs(bench.site.id)[0].outcome == "blocked"
    site.fault = None
    assert not differences(site, bench.visit().feed, posts)


def test_since_and_until_are_remembered_and_what_they_skipped_is_fetched_later():
    site = PlainSite(generate(threads=80))
    bench, now = Bench(site), site.forum.now
    since, until = (now - timedelta(days=30)).date(), (now - timedelta(days=5)).date()
    inside = [post for post in site.forum.posts.values() if since <= post.at.date() <= until]
    first = bench.visit(since=str(since), until=str(until))
    assert not differences(site, first.feed, inside)
    assert len(first.requests) < Site(site.forum).floor() * 0.8
    next_day(site.forum)
    assert not bench.visit().feed
    later = bench.visit(until="")
    assert all(record["posted_at"][:10] > str(until) for record in later.feed)
    assert not differences(site, first.feed + later.feed + bench.visit(since="").feed)
    for thread in bench.threads():
        stored = [post.body.text for post in bench.store.posts(bench.site.id, thread.id)]
        assert stored == [post.text for post in site.forum.threads[int(thread.keys[0])].posts]


@pytest.mark.parametrize("home", ["boards", "latest"])
def test_boards_narrows_a_crawl_until_it_is_cleared(home):
    site = PlainSite(generate(depth=4), home=home)
    bench, forum = Bench(site), site.forum
    deep = max(forum.open_boards, key=lambda board: len(board.path()))
    forum.top[1].name = "Tea, coffee"
    wanted = f"{deep.name.upper()}, tea, coffee"
    first = bench.visit(boards=wanted)
    assert not differences(site, first.feed, posts_of(deep, forum.top[1]))
    assert wanted in first.report.notes[0]
    forum.reply(forum.top[0].threads[0])
    post = forum.reply(deep.threads[0])
    second = bench.visit()
    assert not differences(site, second.feed, [post])
    assert not differences(site, first.feed + second.feed + bench.visit(boards="").feed)


def test_a_misspelt_board_is_named_and_not_remembered():
    site = PlainSite(generate(threads=10))
    bench, name = Bench(site), site.forum.top[1].name
    report = bench.visit(boards=name + "z").report
    assert report.outcome is Outcome.BAD_ARGUMENT
    assert f"did you mean {name!r}?" in report.message
    assert not differences(site, bench.visit().feed)


def test_the_rate_is_remembered(crawled):
    _, bench = crawled()
    bench.visit(rate="4")
    bench.visit()
    bench.visit(rate="")
    assert bench.rates == [4, 4]


def test_a_board_and_a_thread_are_parts_of_one_site():
    site = Site(generate(threads=24))
    fetch, forum = Fetcher(site), site.forum
    bench, board = Bench(fetch), forum.top[0]
    thread = max(forum.threads.values(), key=lambda one: (one.board is not board, len(one.posts)))
    one = bench.visit(site=fetch.url_of("thread", thread, page=2))
    assert not differences(site, one.feed, thread.posts)
    assert one.report.notes[0].endswith(f"site={fetch.url}")
    some = bench.visit(site=fetch.url_of("board", board, page=2))
    assert not differences(site, some.feed, set(posts_of(*board.family())) - set(thread.posts))
    assert not differences(site, one.feed + some.feed + bench.visit().feed)
    assert len(list(bench.store.sites())) == 1


def test_a_script_that_shows_what_its_folder_does_is_the_same_site():
    site = Site(generate(threads=24))
    fetch = Fetcher(site, fault=lambda r: site.respond("/") if r.target == "/forum.php" else None)
    bench, thread = Bench(fetch), site.forum.threads[110]
    one = bench.visit(site=fetch.url_of("thread", thread))
    assert not differences(site, one.feed + bench.visit(site=f"{fetch.url}forum.php").feed)
    assert len(list(bench.store.sites())) == 1
    assert len(bench.visit(site=f"{fetch.url}forum.php").requests) == 1


def test_an_address_without_a_scheme_tries_https_and_then_http():
    site = PlainSite(generate(threads=10), origin="http://plain.test")
    bench = Bench(site)
    assert not differences(site, bench.visit(site="plain.test").feed)
    assert bench.visit(site="plain.test").requests == ["/"]


@pytest.mark.parametrize("origin", ["https://www.forum.test", "http://elsewhere.test"])
def test_a_forum_at_a_new_address_is_the_same_site(origin):
    site = Site(generate(threads=24))
    bench = Bench(Fetcher(site))
    bench.visit()
    posts = next_day(site.forum)
    bench.fetch = Fetcher(site, origin)
    assert not differences(site, bench.visit().feed, posts)
    assert all(thread.url.startswith(origin) for thread in bench.threads())
    assert not bench.visit(full="1").feed


def test_a_forum_that_redirects_to_a_new_domain_is_the_same_site(crawled):
    site, bench = crawled()
    old, site.origin, site.former_origin = site.url, "https://new.test", site.origin
    posts = next_day(site.forum)
    assert not differences(site, bench.visit(site=old).feed, posts)
    assert bench.visit(site=old).requests == bench.visit().requests == ["/"]
    assert bench.site.home == site.url


def test_another_forum_with_the_same_numbers_is_another_site(crawled):
    _, bench = crawled()
    bench.fetch = other = PlainSite(generate(seed=1), origin="https://other.test")
    assert not differences(other, bench.visit().feed)
    assert len(list(bench.store.sites())) == 2


@pytest.mark.parametrize("post_ids", [True, False])
@pytest.mark.parametrize(
    "change", [{"theme": Tables()}, {"theme": Tables(), "addresses": InQuery()}]
)
def test_a_new_theme_duplicates_no_post_and_is_no_edit(change, post_ids):
    site = Site(generate(threads=24), post_ids=post_ids)
    bench = Bench(Fetcher(site))
    bench.visit()
    vars(site.settings).update(change)
    posts = next_day(site.forum)
    assert not differences(site, bench.visit().feed, posts)
    assert not bench.visit(full="1").feed
    assert not differences(site, bench.export())


@pytest.mark.parametrize("ids", ["thread", None])
def test_a_new_profile_reads_everything_again_and_recognises_it(crawled, ids):
    site, bench = crawled()
    before, site.settings.ids = bench.posts(), ids
    stopped, rest = bench.visit(profile="learn", pages=30), bench.visit()
    assert not stopped.feed + rest.feed
    after = bench.posts()
    assert [(post.id, post.versions, post.deleted_at) for post in after] == [
        (post.id, [], None) for post in before
    ]
    assert not {post.native_id for post in after} & {post.native_id for post in before}
    assert bench.visit().requests == ["/"]


def test_a_zone_gives_stored_times_their_offset_and_is_no_edit():
    site = Site(generate(threads=16), timezone="Asia/Tokyo")
    bench = Bench(Fetcher(site))
    bench.visit()
    assert not any(post.time.at.tzinfo for post in bench.posts())
    wrong = bench.visit(timezone="Europe/Berlin")
    assert not wrong.feed
    assert len(wrong.requests) == 1
    assert all(post.time.at.tzinfo for post in bench.posts())
    assert not bench.visit(timezone="Asia/Tokyo").feed
    assert not differences(site, bench.export())


def test_on_both_stores(store_url):
    site = PlainSite(generate(threads=12), slugs=True, ids=None)
    bench = Bench(site, store_url)
    bench.visit()
    site.forum.rename(site.forum.threads[101])
    posts = next_day(site.forum)
    assert not differences(site, bench.visit().feed, posts)
    assert bench.visit().requests == ["/"]


def test_a_reader_that_knows_none_of_the_stored_posts_is_refused(crawled):
    _, bench = crawled()
    before, reader = bench.posts(), bench.site.reader
    bench.fetch = PlainSite(generate(seed=5, threads=60), ids=None)
    report = bench.visit(profile="learn").report
    assert report.outcome is Outcome.BAD_ARGUMENT
    assert "does not recognise the stored posts" in report.message
    assert (bench.posts(), bench.site.reader, bench.site.arguments) == (before, reader, {})


def test_new_addresses_and_new_ids_at_once_duplicate_no_thread(crawled):
    site, bench = crawled()
    site.settings.slugs, site.settings.ids = True, "thread"
    assert not bench.visit(profile="learn").feed
    assert len(bench.threads()) == len(site.forum.threads)


def test_each_full_crawl_of_one_thread_reads_all_of_it(crawled):
    site, bench = crawled()
    thread = max(site.forum.threads.values(), key=lambda one: len(one.posts))
    for _ in range(2):
        site.forum.edit(thread.posts[1])
        visit = bench.visit(site=site.origin + site.path_of(thread), full="1")
        assert not differences(site, visit.feed, [thread.posts[1]])


def test_markup_that_a_later_reader_reads_otherwise_is_no_edit(monkeypatch):
    bench = Bench(Fetcher(Site(generate(3, threads=6))))
    assert bench.visit().feed
    monkeypatch.setattr(
        "forumspider.pages.posts.without_edit_note", lambda text, _: (f"Also: {text}", None)
    )
    assert not bench.visit(full="1").feed
    assert all(post.body.text.startswith("Also:") and not post.versions for post in bench.posts())
