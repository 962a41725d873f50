"""The focused crawl by words, which is all that it has without the extra."""

import pytest

from forumspider.failures import Outcome, PageError
from forumspider.topics.frontier import DISTANT
from forumspider.topics.study import BY_POSTS, BY_TITLE
from forumspider.visits.frontier import Frontier
from tests.support.forum import differences
from tests.topics.forums import THREADS, forum_of, site_of, titles, titles_on
from tests.visits.bench import Bench
from tests.visits.plain import PlainSite

MARKET = [
    ("Bicycle repairs", "Chain skips", "On every hill.", "Mine too."),
    ("Bicycle repairs", "Help!", "It ticks."),
    ("Car repairs", "Clutch slips", "In fourth gear."),
    ("Chat", "Repairing my bicycle", "It took all day."),
    ("Chat", "My old bicycle", "It needs a repair.", "Post a picture."),
    ("Chat", "Bicycle for sale", "Hardly ridden.", "How much?"),
    ("Chat", "Rain again", "All week."),
]
ON_TOPIC = {"Chain skips", "Help!", "Repairing my bicycle", "My old bicycle"}


@pytest.fixture
def market(store_url):
    site = PlainSite(forum_of(MARKET))
    bench = Bench(site, store_url)
    return site.forum, bench, bench.visit(topic="bicycle repair")


def thread(forum, title):
    return next(one for one in forum.threads.values() if one.title == title)


def fetched(result, forum, title):
    return [path for path in result.requests if str(thread(forum, title).id) in path]


def skips(bench):
    return {thread.title: thread.skipped for thread in bench.threads() if thread.skipped}


def test_boards_titles_and_posts_each_decide(market):
    forum, bench, first = market
    assert first.report.outcome is Outcome.COMPLETE
    assert titles(first) == ON_TOPIC
    assert skips(bench) == {
        "Clutch slips": BY_TITLE,
        "Rain again": BY_TITLE,
        "Bicycle for sale": BY_POSTS,
    }
    assert not fetched(first, forum, "Rain again")
    assert len(fetched(first, forum, "My old bicycle")) == 1
    assert len(bench.posts()) == len(first.feed) == 6
    assert any("4 of the 7" in note and "'Bicycle repairs'" in note for note in first.report.notes)


def test_updates_keep_to_the_remembered_topic(market):
    forum, bench, _ = market
    forum.advance(hours=2)
    quiet = bench.visit()
    assert len(quiet.requests) == 1
    for title in ("Help!", "My old bicycle", "Bicycle for sale", "Rain again"):
        forum.reply(thread(forum, title), f"More on {title}")
    chat = thread(forum, "Rain again").board
    forum.new_thread(chat, "Bicycle repair stands", text="Which one?")
    forum.new_thread(chat, "Sunshine", text="At last.")
    update = bench.visit()
    assert titles(update) == {"Help!", "My old bicycle", "Bicycle repair stands"}
    assert len(update.feed) == 3
    assert not fetched(update, forum, "Bicycle for sale")


def test_clearing_the_topic_fetches_the_rest_and_nothing_twice(market):
    forum, bench, first = market
    forum.advance(hours=2)
    forum.reply(thread(forum, "Bicycle for sale"), "Sold.")
    bench.visit()
    rest = bench.visit(topic="")
    assert sorted(one["text"] for one in first.feed + rest.feed) == sorted(
        post.text for post in forum.posts.values()
    )
    assert not skips(bench)
    assert not fetched(rest, forum, "Help!")


def test_another_topic_replaces_the_first(market):
    forum, bench, _ = market
    assert titles(bench.visit(topic="rain, clutches")) == {"Rain again", "Clutch slips"}
    forum.advance(hours=2)
    for title in ("Chain skips", "Rain again"):
        forum.reply(thread(forum, title), "And again.")
    assert titles(bench.visit()) == {"Rain again"}
    assert titles(bench.visit(topic="")) == {"Chain skips", "Bicycle for sale"}


def test_a_new_board_is_judged(market):
    forum, bench, _ = market
    forum.advance(hours=2)
    forum.new_thread(forum.add_board("Repairing racing bicycles"), "Tubulars", text="Glue?")
    forum.new_thread(forum.add_board("Knitting"), "Socks", text="Wool?")
    assert titles(bench.visit()) == {"Tubulars"}


def test_a_topic_after_a_whole_crawl_judges_by_the_stored_posts():
    site = PlainSite(forum_of(MARKET))
    bench, forum = Bench(site), site.forum
    bench.visit()
    forum.advance(hours=2)
    for title in ("My old bicycle", "Bicycle for sale"):
        forum.reply(thread(forum, title), "Bump.")
    update = bench.visit(topic="bicycle repair")
    assert titles(update) == {"My old bicycle"}
    assert not fetched(update, forum, "Bicycle for sale")


