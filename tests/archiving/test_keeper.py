import gzip
import sqlite3
import time
from base64 import b64encode
from contextlib import closing
from itertools import pairwise

from warcio.archiveiterator import ArchiveIterator

from tests.support.crawling import Crawler
from tests.support.forum import Response, Server, next_day
from tests.support.illustrated import IllustratedSite, png


def responses(archive):
    """By address, as warcio reads and checks them."""
    found = {}
    for path in sorted(archive.rglob("*.warc.gz")):
        with path.open("rb") as file:
            for record in ArchiveIterator(file, check_digests="raise"):
                content = record.content_stream().read()
                if record.rec_type == "response":
                    found[record.rec_headers["WARC-Target-URI"]] = record.http_headers, content
    return found


def catalogue(archive):
    [path] = archive.glob("*/files.db")
    with closing(sqlite3.connect(path)) as database:
        rows = database.execute("SELECT url, path, failure FROM files").fetchall()
    return {url: path.parent / saved if saved else failure for url, saved, failure in rows}


def is_file(request):
    return request.place is None


def test_pages_go_to_warc_and_files_follow_the_posts(store_url, tmp_path, site, server, archive):
    crawler, thread = Crawler(tmp_path, store_url), site.forum.threads[101]
    site.files["/attach/7"] = Response(302, {"Location": "/store/7"})
    offered = {"Content-Disposition": 'attachment; filename="../../plan.pdf"'}
    site.files["/store/7"] = Response(200, offered, b"[unfinished")
    site.files["/attach/8.svg"] = Response(200, {"Content-Type": "image/svg+xml"}, b"<svg/>")
    links = '<a href="/attach/7">plan</a> <a href="/attach/8.svg">drawing</a>'
    site.reply(thread, f'<img src="/uploads/a.png"><img src="/missing.png">{links}')
    result = crawler.crawl(server.url, archive=archive)
    assert result.code == 0 and "Traceback" not in result.output, result

    kept, files = responses(archive), catalogue(archive)
    for request in server.pages:
        assert (server.origin + request.target in kept) == (request.status != 404)
    assert (
        kept[server.url_of("thread", thread)][1] == site.respond(site.target("thread", thread)).body
    )
    assert files[f"{server.origin}/uploads/a.png"].read_bytes() == png()
    assert files[f"{server.origin}/attach/7"].suffix == ".pdf"
    assert files[f"{server.origin}/attach/8.svg"].suffix == ".bin"
    assert files[f"{server.origin}/missing.png"] == "HTTP 404 Not Found"
    assert all(files[f"{server.origin}/skin/{name}"].exists() for name in ("more.css", "paper.png"))
    order = [is_file(request) for request in server.pages]
    assert order == sorted(order)

    server.log.clear()
    next_day(site.forum)
    site.reply(thread, '<img src="/uploads/a.png"><img src="/uploads/b.png">')
    assert crawler.crawl(server.url).code == 0
    assert [request.target for request in filter(is_file, server.pages)] == ["/uploads/b.png"]
    assert len(list(archive.rglob("*-pages.warc.gz"))) == 2

    site.reply(thread, '<img src="/uploads/c.png">')
    assert crawler.crawl(server.url, archive="").code == 0
    assert f"{server.origin}/uploads/c.png" not in catalogue(archive)


def test_turned_on_late_it_fills_in_across_interruptions(crawler, site, server, archive):
    site.reply(site.forum.threads[101], '<img src="/uploads/a.png">')
    assert crawler.crawl(server.url).code == 0
    cut = crawler.crawl(server.url, archive=archive, settings={"CLOSESPIDER_PAGECOUNT": 6})
    assert cut.code == 0 and not any(map(is_file, server.pages)), cut
    rest = crawler.crawl(server.url)
    assert rest.code == 0 and not cut.records + rest.records, rest
    threads = {server.url_of("thread", thread) for thread in site.forum.threads.values()}
    assert threads | {f"{server.origin}/uploads/a.png"} <= responses(archive).keys()


