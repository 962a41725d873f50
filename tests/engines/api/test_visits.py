"""Whole visits to each engine, in this process and against a real store."""

from random import Random

import pytest

from forumspider.failures import Outcome
from tests.support.forum import Fetcher, Response, differences, generate, next_day
from tests.support.json_forums import Discourse, Flarum, Nodebb
from tests.visits.bench import Bench

ENGINES = [Discourse, Flarum, Nodebb]
each_engine = pytest.mark.parametrize("engine", ENGINES)


def bench_for(site, fault=None):
    return Bench(Fetcher(site, fault=fault))


def refusing(site, status=403):
    return lambda request: site.is_api(request.target) and Response(status)


def check(bench, posts=None, *, requests=None, **arguments):
    """Visit, and expect exactly `posts` in the feed (by default, all), with nothing amiss."""
    result = bench.visit(**arguments)
    report, site = result.report, bench.fetch.site
    assert (report.outcome, report.message, report.short) == (Outcome.COMPLETE, "", [])
    fed = {record["post_id"] for record in result.feed}
    assert len(fed) == len(result.feed)
    assert not differences(site, result.feed, posts)
    targets = [request.target for request in result.requests]
    assert requests is None or len(targets) <= requests, targets
    return result


def one_thread(engine, posts, **options):
    forum = generate(threads=6, replies=(1,))
    thread = forum.new_thread(forum.open_boards[0], replies=posts - 1)
    return engine(forum, **options), thread


def requests_for(thread, result):
    return [r.target for r in result.requests if f"/{thread.id}" in r.target.partition("?")[0]]


@pytest.mark.parametrize(
    ("engine", "options"),
    [
        (Discourse, {}),
        (Discourse, {"folder": "/en/talk/"}),
        (Discourse, {"lazy": True}),
        (Flarum, {}),
        (Flarum, {"folder": "/talk/", "version": 2}),
        (Nodebb, {}),
        (Nodebb, {"folder": "/talk/", "version": 1}),
    ],
)
def test_everything_then_only_what_is_new(engine, options):
    site = engine(generate(threads=70, replies=(0, 1, 2, 3, 0, 4, 1, 55)), **options)
    bench = bench_for(site)
    first = check(bench)
    threads = [r.target for r in first.requests if "/t/" in r.target or "/topic/" in r.target]
    assert len(threads) == len(set(threads))
    check(bench, [], requests=2)
    new = next_day(site.forum)
    check(bench, new, requests=len({post.thread for post in new}) + 11)
    check(bench, [], requests=2)


@pytest.mark.parametrize(
    ("engine", "posts", "requests"),
    [
        (Discourse, 20, 1),
        (Discourse, 21, 2),
        (Discourse, 41, 3),
        (Discourse, 2000, 12),
        (Flarum, 50, 1),
        (Flarum, 2000, 40),
        (Nodebb, 21, 2),
        (Nodebb, 400, 20),
    ],
)
def test_a_long_thread_is_read_whole_and_resumed_at_its_end(engine, posts, requests):
    site, thread = one_thread(engine, posts)
    bench = bench_for(site)
    assert len(requests_for(thread, check(bench))) == requests
    update = check(bench, [site.forum.reply(thread)])
    assert len(requests_for(thread, update)) <= 2


@each_engine
@pytest.mark.parametrize("closed", [False, True])
def test_events_and_deleted_posts_are_no_posts_and_no_shortfall(engine, closed):
    site, thread = one_thread(engine, 20)
    site.add_event(thread)
    bench = bench_for(site, closed and engine is not Discourse and refusing(site))
    check(bench)
    for _ in range(110):
        site.add_event(thread)
        site.delete(site.forum.reply(thread))
    check(bench, [site.forum.reply(thread) for _ in range(30)])
    update = check(bench, [site.forum.reply(thread)])
    assert len(requests_for(thread, update)) <= 2


@each_engine
def test_a_deletion_above_loses_no_reply_and_marks_only_itself(engine):
    site, thread = one_thread(engine, 300)
    bench = bench_for(site)
    check(bench)
    for post in thread.posts[5:30]:
        site.delete(post)
    check(bench, [site.forum.reply(thread) for _ in range(25)])
    check(bench, [], full="1")
    assert not differences(site, bench.export())
    assert sum(bool(post.deleted_at) for post in bench.posts()) == 25


