"""One pass down a thread: from a page that joins up with the store, to the end."""

from datetime import datetime

from forumspider.failures import PageError
from forumspider.pages.document import Document
from forumspider.pages.moment import Moment
from forumspider.pages.records import Listing, Page, Post, ThreadRow
from forumspider.routes import Route
from forumspider.store.records import PageMark, ThreadRecord
from forumspider.visits.changes import is_later, same_time
from forumspider.visits.context import Context
from forumspider.visits.fetching import Pager, is_missing
from forumspider.visits.ids import post_mark
from forumspider.visits.keeping import Kept, PostKeeper

NO_POSTS = "the page shows no posts"
_RECENT_MARKS = 3

_Turn = tuple[Route, Document, Page, list[Post]]
"""The next page, and those of its posts that no earlier page showed."""


class Reading:
    def __init__(self, context: Context, thread: ThreadRecord) -> None:
        self._context, self._thread, self._site = context, thread, context.ledger.site
        self.row = row_of(thread)
        self.keeper = PostKeeper(context.ledger, thread, context.span, context.report)
        self.found = 0
        """How many posts the thread shows, those on the pages not read included."""
        self.late = 0
        """How many of them were written after its row was."""
        self.pages = 0
        self._opening: Post | None = None
        self.last_at: Moment | None = None
        self.read_at: datetime | None = None
        self.stated = self.row.listing.posts
        self.cut_off: PageError | None = None
        """The page after the last could not be read, though a link led to it."""
        self.first_document: Document | None = None
        self.left_out = False
        """Some of the thread's pages were not fetched, since their posts are stored."""
        self._elsewhere = thread.elsewhere
        self._seen: set[str] = set()
        self._withheld: set[str] = set()
        self._marks: list[PageMark] = []
        self._is_last_author = self._ends_on_kept_page = False
        self._failure: PageError | None = None
        self._kept: Kept | None = None

    @property
    def first_at(self) -> Moment | None:
        """The time of the opening post, if that was read."""
        return self._opening.time if self._opening else None

    @property
    def shortfall(self) -> int:
        return max(0, (self.stated or 0) - self.found)

    @property
    def may_have_slipped(self) -> bool:
        """A deletion between two of its fetches moves a post onto a page already read."""
        if self.stated is None:
            return self.pages > 1 and self.keeper.has_gap
        return self.pages > 1 and self.stated + self.late - self.found > self._thread.shortfall

    @property
    def may_be_behind(self) -> bool:
        """Its last page may have come cut short, or have been fetched before the last reply."""
        if self._holds_listed_last_post():
            return False
        # A row's name may be its starter's or its board's, so a count that is met outweighs it.
        is_other = not self._is_last_author and self.stated != self.found
        older = is_later(self.row.listing.last_at, self.last_at) or is_other
        return self.shortfall > self._thread.shortfall or (self._ends_on_kept_page and older)

    @property
    def start_vote(self) -> int:
        """1 if the row has the time of the first post and not the last, -1 for the reverse."""
        listed = self.row.listing
        if not is_later(self.last_at, self.first_at) or self.found > (listed.posts or self.found):
            return 0
        return same_time(listed.last_at, self.first_at) - same_time(listed.last_at, self.last_at)

    def _follow_move(self) -> None:
        """Go by the row in the thread's new board, if a list showed it before this reading."""
        if listing := self._elsewhere.get(self._thread.board_id or ""):
            self.row.listing, self.stated = listing, listing.posts

    async def resume(self) -> tuple[Route, Document, Page] | None:
        """The last marked page that joins up. Marks thin out, so stepping back is quick."""
        marks = self._thread.marks
        for index in reversed(range(len(marks))):
            mark = marks[index]
            try:
                document = await self._context.fetcher.take(mark.route)
            except PageError as error:
                if not is_missing(error):
                    raise
                continue
            page = self._context.read_thread(document, self.row)
            is_ours = self._is_ours(mark.route, document, page)
            if is_ours and await self._joins(mark, page.posts, far=index >= 3):
                self._marks, self.found, self.left_out = marks[:index], mark.before, True
                self._seen.update(map(post_mark, page.posts[: mark.repeats]))
                return mark.route, document, page
        return None

    async def _joins(self, mark: PageMark, posts: list[Post], far: bool) -> bool:
        if len(posts) <= mark.repeats:
            return False
        lead, after = posts[mark.repeats], mark.position
        await self.keeper.load(after + 1)
        if post_mark(lead) != mark.lead:
            stored = self.keeper.alignment.find(lead, after)
            first = min((one.position for one in self.keeper.alignment.stored.values()), default=0)
            # After a deletion above, no new post is passed over. Near the top, go and find it.
            if stored is None or not (far or stored.position == first == after + 1):
                return False
            after = stored.position - 1
        self.keeper.begin(after)
        return True

    async def read_on(self, route: Route, document: Document, page: Page) -> None:
        """Each page but the last is written with a mark. The caller writes the last one."""
        self._follow_move()
        pager = Pager(self._context.fetcher, route)
        fresh = await self._fresh(page)
        await self._take(route, document, page, fresh)
        while turned := await self._turn(pager, page) or await self._guess(pager, page):
            if not self.late and not self._marks:
                self._site.page_size = len(fresh)
            route, document, page, fresh = turned
            await self._take(route, document, page, fresh)
        if len(page.posts) < self._site.page_size or self._holds_listed_last_post():
            self.cut_off = None  # This page is the last, whatever its links say.

    def _is_complete(self, page: Page) -> bool:
        """Some forums link on from every page. Count, last post and a page not full all say no."""
        full = self._site.page_size or self._context.fullest_page
        is_counted = self.found == self.stated and len(page.posts) < full
        return is_counted and not is_later(self.row.listing.last_at, self.last_at)

    def _holds_listed_last_post(self) -> bool:
        listed, last = self.row.listing.last_at, self.last_at
        if listed is None or last is None or listed.relative or last.relative:
            return False
        return listed.precision <= 60 and not is_later(listed, last) and self._is_last_author

    async def read_parts(self, first: Page) -> None:
        """Fetch the posts that have pages of their own, but for those already stored."""
        thread = self._thread
        everything = thread.whole or thread.nested
        waiting = list({**self.row.parts, **first.parts}.items())
        known = {native_id for native_id, _ in waiting}
        for native_id, route in waiting:
            if native_id in self._seen:
                continue
            if not everything and self.keeper.pass_over(native_id):
                self.found, self.left_out = self.found + 1, True
                continue
            if page := await self._read_part(native_id, route):
                more = [part for part in page.parts.items() if part[0] not in known]
                waiting += more
                known.update(page.parts)
                thread.nested |= any(part not in self._seen for part, _ in more)
        if self._failure:
            await self.flush()
            raise self._failure

    async def _read_part(self, native_id: str, route: Route) -> Page | None:
        await self.flush()
        try:
            document = await self._context.fetcher.take(route)
        except PageError as error:
            self._failure = self._failure if is_missing(error) else error
            return None
        page = self._context.read_thread(document, self.row)
        if not page.posts:
            self.cut_off = PageError(route.url, NO_POSTS)
            return None
        await self._take(None, document, page, await self._fresh(page))
        self._seen.add(native_id)
        return page

    async def _turn(self, pager: Pager, page: Page) -> _Turn | None:
        if not page.next or self._is_complete(page):
            return None
        await self.flush()
        try:
            async for route, document in pager.candidates(page.next):
                following = self._context.read_thread(document, self.row)
                if following.type != "thread":
                    self.cut_off = PageError(route.url, NO_POSTS)
                elif self._is_ours(route, document, following):
                    fresh = await self._fresh(following)
                    if fresh or not self._withheld.issuperset(following.withheld):
                        self.cut_off = None
                        return route, document, following, fresh
        except PageError as error:
            if not is_missing(error):
                raise
            self.cut_off = error
        return None

    async def _guess(self, pager: Pager, page: Page) -> _Turn | None:
        """Where no link is known to lead on, but the row states more posts."""
        if not (page.guesses and self.shortfall):
            return None
        await self.flush()
        try:
            async for route, document in pager.candidates(page.guesses):
                following = self._context.read_thread(document, self.row)
                is_ours = following.type == "thread" and following.title == page.title
                if is_ours and (fresh := await self._fresh(following)):
                    return route, document, following, fresh
        except PageError as error:
            # A wrong guess may well be missing or forbidden.
            if error.is_passing:
                raise
        return None

    def _is_ours(self, route: Route, document: Document, page: Page) -> bool:
        """The pager vouches for its link, but not for where that redirects."""
        is_vouched = document.url == route.url or page.key is None
        return page.type == "thread" and (is_vouched or page.key in self._thread.keys)

    async def _fresh(self, page: Page) -> list[Post]:
        """Posts with no id that are alike on one page are several; across pages they are one."""
        seen, fresh = self._seen, []
        on_page: set[str] = set()
        for post in page.posts[self._stands_for_opening(page.posts) :]:
            mark = post_mark(post)
            if mark not in seen and not (post.native_id and mark in on_page):
                fresh.append(post)
                on_page.add(mark)
        seen |= on_page
        return await self.keeper.without_earlier(fresh)

    def _stands_for_opening(self, posts: list[Post]) -> bool:
        """A later page may keep the opening post's frame, with a link in place of its words."""
        if self._opening is None or len(posts) < 2 or posts[0].native_id:
            return False
        signed, opened = ((post.author, post.time_text) for post in (posts[0], self._opening))
        return signed == opened and all(post.native_id for post in posts[1:])

    async def _take(
        self, route: Route | None, document: Document, page: Page, fresh: list[Post]
    ) -> None:
        withheld = set(page.withheld) - self._withheld
        if not fresh and not withheld:
            return
        if fresh and route is not None and self.found:
            repeats = next(index for index, post in enumerate(page.posts) if post is fresh[0])
            mark = PageMark(route, self.found, repeats, post_mark(fresh[0]), self.keeper.position)
            self._marks = _thinned([*self._marks, mark])
        if fresh and not self.found:
            self._opening = fresh[0]
        self.read_at = self._context.time_of(document)
        self._ends_on_kept_page = self._context.fetcher.was_kept(document)
        self.pages += 1
        self.found += len(fresh) + len(withheld)
        self._withheld |= withheld
        self.stated = page.total_posts or self.stated
        if not fresh:
            return
        self._kept = await self.keeper.keep(fresh, page.url, self.read_at)
        for post in fresh:
            self._note_last(post, in_tree=route is None)
        self.late += _written_after(fresh, self.row.listing)
        self._context.frontier.learn(self._thread, fresh)

    def _note_last(self, post: Post, in_tree: bool) -> None:
        """Posts may be sorted by votes, or stand in a tree, whose row names their starter."""
        if is_later(self.last_at, post.time):
            return
        self.last_at = post.time
        self._is_last_author = (
            in_tree or len({self.row.listing.last_author, post.author} - {None}) < 2
        )

    async def flush(self, *, last: bool = False) -> None:
        """Write the page that was taken last, with the thread's state."""
        kept, self._kept = self._kept, None
        if kept is None and not last:
            return
        thread = self._thread
        # Until the vanished posts are marked, a resumed reading must come by them again.
        if last or not self.keeper.has_gap:
            thread.marks = self._marks
        if kept is None:
            await self._context.ledger.write(thread)
        else:
            thread.trimmed |= kept.trimmed
            await self._context.ledger.write(thread, posts=kept.posts, feed=kept.feed)


def row_of(thread: ThreadRecord) -> ThreadRow:
    return ThreadRow(
        thread.keys[0], thread.url, thread.route, thread.title, thread.listed, parts=thread.parts
    )


def _written_after(posts: list[Post], listing: Listing) -> int:
    listed, last = listing.last_at, posts[-1].time
    if not listed or not last or (listed.at.tzinfo is None) != (last.at.tzinfo is None):
        return 0
    return sum(is_later(post.time, listed) for post in posts) if is_later(last, listed) else 0


def _thinned(marks: list[PageMark]) -> list[PageMark]:
    """Keep the last few, and further back only those that about double the distance."""
    end = marks[-1].before
    for index in range(len(marks) - _RECENT_MARKS - 1, 0, -1):
        if end - marks[index - 1].before <= 2 * (end - marks[index + 1].before):
            return [*marks[:index], *marks[index + 1 :]]
    return marks
