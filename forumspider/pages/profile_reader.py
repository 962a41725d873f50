"""The one extraction path for HTML: a document and a profile in, a page of records out."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborNode

from forumspider.pages import fields
from forumspider.pages.dates import DateReader
from forumspider.pages.document import Document
from forumspider.pages.identity import Identity
from forumspider.pages.paging import pager_links
from forumspider.pages.posts import PostReader, locate
from forumspider.pages.profile import Profile
from forumspider.pages.records import Page, PageType, ThreadRow
from forumspider.pages.rows import RowReader
from forumspider.routes import Route
from forumspider.urls import target_of, without_fragment

_EVERY_LINK = "a[href]"
_ID = re.compile(r"\d{3,}")


class ProfileReader:
    def __init__(self, profile: Profile, timezone: str | None = None) -> None:
        self.profile = profile
        self.identity = Identity(profile)
        self.dates = DateReader(profile.dates, timezone)

    def read_list(self, document: Document) -> Page:
        profile, url = self.profile, self._url(document)
        key = self.identity.board_key(url)
        rows = RowReader(document, self.identity, self.dates)
        threads = rows.threads(profile.threads)
        boards = rows.boards(profile.boards, profile.board_menu)
        boards = [board for board in boards if board.key != key]
        listed = any(board.listing for board in boards)
        kind: PageType = "thread_list" if threads else "index" if boards else "other"
        onward = self.list_pager(document, rows.elements) if threads or listed else []
        routes = [Route(link) for link, _ in onward]
        return Page(kind, url, key, boards=boards, threads=threads, next=routes)

    def read_thread(self, document: Document, row: ThreadRow | None = None) -> Page:
        profile, url = self.profile, self._url(document)
        key = self.identity.thread_key(url)
        located = locate(document, profile.posts)
        posts = PostReader(document, self.identity, self.dates, profile.signatures).read(located)
        if not posts or (root := document.tree.root) is None:
            return Page("other", url, key)
        rows = RowReader(document, self.identity, self.dates)
        trail = rows.named_boards(fields.every([root], profile.breadcrumb))
        page = Page(
            "thread", url, key, _title(fields.value([root], profile.title), row), posts=posts
        )
        page.board = trail[-1] if trail else None
        if profile.tree and len(posts) == 1:
            posts[0].native_id, posts[0].url = key, url
            page.parts = rows.parts(fields.every([root], profile.tree))
        else:
            stated = row.listing.posts if row else None
            whole = stated is not None and stated <= len(posts)
            bodies = {entry.body.mem_id for entry in located}
            page.next = [Route(link) for link, _ in self.thread_pager(document, bodies, whole)]
        return page

    def list_pager(self, document: Document, rows: set[int]) -> list[tuple[str, LexborNode]]:
        identity = self.identity
        here = self._url(document)
        own = identity.board_key(here)

        def belongs(url: str) -> bool:
            is_below = here.endswith("/") and url.startswith((f"{here}index", f"{here}page"))
            is_other = identity.board_key(url) not in (own, None) or identity.thread_key(url)
            return is_below or not is_other

        return self._pager(document, self.profile.list_pager, belongs, rows)

    def thread_pager(
        self, document: Document, bodies: set[int], whole: bool = False
    ) -> list[tuple[str, LexborNode]]:
        """`whole`: the page holds all the posts that the thread's row states."""
        identity = self.identity
        own = identity.thread_key(self._url(document))
        # With no pattern to go by, the longest number in the URL is likeliest to be the id.
        number = (
            "" if own else max(_ID.findall(target_of(self._url(document))), key=len, default="")
        )

        def belongs(url: str) -> bool:
            return identity.thread_key(url) == own if own else number in url

        return self._pager(document, self.profile.thread_pager, belongs, bodies, whole)

    def _pager(
        self,
        document: Document,
        selector: str | None,
        belongs: Callable[[str], bool],
        records: set[int],
        whole: bool = False,
    ) -> list[tuple[str, LexborNode]]:
        def address(anchor: LexborNode) -> str | None:
            url = self.identity.link(document, anchor.attrs.get("href"))
            return url if url and belongs(url) and not fields.is_within(anchor, records) else None

        here, declared = self._url(document), document.tree.css("link[rel~=next]")
        if selector:
            found = pager_links(here, declared + document.tree.css(selector), address)
            if found or whole:
                return found
        return pager_links(here, declared + document.tree.css(_EVERY_LINK), address)

    def _url(self, document: Document) -> str:
        return without_fragment(self.identity.clean(document.url))


def _title(heading: str | None, row: ThreadRow | None) -> str | None:
    """A heading may add a label, such as "Solved", to the title that the list gave whole."""
    is_labelled = heading and row and row.title and heading.endswith(row.title)
    return row.title if row and is_labelled else heading