@each_engine
def test_a_deletion_while_a_thread_is_read_loses_nothing(engine):
    site, thread = one_thread(engine, 110)
    doomed = [thread.posts[3]]

    def fault(request):
        if doomed and any(mark in request.target for mark in ("page=6", "offset]=100")):
            site.delete(doomed.pop())

    bench = bench_for(site, fault)
    bench.visit()
    assert not doomed
    stored = {post.body.text for post in bench.posts()}
    assert all(post.text in stored for post in thread.posts)


@each_engine
@pytest.mark.parametrize("seed", range(3))
def test_the_store_keeps_up_with_random_changes(engine, seed):
    forum, rng = generate(seed, threads=36, replies=(0, 2, 19, 49)), Random(seed)
    site = engine(forum)
    bench = bench_for(site)
    for _ in range(6):
        assert bench.visit().report.outcome is Outcome.COMPLETE
        texts = {post.body.text for post in bench.posts() if not post.deleted_at}
        assert all(post.text in texts for post in forum.posts.values())
        forum.advance(hours=1)
        for thread in rng.sample(list(forum.threads.values()), 8):
            for post in rng.sample(thread.posts[1:], min(2, len(thread.posts) - 1)):
                site.delete(post)
            site.add_event(thread)
            rng.choice((forum.rename, forum.pin, lambda _: None))(thread)
            forum.move(thread, rng.choice(forum.open_boards))
            for _ in range(rng.choice((1, 2, 25))):
                forum.reply(thread)
        forum.new_thread(forum.add_board(parent=forum.top[1]), replies=1)
    bench.visit(full="1")
    assert not differences(site, bench.export(), fields=("text", "author", "board", "thread_title"))


@each_engine
def test_reactions_edits_and_reply_to(engine):
    site, thread = one_thread(engine, 3)
    answer = site.forum.reply(thread, quoted=thread.posts[1])
    site.forum.edit(answer)
    feed = check(bench_for(site)).feed
    records = [record for record in feed if record["thread_title"] == thread.title]
    assert [record["reactions"] for record in records] == [post.id % 3 for post in thread.posts]
    assert records[1]["post_id"].endswith(f"-{records[3]['reply_to']}")
    notes = [record["edit_note"] for record in records]
    assert notes == [None, None, None, f"Edited {site.forum.now.isoformat()}"]


@each_engine
def test_an_address_within_the_forum_narrows_the_crawl(engine):
    site = engine(generate(threads=20), "/talk/")
    bench, board = bench_for(site), site.forum.top[0]
    thread = max(site.forum.top[1].threads, key=lambda one: len(one.posts))
    address = f"{bench.fetch.url}{site.thread_path(thread)}/2"
    check(bench, thread.posts, site=address)
    check(bench, [site.forum.reply(thread)], site=address, requests=2)
    within = [post for one in board.family() for t in one.threads for post in t.posts]
    check(bench, within, site=bench.fetch.url + site.board_path(board))
    rest = set(site.forum.posts.values()) - {*within, *thread.posts}
    check(bench, rest)


@each_engine
def test_a_forum_that_moves_stays_one_forum(engine):
    site, thread = one_thread(engine, 130)
    bench = bench_for(site)
    check(bench)
    bench.fetch = Fetcher(site, "http://moved.test")
    (record,) = check(bench, [site.forum.reply(thread)]).feed
    assert record["url"].startswith("http://moved.test/")
    assert not differences(site, bench.export())


@each_engine
@pytest.mark.parametrize("status", [403, 404])
def test_an_api_that_closes_gives_way_to_the_pages_with_no_post_twice(engine, status):
    site = engine(generate(threads=24, replies=(0, 2, 5, 65), oddities=False))
    bench = bench_for(site)
    check(bench)
    bench.fetch.fault = refusing(site, status)
    check(bench, next_day(site.forum))
    assert not differences(site, bench.export())
    assert not any(site.is_api(request.target) for request in check(bench, []).requests)


@each_engine
def test_a_passing_fault_does_not_settle_on_the_pages(engine):
    site = engine(generate(threads=6))
    bench = bench_for(site, refusing(site, 503))
    assert bench.visit().report.outcome is Outcome.UNREACHABLE
    bench.fetch.fault = None
    assert site.is_api(check(bench).requests[-1].target)


