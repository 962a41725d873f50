"""Stored records with every needless detail filled in."""

from datetime import UTC, datetime
from html import escape

from forumspider.pages.moment import Moment
from forumspider.pages.records import Body
from forumspider.routes import Route
from forumspider.store.records import (
    Batch,
    BoardRecord,
    PostRecord,
    RunRecord,
    SiteRecord,
    ThreadRecord,
)

SITE = "forum.example"
FETCHED = datetime(2025, 6, 1, 12, tzinfo=UTC)


def site(id=SITE, **fields):
    return SiteRecord(**{"id": id, "keys": [id], "address": f"https://{id}/"} | fields)


def board(id="b1", **fields):
    url = f"https://{SITE}/board/{id}"
    usual = {"keys": [f"board/{id}"], "name": f"Board {id}", "url": url, "route": Route(url)}
    return BoardRecord(id=id, **usual | fields)


def thread(id="t1", **fields):
    url = f"https://{SITE}/thread/{id}"
    usual = {"keys": [f"thread/{id}"], "board_id": "b1", "title": f"Thread {id}"}
    return ThreadRecord(id=id, **usual | {"url": url, "route": Route(url)} | fields)


def body(text, quotes=(), **fields):
    quoted = "".join(f"<blockquote>{q.author}: {escape(q.text)}</blockquote>" for q in quotes)
    html = f"{quoted}<p>{escape(text)}</p>"
    return Body(**{"text": text, "html": html, "quotes": list(quotes)} | fields)


def post(id, text="Hello", *, at="2024-03-05T10:00:00", quotes=(), **fields):
    usual = {
        "thread_id": "t1",
        "position": int("".join(filter(str.isdigit, id)) or 1),
        "native_id": id,
        "url": f"https://{SITE}/post/{id}",
        "author": "Ada",
        "time": at and Moment(datetime.fromisoformat(at), 60),
        "time_text": at,
        "body": body(text, quotes),
        "fetched_at": FETCHED,
    }
    return PostRecord(id=id, **usual | fields)


def run(id="r1", **fields):
    usual = {"spider": "board_forum", "version": "1", "arguments": {}, "started_at": FETCHED}
    return RunRecord(id=id, **usual | fields)


def put(store, *records, site_id=SITE, leases=None):
    """Writes any records of one site in one batch."""

    def only(kind):
        return [record for record in records if isinstance(record, kind)]

    batch = Batch(
        site_id=site_id,
        posts=only(PostRecord),
        threads=only(ThreadRecord),
        boards=only(BoardRecord),
        site=next(iter(only(SiteRecord)), None),
        run=next(iter(only(RunRecord)), None),
    )
    store.write([batch], leases)
