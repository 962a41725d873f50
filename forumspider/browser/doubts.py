"""Whether a plain page may be less than a browser would show, judged by what a reader finds."""

from collections import Counter

from forumspider.browser.memory import PageKind
from forumspider.browser.signs import has_script_pager, has_scripts
from forumspider.pages.document import Document
from forumspider.pages.reader import Reader
from forumspider.pages.records import Page

FULL_PAGE = 5
"""No forum cuts its pages shorter than this."""
LONG_FRONT_PAGE = 10
FIRST_LOOKS = 12


class Doubts:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._stated: dict[tuple[PageKind, str | None], int] = {}
        self._threads_are_counted = False
        self._looks: Counter[PageKind] = Counter()
        self._longest: Counter[PageKind] = Counter()
        self._sizes: dict[PageKind, Counter[int]] = {}

    def kind_of(self, url: str) -> PageKind:
        if self._reader.thread_key(url):
            return "thread"
        return "board" if self._reader.board_key(url) else "home"

    def concerns(self, document: Document) -> bool:
        """A reader learns from what it reads, so it is shown only the forum's own pages."""
        is_start = any(start.url == document.url for start in self._reader.starts)
        return is_start or self.kind_of(document.url) != "home"

    def is_known_whole(self, document: Document) -> bool:
        """Its row states no more posts than another thread's page has shown."""
        stated = self._stated.get(("thread", self._reader.thread_key(document.url)))
        return stated is not None and stated <= max(self._sizes.get("thread", ()), default=0)

    def is_worth_reading(self, document: Document) -> bool:
        """Reading costs as much again as the crawl's own. A page that was cut is a long one."""
        kind = self.kind_of(document.url)
        if kind == "thread" and ("thread", self._reader.thread_key(document.url)) in self._stated:
            return not self.is_known_whole(document)
        if kind != "thread" and self._threads_are_counted:
            # Without its stated length, a whole thread of the usual size would look cut.
            return True
        self._looks[kind] += 1
        is_longest = len(document.text) > self._longest[kind]
        self._longest[kind] = max(self._longest[kind], len(document.text))
        return is_longest or self._looks[kind] <= FIRST_LOOKS

    def read(self, document: Document) -> Page:
        if self.kind_of(document.url) == "thread":
            return self._reader.read_thread(document)
        page = self._reader.read_list(document)
        for thread in page.threads:
            if thread.listing.posts is not None:
                self._stated["thread", thread.key] = thread.listing.posts
                self._threads_are_counted = True
        for board in page.boards:
            if board.listing and board.listing.threads is not None:
                self._stated["board", board.key] = board.listing.threads
        return page

    def falls_short(self, document: Document, page: Page) -> bool:
        """For a page with no link to a next one."""
        kind, size = self.kind_of(document.url), len(page.posts or page.threads)
        sizes = self._sizes.setdefault(kind, Counter())
        sizes[size] += 1
        if not has_scripts(document) or (kind == "home" and any(b.listing for b in page.boards)):
            return False
        stated = self._stated.get((kind, page.key))
        if not size:
            return not page.boards and bool(stated) and max(sizes) == 0
        if stated is not None and not page.boards:
            return stated > size and (has_script_pager(document) or size >= max(FULL_PAGE, *sizes))
        # Pages that end at the same length were cut there.
        is_cut = size >= max(FULL_PAGE, *sizes) and sizes[size] > 1
        return is_cut or has_script_pager(document) or (kind == "home" and size >= LONG_FRONT_PAGE)


def shows_more(rendered: Page, plain: Page) -> bool:
    return bool(rendered.next) or _size(rendered) > _size(plain)


def shows_the_same(rendered: Page, plain: Page) -> bool:
    def content(page: Page) -> object:
        rows = [(row.key, row.listing.posts) for row in page.threads]
        posts = [(post.author, post.time_text, post.body.text) for post in page.posts]
        return rows, [board.key for board in page.boards], posts, page.next[:1]

    return _size(plain) > 0 and content(rendered) == content(plain)


def _size(page: Page) -> int:
    return len(page.posts) + len(page.threads) + len(page.boards)