@each_engine
def test_a_login_page_in_place_of_a_thread_marks_nothing(engine):
    site, thread = one_thread(engine, 5)
    bench = bench_for(site)
    check(bench)
    reply = site.forum.reply(thread)
    wall = site.send("<html><body><form><input type=password></form></body></html>")
    bench.fetch.fault = lambda request: f"/{thread.id}" in request.target and wall
    assert bench.visit().report.outcome is Outcome.PARTIAL
    assert not any(post.deleted_at for post in bench.posts())
    bench.fetch.fault = None
    check(bench, [reply])


def test_discourse_about_topics_are_kept_and_cost_a_quiet_visit_nothing():
    site = Discourse(generate(categories=1))
    site.describe_boards()
    bench = bench_for(site)
    check(bench)
    check(bench, [], requests=2)


def test_discourse_categories_that_are_muted_or_open_on_top_topics():
    site = Discourse(generate())
    board = site.forum.top[1]
    site.muted.add(board)
    site.top_first.add(board)
    bench = bench_for(site)
    check(bench)
    check(bench, [site.forum.reply(min(board.threads, key=lambda one: len(one.posts)))])


def test_discourse_pages_a_topic_that_is_too_long_to_list_its_ids():
    site, thread = one_thread(Discourse, 70, mega=50)
    assert len(requests_for(thread, check(bench_for(site)))) == 4


def test_discourse_pages_by_number_where_a_long_url_is_refused():
    site, thread = one_thread(Discourse, 300)
    result = check(bench_for(site, lambda request: len(request.target) > 2000 and Response(414)))
    assert len(requests_for(thread, result)) == 16


def test_flarum_tags_that_are_hidden_from_all_discussions():
    site = Flarum(generate())
    site.hidden.add(board := site.forum.top[1])
    bench = bench_for(site)
    check(bench)
    check(bench, [site.forum.reply(board.threads[0])])


def test_flarum_without_tags():
    site = Flarum(generate(threads=60, replies=(1,)), tagged=False)
    site.settings.home = "boardless"
    bench = bench_for(site)
    check(bench)
    check(bench, [], requests=1)


@pytest.mark.parametrize(
    ("engine", "options"), [(Discourse, {"lazy": True}), (Nodebb, {}), (Nodebb, {"version": 1})]
)
def test_more_boards_than_an_index_shows_at_once(engine, options):
    forum = generate(boards=55, depth=4, threads=1)
    for _ in range(12):
        forum.add_board(parent=forum.top[1])
    for board in forum.boards.values():
        forum.new_thread(board)
    bench = bench_for(engine(forum, **options))
    check(bench)
    last, deep = forum.top[1].children[-1], max(forum.open_boards, key=lambda b: len(b.path()))
    check(bench, [forum.reply(board.threads[0]) for board in (last, deep)])


@each_engine
def test_a_board_that_is_crawled_by_itself_also_notices_that_the_api_closed(engine):
    site = engine(generate(threads=24, oddities=False))
    bench, board = bench_for(site), site.forum.top[1]
    address = bench.fetch.url + site.board_path(board)
    check(bench, [post for thread in board.threads for post in thread.posts], site=address)
    bench.fetch.fault = refusing(site)
    check(bench, [site.forum.reply(board.threads[0])], site=address)


def test_discourse_goes_over_from_its_pages_to_its_api_with_no_post_twice():
    site = Discourse(generate(threads=24, oddities=False))
    bench = bench_for(site)
    assert len(bench.visit(profile="learn").feed) == len(site.forum.posts)
    assert site.is_api(check(bench, next_day(site.forum), profile="").requests[-1].target)
    assert not differences(site, bench.export())


@each_engine
def test_a_blog_that_links_to_the_forum_leads_to_its_api(engine):
    site = engine(generate(threads=12), "/forum/")
    blog = site.send('<h1>News</h1><nav><a href="/forum/">Forum</a></nav><p>Hello there.</p>')
    bench = bench_for(site, lambda request: request.target == "/" and blog)
    assert site.is_api(check(bench, site="http://forum.test/").requests[-1].target)
