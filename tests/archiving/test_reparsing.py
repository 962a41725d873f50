import json
import shutil
from contextlib import closing

import pytest

from forumspider.fleet.identity import this_process
from forumspider.store import open_store
from tests.support.crawling import Crawler
from tests.support.forum import Server, Site, differences, generate, next_day
from tests.support.forum.shapes import build
from tests.support.json_forums import Discourse
from tests.support.scripted import ReactForum, small_site


def test_a_wrong_selector_is_mended_after_the_forum_is_gone(store_url, tmp_path, archive):
    crawler, site = Crawler(tmp_path, store_url), Site(generate(threads=12, oddities=False))
    right, wrong = tmp_path / "right.json", tmp_path / "wrong.json"
    with Server(site, "127.0.0.41") as server:
        assert crawler.forumspider("inspect", server.url, "-o", right).code == 0
        profile = json.loads(right.read_text())
        for rule in profile["posts"]:
            rule["body"] = rule["time"]
        wrong.write_text(json.dumps(profile))
        assert crawler.crawl(server.url, archive=archive, profile=wrong).code == 0
    before = crawler.export().records
    assert differences(site, before)
    result = crawler.forumspider("reparse", "-a", f"profile={right}")
    assert result.code == 0 and f"{len(before)} mended" in result.stdout, result
    after = crawler.export("--versions", "--deleted").records
    assert not differences(site, after)
    assert [one["post_id"] for one in after] == [one["post_id"] for one in before]
    assert not any(one["versions"] or one["deleted_at"] for one in after)


SITES = {
    "cards": lambda: Site(generate(threads=30), times="today"),
    "session-ids": lambda: build("session-ids", threads=12),
    "russian": lambda: build("russian", threads=12),
    "discourse": lambda: Discourse(generate(threads=12)),
}


@pytest.mark.parametrize("name", SITES)
def test_an_empty_store_is_rebuilt_from_a_moved_folder(name, crawler, tmp_path, archive):
    site = SITES[name]()
    with Server(site, "127.0.0.41") as server:
        assert crawler.crawl(server.url, archive=archive).code == 0
        for _ in range(3):
            # Each pushes an unchanged thread off the list's first page.
            site.forum.new_thread(site.forum.open_boards[0])
        longest = max(site.forum.threads.values(), key=lambda thread: len(thread.posts))
        # The update then fetches only its last pages, and those under another address.
        site.forum.rename(longest)
        next_day(site.forum)
        assert crawler.crawl(server.url).code == 0
    fresh = Crawler(tmp_path / "fresh")
    result = fresh.forumspider("reparse", shutil.move(archive, tmp_path / "moved"))
    assert result.code == 0, result
    # A permalink has the thread's old slug or its new one, by the copy that was read.
    fields = ("post_id", "board", "thread_title", "thread_url", "author", "posted_at", "text")
    rebuilt, crawled = (
        [[record[field] for field in fields] for record in one.export().records]
        for one in (fresh, crawler)
    )
    assert len(rebuilt) == len(site.forum.posts) and rebuilt == crawled
    before = [record | {"url": ""} for record in crawler.export("--versions", "--deleted").records]
    again = crawler.forumspider("reparse", "--archive", tmp_path / "moved")
    assert again.code == 0, again
    assert [
        one | {"url": ""} for one in crawler.export("--versions", "--deleted").records
    ] == before
    assert ": complete" in crawler.forumspider("status").stdout


def test_pages_that_a_browser_drew_are_read_again_without_one(crawler, tmp_path, archive):
    forum = ReactForum(small_site())
    with forum.serve() as server:
        assert crawler.crawl(server.url, archive=archive).code == 0
    fresh = Crawler(tmp_path / "fresh")
    result = fresh.forumspider("reparse", archive, "-s", "FORUM_BROWSER=/no/such/browser")
    assert result.code == 0, result
    assert not differences(forum.site, fresh.export().records)


def test_what_the_store_learned_since_is_not_undone(crawler, site, server, archive):
    forum = site.forum
    assert crawler.crawl(server.url, archive=archive).code == 0
    forum.advance(hours=2)
    forum.edit(forum.threads[104].posts[1], "Second thoughts.")
    forum.delete(forum.threads[105].posts[1])
    forum.delete_thread(forum.threads[106])
    assert crawler.crawl(server.url, full=1).code == 0
    forum.advance(hours=2)
    forum.edit(forum.threads[107].last, forum.threads[107].last.text + " And more.")
    forum.reply(forum.threads[107])
    assert crawler.crawl(server.url, archive="").code == 0
    author = forum.threads[101].posts[0].name
    assert crawler.forumspider("forget", "author", author).code == 0
    before = crawler.export("--versions", "--deleted").records
    assert any(one["versions"] for one in before) and any(one["deleted_at"] for one in before)
    server.log.clear()
    result = crawler.forumspider("reparse")
    assert result.code == 3 and "1 thread left alone" in result.stdout, result
    assert crawler.export("--versions", "--deleted").records == before and not server.log
    later = forum.reply(forum.threads[104], author=None)
    assert not differences(site, crawler.crawl(server.url).records, [later])


def test_a_warc_that_breaks_off_is_read_as_far_as_it_goes(crawler, tmp_path, server, archive):
    total = len(crawler.crawl(server.url, archive=archive).records)
    [warc] = archive.rglob("*-pages.warc.gz")
    warc.write_bytes(warc.read_bytes()[: warc.stat().st_size * 2 // 3])
    fresh = Crawler(tmp_path / "fresh")
    result = fresh.forumspider("reparse", warc)
    assert result.code == 3 and "breaks off" in result.stdout, result
    assert 0 < len(fresh.export().records) < total
    crawler.forumspider("reparse")
    assert len(crawler.export().records) == total


def test_it_leaves_a_site_to_the_crawl_that_has_it(crawler, server, archive):
    assert crawler.crawl(server.url, archive=archive).code == 0
    with closing(open_store(crawler.store)) as store:
        assert store.leases.claim(server.host, this_process("board_forum"), 600)
    result = crawler.forumspider("reparse", "-s", "FORUM_LEASE_WAIT=0")
    assert result.code == 3 and "Another crawl is reading" in result.stderr, result


def test_with_no_archive_it_says_what_to_do(crawler, server, tmp_path):
    assert crawler.crawl(server.url).code == 0
    result = crawler.forumspider("reparse")
    assert result.code == 2 and "-a archive=DIR" in result.stderr
    (tmp_path / "notes.warc.gz").write_text("No WARC at all.")
    result = crawler.forumspider("reparse", "notes.warc.gz")
    assert result.code == 2 and "holds no pages" in result.stderr, result
