"""The one extraction path for HTML: a document and a profile in, a page of records out."""

import re
from collections.abc import Callable, Set
from itertools import takewhile

from selectolax.lexbor import LexborNode

from forumspider.pages import fields, titles
from forumspider.pages.dates import DateReader
from forumspider.pages.document import Document
from forumspider.pages.identity import Identity
from forumspider.pages.page_guesses import guess_pages
from forumspider.pages.page_menus import next_in_menu
from forumspider.pages.page_spellings import own_pages
from forumspider.pages.paging import first_page, likeliest_id, pager_links
from forumspider.pages.posts import Located, PostReader, locate
from forumspider.pages.profile import Profile
from forumspider.pages.records import Page, PageType, ThreadRow
from forumspider.pages.rows import RowReader
from forumspider.routes import Route
from forumspider.urls import target_of, without_fragment

_EVERY_LINK = "a[href]"
_DECLARED = "link[rel~=next]"
_ID = re.compile(r"\d+")


class ProfileReader:
    def __init__(self, profile: Profile, timezone: str | None = None) -> None:
        self.profile = profile
        self.identity = Identity(profile)
        self.dates = DateReader(profile.dates, timezone)

    def read_list(self, document: Document) -> Page:
        return self.list_and_links(document)[0]

    def list_and_links(self, document: Document) -> tuple[Page, list[LexborNode]]:
        """The page, and its links that stand in no row."""
        profile, url = self.profile, self._url(document)
        key = self.identity.board_key(url)
        rows = RowReader(document, self.identity, self.dates)
        boards = rows.boards(profile.boards, profile.board_menu)
        threads = rows.threads(profile.threads)
        links = rows.outside(document.tree.css(_EVERY_LINK))
        pages = self._own_pages(document, links) if threads else set()
        own = {key, *map(self.identity.board_key, pages)}
        boards = [board for board in boards if board.key not in own]
        kind: PageType = "thread_list" if threads else "index" if boards else "other"
        page = Page(kind, url, key, boards=boards, threads=threads)
        if threads or any(board.listing for board in boards):
            named = (
                rows.outside(document.tree.css(profile.list_pager)) if profile.list_pager else []
            )
            onward = self._list_pager(document, named) if named else []
            onward = onward or self._list_pager(document, links, pages)
            page.next = [Route(link) for link, _ in onward]
            if not page.next and not profile.list_pager:
                page.next = self._menu_pager(document, self.identity.board_key)
            if not page.next and key and profile.whole_list:
                wholes = rows.named_boards(document.tree.css(profile.whole_list))
                page.next = [one.route for one in wholes if one.key == key and one.url not in url]
        return page, links

    def read_thread(self, document: Document, row: ThreadRow | None = None) -> Page:
        profile, url = self.profile, self._url(document)
        key = self.identity.thread_key(url)
        located = locate(document, profile.posts)
        posts = PostReader(document, self.identity, self.dates, profile).read(located)
        if not posts or (root := document.tree.root) is None:
            return Page("other", url, key)
        rows = RowReader(document, self.identity, self.dates)
        page = Page("thread", url, key, _title(root, profile, row), posts=posts)
        crumbs = fields.every([root], profile.breadcrumb)
        # Threads that are suggested below the posts may have trails of the same build.
        above = takewhile(lambda crumb: fields.precedes(crumb, located[0].body), crumbs)
        page.board = rows.own_board(list(above)) or rows.own_board(crumbs)
        if profile.tree and len(posts) == 1:
            posts[0].native_id, posts[0].url = key, url
            page.parts = rows.parts(fields.every([root], profile.tree))
        else:
            stated = row.listing.posts if row else None
            whole = stated is not None and stated <= len(posts)
            bodies = no_pagers(located)
            permalinks = {post.url for post in posts}
            onward = self.thread_pager(document, bodies, whole)
            page.next = [Route(link) for link, _ in onward if link not in permalinks]
            if not page.next and not profile.thread_pager:
                page.next = self._menu_pager(document, self.identity.thread_key)
            if not page.next and stated is not None and not whole:
                records = {part.mem_id for entry in located for part in entry.record}
                urls = guess_pages(document, self.identity, records, by_words=bool(page.title))
                page.guesses = list(map(Route, urls))
            if row and not whole:
                page.first = self._first_page(document, bodies, is_entry=url == row.url)
        return page

    def _first_page(self, document: Document, bodies: set[int], is_entry: bool) -> Route | None:
        here, selector = self._url(document), self.profile.thread_pager
        address, links = self._own_links(document, bodies)
        first = first_page(here, document.tree.css(selector or links), address)
        if first is None and is_entry:
            first = first_page(here, *self._spelt_otherwise(document, bodies))
        return Route(first) if first else None

    def _menu_pager(self, document: Document, key_of: Callable[[str], str | None]) -> list[Route]:
        here = self._url(document)
        url = self.identity.link(document, next_in_menu(document, here))
        return [Route(url)] if url and url != here and key_of(url) == key_of(here) else []

    def _list_pager(
        self, document: Document, anchors: list[LexborNode], pages: Set[str] = frozenset()
    ) -> list[tuple[str, LexborNode]]:
        identity, here = self.identity, self._url(document)
        own = identity.board_key(here)
        below = (f"{here}index", f"{here}page") if here.endswith("/") else ()

        def address(anchor: LexborNode) -> str | None:
            if (url := identity.link(document, anchor.attrs.get("href"))) is None:
                return None
            is_other = identity.board_key(url) not in (own, None) or identity.thread_key(url)
            return None if is_other and not url.startswith(below) and url not in pages else url

        return pager_links(here, document.tree.css(_DECLARED) + anchors, address)

    def thread_pager(
        self, document: Document, bodies: set[int], whole: bool = False
    ) -> list[tuple[str, LexborNode]]:
        """`whole`: the page holds all the posts that the thread's row states."""
        here, tree = self._url(document), document.tree
        address, links = self._own_links(document, bodies)
        if selector := self.profile.thread_pager:
            found = pager_links(here, tree.css(f"{_DECLARED}, {selector}"), address)
            if found or whole:
                return found
        found = pager_links(here, tree.css(f"{_DECLARED}, {links}"), address)
        if found or whole:
            return found
        return pager_links(here, *self._spelt_otherwise(document, bodies))

    def _spelt_otherwise(
        self, document: Document, bodies: set[int]
    ) -> tuple[list[LexborNode], Callable[[LexborNode], str | None]]:
        """Links that may lead to this thread's pages by no foreseen pattern, and their URLs."""
        anchors = document.tree.css(self.profile.thread_pager or _EVERY_LINK)
        pages = self._own_pages(document, anchors)

        def address(anchor: LexborNode) -> str | None:
            url = without_fragment(self.identity.link(document, anchor.attrs.get("href")) or "")
            return url if url in pages and not fields.is_within(anchor, bodies) else None

        return anchors if pages else [], address

    def _own_pages(self, document: Document, anchors: list[LexborNode]) -> set[str]:
        def link(anchor: LexborNode) -> str | None:
            return self.identity.link(document, anchor.attrs.get("href"))

        return own_pages(self._url(document), anchors, link)

    def _own_links(
        self, document: Document, bodies: set[int]
    ) -> tuple[Callable[[LexborNode], str | None], str]:
        """The URL of a link to this very thread, and a selector for all that may be such."""
        identity, here = self.identity, self._url(document)
        own = identity.thread_key(here)
        mark = max(_ID.findall(own), key=len, default="") if own else likeliest_id(here)

        def address(anchor: LexborNode) -> str | None:
            url = identity.link(document, anchor.attrs.get("href"))
            belongs = url and (identity.thread_key(url) == own if own else mark in url)
            return url if belongs and not fields.is_within(anchor, bodies) else None

        return address, _links_with(mark, document.base)

    def _url(self, document: Document) -> str:
        return without_fragment(self.identity.clean(document.url))


def no_pagers(located: list[Located]) -> set[int]:
    """The posts' bodies, and their permalinks, whose numbers may fit as pages' would."""
    links = (fields.first(entry.record, entry.rule.permalink) for entry in located)
    return {node.mem_id for node in (*(entry.body for entry in located), *links) if node}


def _links_with(number: str, base: str) -> str:
    """A selector for the links whose URL may have the number, which spares resolving the rest."""
    if not number:
        return _EVERY_LINK
    is_inherited = number in target_of(base).partition("?")[0].rpartition("/")[0]
    relative = "[href]:not([href^='/'], [href^='http'])" if is_inherited else "[href^='?']"
    return f"a:is([href*='{number}'], {relative})"


def _title(root: LexborNode, profile: Profile, row: ThreadRow | None) -> str | None:
    """The heading may add a label, such as "Solved", to the title, and so may the list."""
    heading = fields.value([root], profile.title)
    if row is None or not row.title:
        return heading
    if heading:
        return row.title if heading.endswith(row.title) else heading
    tab = fields.value([root], "head title") or ""
    return next((one for one in (row.title, titles.without_label(row.title)) if one in tab), None)
