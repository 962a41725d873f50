"""The test forum with no markup: its pages are records already, and its reader only decodes them.

That leaves the visit alone under test, and lets rows and pages tell as little as a test likes.
"""

import asyncio
from dataclasses import dataclass
from datetime import timedelta
from types import SimpleNamespace
from urllib.parse import urlsplit

import msgspec

from forumspider.failures import PageError
from forumspider.opening import Opening
from forumspider.pages.document import Document
from forumspider.pages.moment import Moment
from forumspider.pages.records import BoardRow, Body, Listing, Page, Post, Quote, ThreadRow
from forumspider.routes import Route
from tests.support.forum import words
from tests.support.forum.listings import Listings, paged
from tests.support.forum.settings import Settings

TABS = ("all", "odd")


@dataclass
class PlainSettings(Settings):
    slugs: bool = False
    """A thread's key is made of its title alone."""
    old_slugs_redirect: bool = False
    ids: str | None = "site"
    """Whether post ids are unique in the "site" or the "thread", or there are none."""
    unstated: tuple[str, ...] = ()
    """The fields that thread rows leave out."""
    boards_unstated: tuple[str, ...] = ()
    dated_by_start: bool = False
    """A thread's row has the time and author of its first post, and no link to its last."""
    tabs: bool = False
    """Two more boards: "all" lists every thread, and "odd" every other one."""
    marks_pins: bool = True
    names_board: bool = True
    repeats: str | None = None
    """Each page shows the "opening" post, or the "last" of the page before."""
    threaded: bool = False
    hidden_posts: int = 0
    """How many more posts each row counts than its thread shows."""
    zoned: bool = True
    wrong_next: bool = False
    """The first candidate for the next page leads to the first page."""


