"""What a page holds, when nothing tells what kind of page it is."""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from forumspider.engines.api import restore_api
from forumspider.filtering.shapes import Yield
from forumspider.pages.document import Document
from forumspider.pages.profile import Profile
from forumspider.pages.profile_reader import ProfileReader
from forumspider.pages.reader import Reader
from forumspider.pages.records import Page, Post
from forumspider.store.records import PostRecord

_DIGITS = str.maketrans("", "", "0123456789")
_OPENING_WORDS = 200


@dataclass(frozen=True, slots=True)
class Haul:
    posts: frozenset[int] = frozenset()
    rows: frozenset[int] = frozenset()
    """Of threads, and of boards that are listed with their figures."""
    menu: frozenset[int] = frozenset()
    """Boards that are only named, as they may be on every page."""
    words: int = 0
    """Stands for the text of a page with no posts or rows."""

    @property
    def content(self) -> int | None:
        return hash((self.posts, self.rows)) if self.posts or self.rows else None


def site_mark(post: Post | PostRecord) -> int:
    """Tells a post from all others of its site, on whichever page it is shown."""
    time = post.time.at.replace(tzinfo=None) if post.time and not post.time.relative else None
    return hash((post.native_id, post.author, time, post.body.text[:_OPENING_WORDS]))


class Onlooker:
    """Reads as the site's reader does, but never learns: most pages are no part of the forum."""

    def __init__(self, saved: Callable[[], str], timezone: str | None) -> None:
        self._saved, self._timezone = saved, timezone
        self._copied = ""
        self._reader: Reader | ProfileReader

    def read(self, document: Document) -> Page:
        if self._copied != (saved := self._saved()):
            self._copied = saved
            self._reader = restore_api(saved) or ProfileReader(
                msgspec.json.decode(saved, type=Profile), self._timezone
            )
        reader = self._reader
        keys = reader.identity if isinstance(reader, ProfileReader) else reader
        if not keys.board_key(document.url) and (page := reader.read_thread(document)).posts:
            return page
        return reader.read_list(document)


def haul_of(page: Page, document: Document) -> Haul:
    if page.posts:
        return Haul(posts=frozenset(map(site_mark, page.posts)))
    rows = [hash(row.key) for row in page.threads]
    rows += (hash(("listed", row.key)) for row in page.boards if row.listing)
    menu = frozenset(hash(("named", row.key)) for row in page.boards)
    body = None if rows else document.tree.body
    words = hash(body.text().translate(_DIGITS)) if body else 0
    return Haul(rows=frozenset(rows), menu=menu, words=words)


class Novelty:
    """Judges each page by those before it."""

    def __init__(self) -> None:
        self._met: set[int] = set()
        self._wordings: set[int] = set()

    def judge(self, haul: Haul) -> Yield:
        before = len(self._met)
        self._met.update(haul.posts, haul.rows, haul.menu)
        if len(self._met) > before:
            return Yield.NEW
        if haul.content is not None:
            return Yield.COPY
        if haul.words in self._wordings:
            return Yield.SOFT_404
        self._wordings.add(haul.words)
        return Yield.NOTHING
