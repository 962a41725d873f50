import signal
import time

from tests.support.crawling import read_feed
from tests.support.forum import Server, Site, generate


def test_watch_keeps_to_the_remembered_topic(crawler):
    site = Site(generate(1, boards=3, depth=1, threads=12, replies=(0, 2, 4)))
    forum, words_only = site.forum, {"FORUM_TOPIC_MODEL": ""}
    woodwork, sailing, _ = forum.open_boards
    with Server(site, "127.0.0.61") as server:
        first = crawler.crawl(server.url, topic="sailing", settings=words_only)
        assert {record["board"] for record in first.records} == {"Sailing"}
        forum.reply(woodwork.threads[0], "A reply about wood.")
        forum.new_thread(woodwork, "Oak shelves", text="A thread about wood.")
        forum.new_thread(woodwork, "A mast for sailing", text="A stray.")
        forum.reply(sailing.threads[0], "A reply about boats.")
        with crawler.crawling(None, spider="watch", settings=words_only, budget=36000) as running:
            deadline = time.monotonic() + 90
            while len(read_feed(running._feed)) < 2 and time.monotonic() < deadline:
                time.sleep(0.05)
            running.process.send_signal(signal.SIGTERM)
            result = running.wait()
    assert {record["text"] for record in result.records} == {"A stray.", "A reply about boats."}