def test_words_that_the_posts_bring_lead_to_other_threads():
    site = site_of("mixed")
    board = site.forum.open_boards[0]
    for title in ("Kayak leaks", "Kayak storage", "Kayak or canoe?"):
        site.forum.new_thread(board, title, text="I keep the paddle with it.")
    site.forum.new_thread(board, "Which paddle?", text="For my kayak.")
    site.forum.new_thread(board, "Paddle steamers", text="On the Mississippi.")
    found = titles(Bench(site).visit(topic="kayaks"))
    assert found == {"Kayak leaks", "Kayak storage", "Kayak or canoe?", "Which paddle?"}


def test_the_best_are_fetched_first():
    site = site_of("a board each")
    result = Bench(site).visit(topic="bakehouse, sourdough starter, potatoes", width=1)
    order = [record["thread_title"] for record in result.feed]
    assert set(order[:2]) == {"Sourdough starter smells of acetone", "When to plant potatoes"}
    assert set(order) == titles_on("The bakehouse") | {"When to plant potatoes"}


def test_it_narrows_within_boards():
    site = PlainSite(forum_of(MARKET))
    bench = Bench(site)
    result = bench.visit(topic="bicycle repair", boards="Chat")
    assert titles(result) == {"Repairing my bicycle", "My old bicycle"}
    assert titles(bench.visit(boards="")) == {"Chain skips", "Help!"}


def test_a_topic_that_nothing_matches_says_so():
    result = Bench(site_of("a board each")).visit(topic="knitting")
    assert result.report.outcome is Outcome.COMPLETE
    assert not result.feed
    assert any("0 of the 120" in note and "try other words" in note for note in result.report.notes)


def test_a_thread_that_cannot_be_looked_into_stays_owed():
    site = PlainSite(forum_of(MARKET))
    bench, broken = Bench(site), str(thread(site.forum, "My old bicycle").id)

    def fault(path):
        if broken in path:
            raise PageError(site.origin + path, "HTTP 503", 503)

    site.fault = fault
    first = bench.visit(topic="bicycle repair")
    assert first.report.outcome is Outcome.PARTIAL
    assert len(first.report.failed) == 1
    site.fault = None
    poll = Frontier()
    poll.retries = False
    assert not bench.visit(frontier=poll).feed
    assert titles(bench.visit()) == {"My old bicycle"}


def long_lists(**settings):
    """The one thread on kayaks lies under all the others of its board."""
    filler = [
        (subject, f"{title} ({lap})", text)
        for lap in range(50)
        for subject, title, text in THREADS[:24]
    ]
    threads = [("The workstand", "Kayak on a bicycle trailer", "It tows well."), *filler]
    return PlainSite(forum_of(threads), **settings)


@pytest.mark.parametrize("home", ["boards", "latest", "boardless"])
def test_long_lists_are_read_to_their_end(home):
    bench = Bench(long_lists(home=home))
    assert titles(bench.visit(topic="kayaks")) == {"Kayak on a bicycle trailer"}
    assert len(bench.threads()) == 1201
    bench.fetch.forum.advance(hours=2)
    assert len(bench.visit().requests) == 1


def test_by_meaning_a_distant_list_is_left_until_the_topic_is_cleared(model):
    site = long_lists()
    for one in site.forum.threads.values():
        site.forum.rename(one, one.title.partition(" (")[0])
    bench = Bench(site, model=model)
    first = bench.visit(topic="amateur astronomy")
    assert len(first.feed) == 600
    boards = {board.name: board for board in bench.store.boards(bench.site.id)}
    assert boards["The workstand"].skipped == DISTANT
    assert boards["The workstand"].threads < 200
    site.forum.advance(hours=2)
    site.forum.new_thread(
        site.forum.open_boards[0], "Amateur astronomy by bike", text="Dark skies."
    )
    update = bench.visit()
    assert titles(update) == {"Amateur astronomy by bike"}
    assert len(update.requests) <= 4
    assert len(bench.visit(topic="").feed) == 601
    assert not any(board.skipped for board in bench.store.boards(bench.site.id))


@pytest.mark.parametrize("stop", [{"pages": 4}, {"pages": 15}, {"killed_after": 300}])
def test_a_crawl_that_ends_early_goes_on(stop):
    bench = Bench(site_of("a board each"))
    bench.visit(topic="bakehouse", **stop)
    bench.visit(topic="bakehouse")
    assert {record["thread_title"] for record in bench.export()} == titles_on("The bakehouse")
    bench.visit(topic="")
    assert not differences(bench.fetch, bench.export(), fields=())


@pytest.mark.parametrize("topic", ["?!", "word " * 300, ",".join(map(str, range(21)))])
def test_a_bad_topic_is_refused_before_any_request(topic):
    result = Bench(site_of("mixed")).visit(topic=topic)
    assert result.report.outcome is Outcome.BAD_ARGUMENT
    assert "topic" in result.report.message
    assert not result.requests
