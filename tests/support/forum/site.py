"""A forum as a web site, with no network: a request target in, a response out."""

import re
from email.utils import format_datetime
from hashlib import md5
from itertools import count
from typing import NamedTuple

from tests.support.forum import views, words
from tests.support.forum.addresses import Place
from tests.support.forum.listings import Listings
from tests.support.forum.pen import Pen
from tests.support.forum.settings import Settings


class Response(NamedTuple):
    status: int
    headers: dict[str, str] = {}  # noqa: RUF012
    body: bytes = b""


class Site:
    """`options` are the fields of Settings. Both `forum` and `settings` may change at any time."""

    def __init__(self, forum, **options):
        self.forum, self.settings = forum, Settings(**options)
        self._sessions = count()
        self._listings = self._listed_with = None

    @property
    def listings(self):
        state = (self.forum, self.forum.revision, *vars(self.settings).values())
        if state != self._listed_with:
            self._listings, self._listed_with = Listings(self.forum, self.settings), state
        return self._listings

    @property
    def date(self):
        return format_datetime(self.forum.now, usegmt=True)

    def respond(self, target) -> Response:
        if target == "/robots.txt" and self.settings.robots is not None:
            return self._text(200, self.settings.robots, "text/plain")
        if target + "/" == self.settings.folder:
            return self._redirect(self.settings.folder)
        try:
            return self._page(self.place(target))
        except views.MissingError:
            return self._text(404, "<title>404</title><h1>Not found</h1>")

    def target(self, kind, item=None, page=1) -> str:
        """As in `site.target("thread", thread, page=2)`."""
        return self.settings.folder + self.spell(self.place_of(kind, item, page))

    def place(self, target) -> Place | None:
        """What a target names, whatever its slug and session id."""
        if not target.startswith(self.settings.folder):
            return None
        if name := self.settings.session_parameter:
            target = re.sub(rf"[?&;]{name}=\w*", "", target)
        return self.settings.addresses.read(target.removeprefix(self.settings.folder), self._sizes)

    def floor(self) -> int:
        """The pages of a perfect first crawl: the home page, every list and every thread."""
        settings, threads = self.settings, self.forum.threads.values()
        if settings.home == "boardless":
            lists = len(self.listings.pages(None))
        else:
            lists = 1 + (settings.home == "blog")
            lists += sum(len(self.listings.pages(board)) for board in self.forum.open_boards)
        if settings.theme.threaded:
            return lists + len(self.forum.posts)
        return lists + sum(self.page_of(thread.last) for thread in threads)

    def place_of(self, kind, item=None, page=1) -> Place:
        named = {"post": getattr(item, "thread", None), "jump": None}.get(kind, item)
        name = getattr(named, "title", None) or getattr(named, "name", None)
        return Place(kind, item.id if item else 0, page, words.slug(name) if name else "")

    def item_at(self, place):
        forum = self.forum
        if place.kind in ("board", "sorted", "compose"):
            items = {} if self.settings.home == "boardless" else forum.boards
        elif place.kind in ("thread", "print", "reply"):
            items = forum.threads
        elif place.kind in ("post", "jump"):
            items = forum.posts
        elif place.kind == "member":
            items = {member.id: member for member in forum.members}
        else:
            return None
        if place.id not in items:
            raise views.MissingError
        return items[place.id]

    def spell(self, place) -> str:
        return self.settings.addresses.spell(place, self._sizes.get(place.kind, 1))

    def page_of(self, post) -> int:
        posts = post.thread.posts
        index = len(posts) - 1 if post is posts[-1] else posts.index(post)
        return index // self.settings.posts_per_page + 1

    @property
    def _sizes(self):
        lists = dict.fromkeys(("home", "latest", "board", "sorted"), self.settings.threads_per_page)
        return {**lists, "thread": self.settings.posts_per_page}

    def _page(self, place):
        if place is None:
            raise views.MissingError
        item = self.item_at(place)
        if place.kind == "jump":
            page = self.target("thread", item.thread, self.page_of(item))
            return self._redirect(f"{page}#m{item.id}")
        if item:
            place = self.place_of(place.kind, item, place.page)
        session = md5(b"%d" % next(self._sessions)).hexdigest()
        return self._text(200, views.draw(Pen(self, place, session)))

    def _redirect(self, target):
        return Response(302, {"Date": self.date, "Location": target})

    def _text(self, status, text, media_type="text/html"):
        settings = self.settings
        charset = "" if settings.declared_encoding else f"; charset={settings.encoding}"
        headers = {"Date": self.date, "Content-Type": media_type + charset}
        return Response(status, headers, text.encode(settings.encoding, "xmlcharrefreplace"))