def test_no_cookie_or_password_is_kept(crawler, site, server, archive):
    token, password = "5f4dcc3b5aa765d61d8327deb882cf99", "hunter2-sesame"
    site.headers = {"Set-Cookie": f"board_sid={token}; Path=/", "X-CSRF-Token": "forgery-guard"}
    site.reply(
        site.forum.threads[101], f'<a href="/help?key={token}">help</a> {password}<img src=/a.png>'
    )
    address = server.url.replace("://", f"://ada:{password}@")
    assert crawler.crawl(address, archive=archive).code == 0
    sent = server.pages[-1].headers
    assert token in sent["cookie"] and "authorization" in sent
    written = b"".join(gzip.decompress(path.read_bytes()) for path in archive.rglob("*.warc.gz"))
    assert b"/help?key=" in written
    basic = b64encode(f"ada:{password}".encode()).decode()
    for secret in (token, password, basic, "board_sid", "forgery-guard"):
        assert secret.encode() not in written


def test_files_are_fetched_as_a_guest_fetches_pages(crawler, site, server, archive):
    site.settings.robots = "User-agent: *\nDisallow: /private/\n"
    site.files["/large.zip"] = Response(200, {}, bytes(5000))
    with Server(IllustratedSite(site.forum), "127.0.0.42") as neighbour:
        site.files["/away.png"] = Response(302, {"Location": f"{neighbour.origin}/b.png"})
        sources = [f"{neighbour.origin}/a.png", "/away.png", "/private/c.png", "/large.zip"]
        sources += ["/index.php?action=logout", "/talk/101/watch", "/"]
        site.reply(site.forum.threads[101], "".join(f'<img src="{one}">' for one in sources))
        settings = {"FORUM_ARCHIVE_MAXSIZE": 4000, "CONCURRENT_REQUESTS_PER_DOMAIN": 1}
        result = crawler.crawl(server.url, archive=archive, rate=20, settings=settings)
    assert result.code == 0 and not neighbour.log, result
    files = catalogue(archive)
    reasons = [files[one if "://" in one else server.origin + one] for one in sources]
    expected = ["private address"] * 2 + ["robots.txt", "FORUM_ARCHIVE_MAXSIZE"]
    expected += ["action", "change something", "a page, not a file"]
    assert all(part in reason for part, reason in zip(expected, reasons, strict=True)), reasons
    asked = {request.target for request in server.log}
    assert asked.isdisjoint({"/private/c.png", "/index.php?action=logout", "/talk/101/watch"})
    # The server notes a request a little after it was sent, so only a run of gaps is sure.
    gaps = [later.at - earlier.at for earlier, later in pairwise(server.pages[-6:])]
    assert sum(gaps) > 0.5 * len(gaps) / 20


def test_a_failing_file_is_tried_again_by_the_next_crawl(crawler, site, server, archive):
    site.reply(site.forum.threads[101], '<img src="/a.png">')
    server.fault = lambda request: Response(500) if request.target == "/a.png" else None
    first = crawler.crawl(server.url, archive=archive, settings={"RETRY_TIMES": 0})
    assert first.code == 0 and "HTTP 500" in first.output, first
    server.fault = None
    assert crawler.crawl(server.url).code == 0
    assert catalogue(archive)[f"{server.origin}/a.png"].read_bytes() == png()


def test_a_folder_that_cannot_be_written_is_refused_before_any_request(crawler, server, archive):
    archive.write_text("a file")
    result = crawler.crawl(server.url, archive=archive)
    assert result.code == 2 and "cannot be written" in result.output and not server.log


def test_a_crawl_without_an_archive_loads_none_of_it(crawler, server):
    crawler.env["PYTHONPROFILEIMPORTTIME"] = "1"
    result = crawler.crawl(server.url)
    assert result.code == 0 and "forumspider.visits.visit" in result.stderr
    for module in ("warcio", "nh3", "forumspider.archiving", "scrapy.pipelines.files"):
        assert module not in result.stderr


def test_watch_and_the_breadth_first_crawl_archive_too(crawler, site, server, archive):
    assert crawler.crawl(server.url, spider="breadth_first", filters=1, archive=archive).code == 0
    threads = {server.url_of("thread", thread) for thread in site.forum.threads.values()}
    assert threads <= responses(archive).keys()
    site.forum.advance(hours=1)
    site.reply(site.forum.threads[101], '<img src="/uploads/new.png">')
    with crawler.crawling(None, spider="watch") as running:
        deadline = time.monotonic() + 120
        while "/uploads/new.png" not in {request.target for request in server.log}:
            assert running.process.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
        running.process.terminate()
        assert running.wait().code == 0
    assert b"new.png" in responses(archive)[server.url_of("thread", site.forum.threads[101])][1]
