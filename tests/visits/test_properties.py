"""Whatever happens to a forum, and to its crawl, the store ends up with every post, once."""

import os
from collections import Counter
from random import Random

import pytest

from forumspider.failures import Outcome, PageError
from tests.support.forum import Fetcher, differences, generate, words
from tests.support.forum.shapes import build
from tests.support.forum.truth import FIELDS
from tests.visits.bench import Bench
from tests.visits.plain import PlainSite

SEEDS = range(int(os.environ.get("FORUM_TEST_SEEDS", 2)))
SMALL_PAGES = {"threads_per_page": 5, "posts_per_page": 4}
KINDS = {
    "plain": {},
    "no-post-ids": {"ids": None},
    "ids-within-threads": {"ids": "thread", "repeats": "opening"},
    "repeats-without-ids": {"ids": None, "repeats": "last"},
    "slugs": {"slugs": True},
    "slugs-that-redirect": {"slugs": True, "old_slugs_redirect": True, "ids": None},
    "not-summed-up": {"sums_up": False, "marks_pins": False},
    "relative-times": {"times": "ago", "unstated": ("last_link",)},
    "no-counts": {"unstated": ("posts", "last_link"), "boards_unstated": ("posts", "threads")},
    "only-counts": {"unstated": ("last_at", "last_author", "last_link")},
    "only-titles": {"unstated": ("posts", "last_at", "last_author", "last_link")},
    "boards-by-lists": {"names_board": False, "lists_sub_boards_threads": True},
    "parents-list-all": {"lists_sub_boards_threads": True, "pins_on_every_page": True},
    "flat-home": {"home": "latest"},
    "flat-home-boards-by-lists": {"home": "latest", "names_board": False},
    "menu": {"home": "menu", "wrong_next": True},
    "boardless": {"home": "boardless", "zoned": False},
    "sorted-by-start": {"order": "started"},
    "dated-by-start": {"dated_by_start": True},
    "tabs": {"home": "latest", "names_board": False, "tabs": True},
    "sorted-by-title": {"order": "title"},
    "endless": {"endless": True, "past_the_end": "first"},
    "endless-blank": {"endless": True, "past_the_end": "empty"},
    "endless-missing": {"endless": True, "past_the_end": "missing"},
    "threaded": {"threaded": True},
    "hidden-posts": {"hidden_posts": 1},
}


def plain_site(kind, seed):
    forum = generate(seed, threads=30, depth=3, categories=seed % 2, replies=(0, 1, 3, 7, 2, 22))
    return PlainSite(forum, **SMALL_PAGES | KINDS[kind])


def change(forum, rng):
    thread = rng.choice(list(forum.threads.values()))
    board = rng.choice(forum.open_boards)
    luck = rng.randrange(20)
    if luck < 7:
        for _ in range(rng.choice((1, 1, 2, 6))):
            forum.reply(thread)
    elif luck < 9:
        forum.new_thread(board, replies=rng.choice((0, 1, 5)))
    elif luck < 12 and len(thread.posts) > 1:
        forum.delete(rng.choice(thread.posts[1:]))
        if luck == 11:
            forum.reply(thread)
    elif luck == 12:
        forum.delete_thread(thread)
    elif luck < 15:
        forum.edit(rng.choice(thread.posts))
    elif luck < 17 and board is not thread.board:
        forum.move(thread, board, stub=luck == 15)
    elif luck < 19:
        forum.rename(thread)
    else:
        forum.pin(thread, not thread.pinned)


def live_a_while(forum, rng):
    forum.advance(minutes=rng.choice((2, 200, 3000)))
    for _ in range(rng.choice((1, 3, 12, 25))):
        change(forum, rng)
    forum.advance(minutes=rng.choice((2, 90)))


def assert_holds_every_post(bench, forum):
    stored = Counter(
        mark
        for post in bench.posts()
        if post.deleted_at is None
        for mark in set(words.MARK.findall(post.body.text + post.body.html))
    )
    assert [post for post in forum.posts.values() if stored[words.mark(post.id)] != 1] == []
    assert set(stored.values()) == {1}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_changes_between_visits(kind, seed):
    site, rng = plain_site(kind, seed), Random(seed)
    bench = Bench(site, seed=seed)
    assert not differences(site, bench.visit().feed)
    for _ in range(5):
        known = set(site.forum.posts.values())
        live_a_while(site.forum, rng)
        visit = bench.visit()
        assert visit.report.outcome is Outcome.COMPLETE, visit.report
        assert visit.report.new_posts == len(set(site.forum.posts.values()) - known)
        assert_holds_every_post(bench, site.forum)
    assert not bench.visit().feed
    bench.visit(full="1")
    # By lists alone, a stub in a sub-board cannot be told from a thread that its parent lists too.
    fields = [name for name in FIELDS if name != "board" or site.settings.names_board]
    assert not differences(site, bench.export(), fields=fields)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_changes_during_visits(kind, seed):
    site, rng = plain_site(kind, seed), Random(seed)
    bench = Bench(site, seed=seed)
    site.fault = lambda path: change(site.forum, rng) if rng.random() < 0.15 else None
    for _ in range(3):
        bench.visit()
        live_a_while(site.forum, rng)
    site.fault = None
    # It takes a row's count and time to show that a post slipped between two pages being read.
    bench.visit(full=str(bool({"posts", "last_at"} & set(site.settings.unstated))))
    assert_holds_every_post(bench, site.forum)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_killed_crawls_end_with_the_store_of_an_unbroken_one(kind, seed):
    site, rng = plain_site(kind, seed), Random(seed)
    unbroken, broken = Bench(site), Bench(site, seed=seed)
    for _ in range(2):
        unbroken.visit()
        for _ in range(8):
            broken.visit(killed_after=rng.randrange(1, 70))
        assert broken.visit().report.outcome is Outcome.COMPLETE
        assert broken.export() == unbroken.export()
        site.forum.advance(hours=5)
        for _ in range(25):
            site.forum.reply(rng.choice(list(site.forum.threads.values())))
        site.forum.advance(hours=1)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_limits_and_failures_on_a_changing_forum(kind, seed):
    site, rng = plain_site(kind, seed), Random(seed)
    bench = Bench(site, seed=seed)

    def fail(path):
        if rng.random() < 0.1:
            raise PageError(site.origin + path, "HTTP 500", 500)

    site.fault = fail
    for _ in range(8):
        bench.visit(pages=rng.randrange(2, 50))
        live_a_while(site.forum, rng)
    site.fault = None
    assert bench.visit().report.outcome is Outcome.COMPLETE
    assert_holds_every_post(bench, site.forum)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("shape", ["plain", "no-post-ids", "flat-home", "bare-query"])
def test_changes_between_visits_of_real_pages(shape, seed):
    site, rng = build(shape, seed, threads=24), Random(seed)
    bench = Bench(Fetcher(site), seed=seed)
    assert not differences(site, bench.visit().feed)
    for _ in range(4):
        live_a_while(site.forum, rng)
        assert bench.visit().report.outcome is Outcome.COMPLETE
        assert_holds_every_post(bench, site.forum)
    bench.visit(full="1")
    assert not differences(site, bench.export())