class PlainSite:
    """`await site(route)` is a Fetch. `fault(path)` runs first: it may raise, or give a Page."""

    def __init__(self, forum, origin="https://plain.test", **options):
        self.forum, self.origin, self.settings = forum, origin, PlainSettings(**options)
        self.log, self.fault, self.former_origin = [], None, origin
        self._listings, self._revision = None, None
        self._slugs, self._by_slug = {}, {}

    @property
    def url(self):
        return self.origin + "/"

    async def __call__(self, route):
        await asyncio.sleep(0)
        if not route.url.startswith((self.origin, self.former_origin)):
            raise PageError(route.url, "no such host")
        path = urlsplit(route.url).path or "/"
        self.log.append(path)
        page = (self.fault and self.fault(path)) or self.page(path)
        if page is None:
            raise PageError(route.url, "HTTP 404", 404)
        return Document(page.url, msgspec.json.encode(page).decode(), self.forum.now)

    def key_of(self, thread):
        if not self.settings.slugs:
            return str(thread.id)
        if (thread, thread.title) not in self._slugs:
            slug = words.slug(thread.title)
            while self._thread_at(slug, current=True):
                slug += "-again"
            self._slugs[thread, thread.title], self._by_slug[slug] = slug, (thread, thread.title)
        slug = self._slugs[thread, thread.title]
        if self._by_slug[slug][0] is not thread:
            del self._slugs[thread, thread.title]
            return self.key_of(thread)
        return slug

    def path_of(self, thread, page=1):
        return f"/t/{self.key_of(thread)}/" + (f"{page}" if page > 1 else "")

    @property
    def listings(self):
        revision = self.forum.revision, *vars(self.settings).values()
        if revision != self._revision:
            self._listings, self._revision = Listings(self.forum, self.settings), revision
        return self._listings

    def _thread_at(self, key, current=False):
        if not self.settings.slugs:
            return self.forum.threads.get(int(key))
        thread, title = self._by_slug.get(key, (None, None))
        if thread is None or thread.id not in self.forum.threads:
            return None
        redirects = self.settings.old_slugs_redirect and not current
        return thread if thread.title == title or redirects else None

    def page(self, path):
        _, kind, key, number = [*path.split("/"), "", ""][:4]
        number = int(number or 1)
        if kind == "t":
            thread = self._thread_at(key)
            return thread and self._thread_page(thread, number)
        if kind == "p":
            post = self.forum.posts.get(int(key))
            return post and self._part_page(post)
        if kind == "b" and key in TABS:
            return self._tab_page(key, number)
        if kind == "b":
            board = self.forum.boards.get(int(key))
            return board and self._list_page(board, number)
        return self._list_page(None, number)

    def _turn(self, pages, number, base):
        """The page's index and its candidates for the next, or None if there is no such page."""
        if number > len(pages):
            index = {"last": len(pages) - 1, "first": 0}.get(self.settings.past_the_end)
            if index is None:
                return None
            number = index + 1
        onward = [Route(f"{self.origin}{base}{number + 1}")]
        if self.settings.wrong_next:
            onward.insert(0, Route(f"{self.origin}{base}1/{number}"))
        return number - 1, onward if number < len(pages) or self.settings.endless else []

    def _past_the_end(self, url):
        return Page("other", url) if self.settings.past_the_end == "empty" else None

    def _list_page(self, board, number):
        home = self.settings.home
        base = f"/b/{board.id}/" if board else "/all/-/"
        url = self.origin + (f"{base}{number}" if number > 1 else base if board else "/")
        pages = self.listings.pages(board) if board or home in ("latest", "boardless") else [[]]
        if (turned := self._turn(pages, number, base)) is None:
            return self._past_the_end(url)
        threads = [self._thread_row(row) for row in pages[turned[0]]]
        boards = self._board_rows(board)
        kind = "thread_list" if threads else "index" if boards else "other"
        onward = turned[1] if threads else []
        return Page(kind, url, board and str(board.id), boards=boards, threads=threads, next=onward)

    def _tab_page(self, key, number):
        rows = [row for page in self.listings.pages(None) for row in page]
        rows = [row for row in rows if key == "all" or row.thread.id % 2]
        pages, base = paged(rows, self.settings.threads_per_page), f"/b/{key}/"
        index, onward = self._turn(pages, number, base)
        threads = [self._thread_row(row) for row in pages[index]]
        return Page("thread_list", self.origin + base, key, threads=threads, next=onward)

    def _board_rows(self, host):
        if self.settings.home == "boardless":
            return []
        if self.settings.home != "boards":
            tabs = [SimpleNamespace(id=key, name=key) for key in TABS if self.settings.tabs]
            boards = [*tabs[:1], *self.forum.boards.values(), *tabs[1:]]
            return [self._named(board) for board in boards if not host]
        shown = host.children if host else self.forum.top
        shown = [one for board in shown for one in (board.children if board.category else [board])]
        rows = [self._named(board) for board in self.forum.top if board.category and not host]
        for board in shown:
            totals = self.listings.totals(board)
            row = self._named(board)
            counts = {"threads": totals.threads, "posts": totals.posts}
            row.listing = self._listing(totals.last, self.settings.boards_unstated, **counts)
            rows += [row, *(self._named(child, row.key) for child in board.children)]
        return rows

    def _named(self, board, parent=None):
        url = f"{self.origin}/b/{board.id}/"
        return BoardRow(str(board.id), url, Route(url), board.name, parent=parent)

    def _listing(self, last, unstated, **stated):
        if last:
            stated["last_at"] = self._moment(last.at, self.settings.times == "ago")
            stated |= {"last_author": last.name, "last_link": f"/p/{last.id}"}
        return Listing(**{name: value for name, value in stated.items() if name not in unstated})

    def _moment(self, at, relative=False):
        if not relative:
            at = at.replace(second=0)
            return Moment(at if self.settings.zoned else at.replace(tzinfo=None), 60)
        age = (self.forum.now - at).total_seconds()
        unit = max(unit for unit in (60, 3600, 86400, 30 * 86400) if unit <= max(age, 60))
        return Moment(self.forum.now - timedelta(seconds=age // unit * unit), unit, "", True)

    def _thread_row(self, row):
        thread, settings = row.thread, self.settings
        url = self.origin + self.path_of(thread)
        posts = len(thread.posts) + settings.hidden_posts
        listing = self._listing(thread.last, settings.unstated, posts=posts)
        if settings.dated_by_start:
            listing = self._listing(thread.posts[0], (*settings.unstated, "last_link"), posts=posts)
        if row.moved_at:
            listing = Listing(last_at=self._moment(row.moved_at))
        pinned = thread.pinned and settings.marks_pins and not row.moved_at
        return ThreadRow(self.key_of(thread), url, Route(url), thread.title, listing, pinned)

    def _thread_page(self, thread, number):
        if self.settings.threaded:
            return self._part_page(thread.posts[0])
        size, base = self.settings.posts_per_page, self.path_of(thread)
        url = self.origin + self.path_of(thread, number)
        starts = paged(range(len(thread.posts)), size)
        if (turned := self._turn(starts, number, base)) is None:
            return self._past_the_end(url)
        start = turned[0] * size
        posts = thread.posts[start : start + size]
        if start and self.settings.repeats:
            posts = [thread.posts[0 if self.settings.repeats == "opening" else start - 1], *posts]
        return self._posts_page(thread, url, posts, next=turned[1])

    def _part_page(self, post):
        thread = post.thread
        path = self.path_of(thread) if post is thread.posts[0] else f"/p/{post.id}/"
        parts = {str(one.id): Route(f"{self.origin}/p/{one.id}/") for one in thread.posts}
        return self._posts_page(thread, self.origin + path, [post], parts=parts)

    def _posts_page(self, thread, url, posts, **more):
        named = self.settings.names_board and self.settings.home != "boardless"
        board = self._named(thread.board) if named else None
        posts = [self._post(post) for post in posts]
        return Page("thread", url, self.key_of(thread), thread.title, board, posts=posts, **more)

    def _post(self, post):
        quotes = [Quote(post.quoted.name, post.quote)] if post.quoted else []
        body = Body(post.text, f"<p title={words.mark(post.id)}>{post.text}", quotes)
        native_id = self.settings.ids and str(post.id)
        if self.settings.ids == "thread":
            numbers = self._slugs.setdefault(post.thread, {})
            for one in post.thread.posts:
                numbers.setdefault(one.id, str(len(numbers) + 1))
            native_id = numbers[post.id]
        return Post(body, native_id, author=post.name, time=self._moment(post.at))


class PlainReader:
    def __init__(self, saved):
        self.saved, self.home = saved, saved.partition(" ")[0]
        self.starts = [Route(self.home)]

    def read_list(self, document):
        return msgspec.json.decode(document.text, type=Page)

    def read_thread(self, document, row=None):
        return self.read_list(document)

    def reconsider(self, document, row):
        return False

    def thread_key(self, url):
        return url.partition("/t/")[2].partition("/")[0] or None

    def board_key(self, url):
        return url.partition("/b/")[2].partition("/")[0] or None


async def open_plain(address, fetch, *, saved=None, profile=None, timezone=None):
    if saved is None:
        address = (await fetch(Route(address))).url
        saved = "/".join(address.split("/")[:3]) + f"/ {profile}"
    reader = PlainReader(saved)
    if key := reader.thread_key(address):
        return Opening(reader, ThreadRow(key, address, Route(address), ""))
    if key := reader.board_key(address):
        return Opening(reader, BoardRow(key, address, Route(address), ""))
    return Opening(reader)
