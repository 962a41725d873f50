"""A reader that checks each page against its profile, and learns again where that stops fitting."""

import re
from weakref import ref

import msgspec
from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from forumspider.learning.id_places import with_deeper_boards, with_page_place
from forumspider.learning.link_kinds import kind_of_link
from forumspider.learning.signatures import Closings
from forumspider.pages import fields
from forumspider.pages.document import Document
from forumspider.pages.posts import OPENING_ID
from forumspider.pages.profile import PostRule, Profile
from forumspider.pages.profile_reader import ProfileReader
from forumspider.pages.records import Page, ThreadRow
from forumspider.routes import Route
from forumspider.urls import target_of

_MAX_RULES, _MAX_NOT_ROWS = 12, 200


class AdaptiveReader:
    def __init__(self, profile: Profile, timezone: str | None = None) -> None:
        self._timezone = timezone
        self._adopt(profile)
        self._lessons = self._fruitless = 0
        self._closings = Closings()

    def _adopt(self, profile: Profile) -> None:
        self.profile = profile
        self._last_list: tuple[ref[Document], Page] | None = None
        self.saved = msgspec.json.encode(profile).decode()
        self._reader = ProfileReader(profile, self._timezone)
        self.thread_key = self._reader.identity.thread_key
        self.board_key = self._reader.identity.board_key

    @property
    def home(self) -> str:
        return self.profile.home or ""

    @property
    def starts(self) -> list[Route]:
        return [Route(url) for url in self.profile.starts or (self.home,)]

    def read_list(self, document: Document) -> Page:
        """The choice of a browser looks at a list just before the visit does, and both get one
        reading."""
        (read, page), self._last_list = self._last_list or (None, None), None
        if read is None or page is None or read() is not document:
            page = self._read_list(document)
            self._last_list = ref(document), page
        return page

    def _read_list(self, document: Document) -> Page:
        self._take(with_deeper_boards(with_page_place(self.profile, document), document))
        page, links = self._reader.list_and_links(document)
        is_index = not page.key and any(board.listing for board in page.boards)
        if not (page.threads or is_index) and (pattern := self._other_shape(document)):
            main, *others = self.profile.thread_id
            # A later page of a list may spell the addresses of the same threads in another way.
            patterns = (main, *others, pattern) if page.key else (f"{main}|{pattern}", *others)
            self._adopt(replace(self.profile, thread_id=patterns))
            page, links = self._reader.list_and_links(document)
        strays = self._stray_kinds(document, page, links) - set(self.profile.not_rows)
        if strays and len(self.profile.threads) + len(self.profile.boards) < 2 * _MAX_RULES:
            from forumspider.learning.relearning import relearn_lists

            self._adopt(relearn_lists(self.profile, document))
            page, links = self._reader.list_and_links(document)
            explained = self._stray_kinds(document, page, links)
            explained.update(self.profile.not_rows[:_MAX_NOT_ROWS])
            self._adopt(replace(self.profile, not_rows=tuple(sorted(explained))))
        return page

    def read_thread(self, document: Document, row: ThreadRow | None = None) -> Page:
        self._take(with_page_place(self.profile, document))
        page = self._reader.read_thread(document, row)
        # No thread is cut into pages after its opening post.
        is_opening = [post.native_id for post in page.posts] == [OPENING_ID]
        is_bare = not page.posts or (is_opening and (page.next or page.first))
        is_uncounted = row is not None and row.listing.posts is None
        is_amiss = is_bare or (is_uncounted and self._has_unread_posts(document, page))
        if is_amiss and row is not None and self.reconsider(document, row):
            page = self._reader.read_thread(document, row)
        # Where the survey met bare signatures, each member who turns up may bring another.
        if self.profile.signatures and (found := self._closings.signatures(page.posts)):
            self._adopt(replace(self.profile, signatures=self.profile.signatures | found))
            page = self._reader.read_thread(document, row)
        # A date such as 25/03 settles an order that was only a guess.
        if self._reader.dates.format != self.profile.dates:
            self._adopt(replace(self.profile, dates=self._reader.dates.format))
            page = self._reader.read_thread(document, row)
        return page

    def reconsider(self, document: Document, row: ThreadRow) -> bool:
        # Counts that are merely stale must not cost a lesson for every thread.
        self._lessons += 1
        if self._lessons < 2**self._fruitless / 8 or len(self.profile.posts) >= _MAX_RULES:
            return False
        from forumspider.learning.relearning import relearn_posts

        rules = relearn_posts(self.profile, document, row)
        self._lessons, self._fruitless = 0, 0 if rules else self._fruitless + 1
        if rules:
            known = [old for old in self.profile.posts if not _is_any_post(old, rules)]
            self._adopt(replace(self.profile, posts=(*known, *rules)))
        return bool(rules)

    def _has_unread_posts(self, document: Document, page: Page) -> bool:
        """Answers to a reply may have its body and its time, but a frame of their own."""
        rule, *others = self.profile.posts
        if others[1:] or rule.opening or not rule.time or not page.posts[1:]:
            return False
        is_apart = any(other.body != rule.body for other in others)
        read = sum(not (is_apart and post.native_id == OPENING_ID) for post in page.posts)
        return all(len(document.tree.css(part)) > read for part in (rule.body, rule.time))

    def _take(self, profile: Profile) -> None:
        if profile is not self.profile:
            self._adopt(profile)

    def _other_shape(self, document: Document) -> str | None:
        """A board's rows may have the known markup and facts, but URLs of a shape of their own."""
        identity, urls = self._reader.identity, []
        for rule in self.profile.threads:
            for record in fields.records(document, rule.row, rule.span):
                anchor = fields.first(record, rule.link)
                url = identity.link(document, anchor.attrs.get("href")) if anchor else None
                fact = rule.posts.selector if rule.posts else rule.last_author
                is_row = fields.first(record, fields.selector_of(fact)) is not None
                if url and is_row and not identity.board_key(url):
                    urls.append(url)
        if len(urls) < 2 or not 0 < len(self.profile.thread_id) < _MAX_RULES:
            return None
        from forumspider.learning.lists import names_members
        from forumspider.learning.url_patterns import identity_pattern, is_vague

        pattern = identity_pattern(urls, document.url, other_boards=[self.home])
        if pattern is None or is_vague(pattern) or names_members(urls):
            return None
        return None if re.search(pattern, target_of(document.url)) else pattern

    def _stray_kinds(self, document: Document, page: Page, links: list[LexborNode]) -> set[str]:
        """The markup of links to boards or threads that the page's rows do not account for."""
        identity = self._reader.identity
        threads = {key for row in page.threads for key in (row.key, *row.parts)}
        boards = {page.key, *(row.key for row in page.boards)}
        boards.update(row.board.key for row in page.threads if row.board)
        kinds = set()
        for anchor in links:
            if (url := identity.link(document, anchor.attrs.get("href"))) is None:
                continue
            if key := identity.thread_key(url):
                is_stray = key not in threads
            else:
                is_stray = (key := identity.board_key(url)) is not None and key not in boards
            if is_stray and fields.text_of(anchor):
                kinds.add(kind_of_link(anchor))
        return kinds


def _is_any_post(rule: PostRule, learned: list[PostRule]) -> bool:
    """It was taken for an opening post's own markup only because no thread had a reply."""
    replies = {(other.record, other.body) for other in learned if not other.opening}
    return rule.opening and (rule.record, rule.body) in replies
