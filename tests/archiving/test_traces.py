from pathlib import Path

from tests.support.forum import Server, generate
from tests.support.forum.model import Member
from tests.support.json_forums import Discourse


def named(result):
    assert result.code == 0, result
    return {Path(line.strip()) for line in result.stdout.splitlines() if line.startswith("  ")}


def test_forget_names_just_the_files_that_hold_it(crawler, site, server, archive):
    forum = site.forum
    site.reply(forum.threads[102], '<img src="/uploads/other.png">')
    assert crawler.crawl(server.url, archive=archive).code == 0
    earlier = set(archive.rglob("*.*"))
    markup = 'My <b>home</b> address is secret &amp; stays so. <img src="/uploads/house.png">'
    site.reply(forum.threads[101], markup, "Hi.", author=Member(0, "Zoë Quill"))
    [record] = crawler.crawl(server.url).records
    holding = {path for path in archive.rglob("*.*") if path.is_file()} - earlier
    assert sorted(path.suffix for path in holding) == [".gz", ".gz", ".png"]
    holding |= set(archive.rglob("files.db"))
    forum.reply(forum.threads[103])
    assert crawler.crawl(server.url).code == 0

    assert named(crawler.forumspider("forget", "post", record["post_id"], "--dry-run")) == holding
    # Her name also stands in a list, as the last to have posted.
    assert named(crawler.forumspider("forget", "author", "zoë quill")) >= holding
    assert all(path.exists() for path in holding)
    assert named(crawler.forumspider("forget", "site", server.url)) == set(archive.iterdir())


def test_words_are_found_in_json(crawler, archive):
    site = Discourse(generate(threads=4))
    with Server(site, "127.0.0.41") as server:
        assert crawler.crawl(server.url, archive=archive).code == 0
        earlier = set(archive.rglob("*-pages.warc.gz"))
        site.forum.reply(
            site.forum.threads[101], 'Größe "über" <alles> & nichts weiter, glaube ich'
        )
        [record] = crawler.crawl(server.url).records
    holding = set(archive.rglob("*-pages.warc.gz")) - earlier
    assert named(crawler.forumspider("forget", "post", record["post_id"])) == holding
