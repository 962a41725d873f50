"""What the three JSON readers share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import ClassVar, Self, TypeVar

import msgspec
from selectolax.lexbor import LexborHTMLParser, LexborNode

from forumspider.engines.api.state import Board, State, Way
from forumspider.engines.api.values import decode
from forumspider.failures import PageError
from forumspider.pages.body import read_body
from forumspider.pages.document import Document
from forumspider.pages.identity import Identity
from forumspider.pages.nesting import excess
from forumspider.pages.profile import Profile
from forumspider.pages.records import BoardRow, Body, Listing, Page, ThreadRow
from forumspider.routes import Route
from forumspider.urls import resolve, target_of

T = TypeVar("T")


def is_json(document: Document) -> bool:
    return document.text[:100].lstrip().startswith("{")


class JsonReader(ABC):
    """A `Reader`. Rows carry the URL that people use, and a route to the JSON."""

    NAME: ClassVar[str]
    WAYS: ClassVar[tuple[Way, ...]]
    """Best first."""
    SCRIPT: ClassVar[str | None] = None
    """The element in which the engine's pages embed their JSON."""
    THREAD_ID: ClassVar[str]
    BOARD_ID: ClassVar[str]
    """Both match a page's or an endpoint's URL, from the forum's home on."""
    THREAD_PATH: ClassVar[str]
    """Matches as much of a page's URL as all the thread's pages share."""
    PLAIN_PATHS: ClassVar[tuple[str, str]]
    """What goes before the key in a board's URL and a thread's, when no slug is known."""

    def __init__(self, state: State) -> None:
        self.way, self._state, self._boards = state.way, state, state.boards
        self._root = target_of(state.home)
        start = f"^{re.escape(self._root)}"
        thread, board = f"{start}(?:{self.THREAD_ID})", f"{start}(?:{self.BOARD_ID})"
        self._identity = Identity(Profile(thread_id=(thread,), board_id=(board,)))

    @classmethod
    @abstractmethod
    def folder_of(cls, document: Document) -> str | None:
        """The forum's path on its host, if the document is this engine's."""

    @classmethod
    def home_of(cls, document: Document) -> str | None:
        try:
            folder = cls.folder_of(document)
        except (msgspec.DecodeError, RecursionError):
            return None
        if folder is None:
            return None
        # Always on the document's own host, whatever the page says.
        return "/".join([*document.url.split("/")[:3], *filter(None, folder.split("/")), ""])

    @classmethod
    def for_document(cls, document: Document) -> Self | None:
        """A reader for this one document."""
        embedded = not is_json(document)
        way = next((way for way in cls.WAYS if way.embedded == embedded), None)
        home = way and cls.home_of(document)
        return cls(State(cls.NAME, home, way)) if way and home else None

    @property
    def saved(self) -> str:
        return self._state.dump()

    @property
    def home(self) -> str:
        return self._state.home

    @property
    def starts(self) -> list[Route]:
        return [Route(self.home + start) for start in self.way.starts]

    @property
    def note(self) -> str:
        source = (
            "the JSON within its pages, as its API is closed" if self.way.embedded else "its API"
        )
        return f"The engine is {self.NAME}, which is read through {source}."

    def read_list(self, document: Document) -> Page:
        return _or_other(self._list, document)

    def read_thread(self, document: Document, row: ThreadRow | None = None) -> Page:
        return _or_other(self._thread, document)

    def reconsider(self, document: Document, row: ThreadRow) -> bool:
        return False

    def thread_key(self, url: str) -> str | None:
        return self._identity.thread_key(url)

    def board_key(self, url: str) -> str | None:
        return self._identity.board_key(url)

    def entry(self, url: str) -> BoardRow | ThreadRow | None:
        """The board or thread that an address names."""
        if key := self.thread_key(url):
            found = re.match(self.THREAD_PATH, self._path(url))
            page = self.home + (found[0] if found else self.PLAIN_PATHS[1] + key)
            return ThreadRow(key, page, self._thread_route(key, page), "")
        return self._board_row(key) if (key := self.board_key(url)) else None

    def route_to(self, url: str) -> Route:
        return entry.route if (entry := self.entry(url)) else Route(url)

    @abstractmethod
    def _list(self, document: Document) -> Page | None: ...

    @abstractmethod
    def _thread(self, document: Document) -> Page | None: ...

    @abstractmethod
    def _thread_route(self, key: str, url: str) -> Route: ...

    @abstractmethod
    def _board_route(self, key: str, url: str) -> Route: ...

    @classmethod
    def _decoded(cls, document: Document, kind: type[T]) -> T:
        script = (
            None if is_json(document) or not cls.SCRIPT else document.tree.css_first(cls.SCRIPT)
        )
        return decode(script.text() if script else document.text, kind)

    def _path(self, url: str) -> str:
        return target_of(url).removeprefix(self._root)

    def _board_row(self, key: str, listing: Listing | None = None, about: str = "") -> BoardRow:
        board = self._boards.get(key) or Board("", self.PLAIN_PATHS[0] + key)
        url = self.home + board.path
        route = self._board_route(key, url)
        return BoardRow(key, url, route, board.name, about, board.parent, listing)

    def _thread_row(
        self, key: str, path: str, title: str, listing: Listing, board: str | None, pinned: bool
    ) -> ThreadRow:
        url = self.home + path
        own = self._board_row(board) if board else None
        return ThreadRow(key, url, self._thread_route(key, url), title, listing, pinned, own)

    def _list_page(
        self,
        document: Document,
        boards: list[BoardRow],
        threads: list[ThreadRow],
        more: list[Route],
    ) -> Page:
        """A board's page names all the boards below it, so that it can be crawled by itself."""
        key = self.board_key(document.url)
        shown = {row.key for row in boards}
        named = [self._board_row(one) for one in self._below(key) if one not in shown]
        board = self._boards.get(key or "")
        return Page(
            "thread_list" if threads or not boards else "index",
            document.url,
            key,
            title=board.name if board else None,
            boards=boards + named,
            threads=threads,
            next=more,
        )

    def _below(self, key: str | None) -> list[str]:
        family = [key] if key else []
        for parent in family:
            family += [
                child
                for child, board in self._boards.items()
                if board.parent == parent and child not in family
            ]
        return family[1:]


def body_of(html: str, url: str, simplify: Callable[[LexborNode], None]) -> Body:
    """`url` is the thread's, against which a browser would resolve the links."""
    if limit := excess(html):
        raise PageError(url, f"refused: {limit}")
    root = LexborHTMLParser(f"<body>{html}").body
    assert root is not None
    simplify(root)
    return read_body(root, partial(_link, url))


def _link(base: str, href: str | None) -> str | None:
    return None if href is None else resolve(base, href)


def _or_other(read: Callable[[Document], Page | None], document: Document) -> Page:
    try:
        page = read(document)
    except (msgspec.DecodeError, RecursionError):
        page = None
    return page or Page("other", document.url)
