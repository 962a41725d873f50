"""Learn a site's profile from a few of its pages, starting at any one of them."""

from functools import reduce
from itertools import islice

from msgspec.structs import replace

from forumspider.learning import navigation
from forumspider.learning.board_counts import without_false_counts
from forumspider.learning.board_links import BoardLinks
from forumspider.learning.chrome import Prints, prints_of
from forumspider.learning.descent import Descent, clues_of
from forumspider.learning.entrance import find_forum, no_forum
from forumspider.learning.explorer import Explorer
from forumspider.learning.folders import with_folders
from forumspider.learning.id_places import with_page_place
from forumspider.learning.link_kinds import kind_of_link
from forumspider.learning.lists import LinkList
from forumspider.learning.lookalikes import without_lookalikes
from forumspider.learning.numbering import with_numbering
from forumspider.learning.post_author import Clues
from forumspider.learning.root import root_of
from forumspider.learning.row_fields import RowFields
from forumspider.learning.samples import (
    Sample,
    are_hollow,
    lengths_of,
    read_through,
    sample_threads,
    with_counts,
)
from forumspider.learning.sections import other_indexes
from forumspider.learning.single_page import with_list
from forumspider.learning.tabs import without_tabs
from forumspider.learning.thread_pages import (
    with_later_pages,
    with_page_furniture,
    with_posts,
    with_signatures,
)
from forumspider.learning.threaded import learn_folded, learn_threaded
from forumspider.learning.time_format import time_format
from forumspider.learning.url_patterns import identity_pattern, is_vague, sparing
from forumspider.learning.view import View
from forumspider.pages.document import Document, Fetch
from forumspider.pages.identity import Identity
from forumspider.pages.profile import Profile
from forumspider.pages.profile_reader import ProfileReader


async def survey(first: Document, fetch: Fetch) -> Profile:
    """Raises CrawlError if no forum can be reached from the page."""
    return await _Survey(Explorer(fetch, first)).run()


class _Survey:
    def __init__(self, explorer: Explorer) -> None:
        self.explorer = explorer
        self.descent = Descent(explorer)
        self.profile = Profile(session_parameters=explorer.session_parameters)
        self.samples: list[Sample] = []
        self._totals: dict[str, int] = {}
        self._menu: str | None = None
        self._proven_boards: list[str] = []
        self._on_threads: Prints = frozenset()

    async def run(self, index: View | None = None) -> Profile:
        if index and await self.descent.explore(index):
            top = index
        else:
            top, self.descent = await find_forum(self.explorer)
        listing, found = max(self.descent.threads, key=lambda p: (not p[1].is_aside, p[1].score))
        await self._learn_threads(listing, found)
        if not self.samples or are_hollow(self.profile, self.samples):
            raise no_forum(self.explorer)
        self._set_side_boxes_apart(listing, found)
        self._learn_lists()
        if index is None and (whole := await self._whole_list(top)):
            return await _Survey(self.explorer).run(whole)
        if not self.profile.board_id:
            await self._find_boards(listing, found)
        if index is None and not self.profile.board_id and (named := await self._named_index(top)):
            return await _Survey(self.explorer).run(named)
        starts = await self._find_starts(top)
        self._learn_lists()
        is_teasing = listing is top and bool(self._proven_boards) and not found.has_facts
        if index is None and (starts[-1] is not top or is_teasing) and not self._is_paged(top):
            # A portal only teases the latest threads, by links that the boards may not use.
            for teasers in top.lists:
                teasers.is_aside |= teasers.fits(self.profile.thread_id)
            return await _Survey(self.explorer).run(starts[-1])
        if rows := [e.row for v, f in self.descent.boards if v is starts[-1] for e in f.entries]:
            self.profile = await with_folders(self.explorer, self.profile, starts[-1], rows)
        sections = await other_indexes(self.explorer, self.profile, starts[-1]) if rows else []
        lists = (view for view, _ in self.descent.threads)
        self.profile = await without_tabs(self.explorer, self.profile, lists, starts[-1])
        self.profile = await with_numbering(self.explorer, self.profile, listing, starts[-1])
        self.profile = await with_signatures(self.explorer, self.profile, self.samples, found)
        return self._finished(starts, listing, sections)

    def _set_side_boxes_apart(self, listing: View, main: LinkList) -> None:
        """Lists of threads that a thread's page shows too, or both the index and a board."""
        self._on_threads = prints_of(self.samples[0].pages[0].outline)
        kinds = set()
        for view, _ in [*self.descent.threads, *self.descent.boards]:
            for found in view.lists:
                if found is not main and found.fits(self.profile.thread_id):
                    found.compare_with(self._on_threads)
                    if view is not listing and any(view is v for v, _ in self.descent.boards):
                        found.compare_with(main.prints)
                        # The index's statistics name the latest post, by its own subject.
                        found.is_aside |= (
                            view is self.descent.boards[0][0] and not found.entries[1:]
                        )
                    kinds.update([kind_of_link(found.entries[0].anchor.raw)] * found.is_aside)
        self.profile = replace(self.profile, not_rows=tuple(sorted(kinds)))

    def _is_paged(self, view: View) -> bool:
        return bool(ProfileReader(self.profile).read_list(view.document).next)

    async def _learn_threads(self, listing: View, found: LinkList) -> None:
        self.descent.place_in_board(listing)
        fields = RowFields(found)
        profile = replace(self.profile, thread_id=(found.pattern,))
        if fields.is_threaded():
            profile, samples = await learn_threaded(self.explorer, profile, fields)
        else:
            samples = await sample_threads(self.explorer, found)
            views = [sample.pages[0] for sample in samples]
            profile = reduce(with_page_place, (view.document for view in views), profile)
            profile = with_posts(profile, views + await self._more_threads(found, len(views)))
            columns = fields.likely_replies()
            folded = await learn_folded(self.explorer, profile, found, samples)
            profile = folded or profile
            for sample in () if folded else samples:
                stated = columns[0][1].get(sample.number, 0) if columns else 0
                await read_through(self.explorer, profile, sample, stated)
            profile = with_counts(with_later_pages(profile, samples), fields, samples)
        rows = ProfileReader(profile).read_list(found.outline.document).threads
        self._totals = {row.url: row.listing.posts for row in rows if row.listing.posts}
        self.samples = [sample for sample in samples if _has_posts(profile, sample.pages[0])]
        self.profile = profile

    async def _more_threads(self, best: LinkList, known: int) -> list[View]:
        """From other lists, where the best one has too few."""
        others = [f for _, f in self.descent.threads if f is not best and f.fits([best.pattern])]
        urls = {entry.url: clues_of(found, entry) for found in others for entry in found.entries}
        wanted = [url for url in urls if all(url != entry.url for entry in best.entries)]
        views = [await self.explorer.view(url, urls[url]) for url in wanted[: max(5 - known, 0)]]
        return [view for view in views if view is not None]

    def _learn_lists(self) -> None:
        """Add a rule for each list on the way down that the rules so far do not read."""
        for pairs, is_boards in ((self.descent.boards, True), (self.descent.threads, False)):
            for view, found in pairs:
                is_teaser = found.is_aside or (not found.counters and len(view.lists) > 1)
                is_wanted = is_boards or (not is_teaser and self._leads_to_posts(found))
                if is_wanted and not _reads(self.profile, view, found):
                    wider = with_list(self.profile, found, is_boards, self._totals)
                    self.profile = wider if self._keeps_boards(wider) else self.profile

    def _leads_to_posts(self, found: LinkList) -> bool:
        """Links of a second shape need more than a page with a name and a date on it."""
        if found.fits(self.profile.thread_id):
            return True
        views = filter(None, (self.explorer.seen(entry.url) for entry in found.entries))
        return any(view.is_conversation or _has_posts(self.profile, view) for view in views)

    def _keeps_boards(self, wider: Profile) -> bool:
        """A shape that is too loose would take the boards for threads."""
        before, after = Identity(self.profile), Identity(wider)
        urls = (entry.url for _, found in self.descent.boards for entry in found.entries)
        return all(after.board_key(url) or not before.board_key(url) for url in urls)

    async def _find_boards(self, listing: View, found: LinkList) -> None:
        """With no index in sight, a thread's page or its row may still name its board."""
        reader = ProfileReader(self.profile)
        pages = [reader.read_thread(view.document) for one in self.samples for view in one.pages]
        authors = {post.author for page in pages for post in page.posts}
        authors |= {row.listing.last_author for row in reader.read_list(listing.document).threads}
        links = BoardLinks(listing, self.samples, authors)
        names = {url: anchor.text for anchor, url in links.likeliest()}
        others = (url for url in names if not Identity(_sparing(self.profile, url)).thread_key(url))
        for url in list(islice(others, 6)):
            name = names[url]
            clues = Clues(title=name, elsewhere=self._on_threads)
            view = None if navigation.is_front_page(url) else await self.explorer.view(url, clues)
            if view is not None and self._is_board(view, name):
                siblings = links.siblings(url)
                here = "http://site/" if view is listing else listing.document.url
                pattern = identity_pattern([url, *siblings], here, nested=True, proven=url)
                if pattern and (siblings or view is not listing or len(links.crumbs) > 1):
                    self._menu = navigation.menu_selector(listing, url, pattern)
                    profile = _sparing(self.profile, url)
                    self.profile = replace(profile, board_id=(pattern,), board_menu=self._menu)
                    self._proven_boards.append(url)
                    self.descent.threads += [(view, other) for other in view.lists[:1]]
                    await self._measure_threads(view)
                    return

    async def _measure_threads(self, board: View) -> None:
        """A board's rows may be built unlike those on the front page, and need their own proof."""
        for found in board.lists[:1]:
            is_new = found.fits(self.profile.thread_id) and not _reads(self.profile, board, found)
            if is_new and found.counters:
                self._totals |= await lengths_of(self.explorer, self.profile, found)

    async def _whole_list(self, top: View) -> View | None:
        """A front page may show the latest threads with no pager, and below them a link to all."""
        main = next((f for _, f in self.descent.threads if f in top.lists[:1]), None)
        if main is None or self._is_paged(top):
            return None
        # The rows of an index may stand there too.
        boards = {e.url for _, f in self.descent.boards if f.entries[1:] for e in f.entries}
        for url in navigation.links_below(top, main.entries[-1].row):
            is_known = url in boards or Identity(self.profile).thread_key(url)
            view = None if is_known else await self.explorer.view(url)
            if view and self._is_paged(view) and view.lists[0].fits(self.profile.thread_id):
                return view
        return None

    async def _named_index(self, top: View) -> View | None:
        """A list of one page may be a portal's latest threads, and its menu lead to the boards."""
        for url in () if self._is_paged(top) else navigation.forum_links(top)[0][:2]:
            view, descent = await self.explorer.view(url), Descent(self.explorer)
            if view and view is not top and await descent.explore(view) and descent.boards:
                return view
        return None

    def _is_board(self, view: View, name: str) -> bool:
        """It is mainly a list of threads, under the name by which it was linked."""
        reader = ProfileReader(replace(self.profile, threads=self.profile.threads[:1]))
        rows = reader.read_list(view.document).threads
        for found in view.lists:
            found.compare_with(self._on_threads)
        main = [f for f in view.lists[:3] if f.fits(self.profile.thread_id) and not f.is_aside]
        is_list = bool(rows) or (not view.is_thread and any(found.has_facts for found in main))
        return is_list and name.strip("()[] ") in view.outline.nodes[0].text

    async def _find_starts(self, top: View) -> list[View]:
        """The front page, and with it the index if that is another page."""
        identity = Identity(self.profile)
        has_index = any(view is top for view, _ in self.descent.boards)
        is_board = identity.board_key(self.explorer.url(top)) is not None
        # Any page fits a vague shape, but a board's has threads.
        if has_index and any(map(is_vague, self.profile.board_id)):
            is_board = any(view is top and not f.is_aside for view, f in self.descent.threads)
        if (has_index and not is_board) or not self.profile.board_id:
            return [top]

        def is_content(url: str) -> bool:
            return bool(identity.board_key(url) or identity.thread_key(url))

        starts = [] if is_board else [top]
        sources = [top] if is_board else [top, self.samples[0].pages[0]]
        links = [url for page in sources for url in navigation.upward_links(page, is_content)[:3]]
        links = [url for url in links if not navigation.is_same_page(url, self.explorer.url(top))]
        above: list[View] = []
        for url in list(dict.fromkeys(links))[:4]:
            view = await self.explorer.view(url)
            if view is None or view is top or is_content(self.explorer.url(view)):
                continue
            above.append(view)
            # A thread's URL may hold its board's too.
            rest = [found for found in view.lists[:3] if not found.fits(self.profile.thread_id)]
            index = [f for f in rest if f.fits(self.profile.board_id) and f.has_facts]
            flat = [f for f in view.lists[:1] if f.fits(self.profile.thread_id) and not f.is_aside]
            if index:
                self.descent.boards += [(view, found) for found in index]
                self.profile = replace(self.profile, board_menu=None)
                return [*starts, view]
            if flat and not starts:
                self.descent.threads.append((view, flat[0]))
                self.profile = replace(self.profile, board_menu=self._menu)
                starts = [view]
        # An index whose rows were not recognised still links to more boards than a board does.
        fullest = max(
            [top, *above], key=lambda view: len(navigation.boards_on(view, identity.board_key))
        )
        if not starts and fullest is not top:
            self.profile = replace(self.profile, board_menu=self.profile.board_menu or "a[href]")
        return starts or [fullest]

    def _finished(self, starts: list[View], listing: View, sections: list[View]) -> Profile:
        # A front page that only teases the latest threads adds nothing to an index.
        urls = [
            self.explorer.url(view) for view in starts if view is starts[-1] or self._is_paged(view)
        ]
        urls += map(self.explorer.url, sections)
        boards = [entry.url for _, found in self.descent.boards for entry in found.entries]
        boards += self._proven_boards
        profile = without_lookalikes(self.profile, listing, self.samples, boards)
        profile = without_false_counts(profile, {v for v, _ in self.descent.threads}, starts[-1])
        profile = with_page_furniture(profile, self.samples, listing, starts[-1])
        views = [*(view for sample in self.samples for view in sample.pages), listing]
        # Dates that are all numbers tell no language, so only some pages may.
        language = next(filter(None, (view.outline.format.language for view in views)), None)
        known = [*urls, *(sample.entry.url for sample in self.samples), *boards]
        return replace(
            profile,
            home=urls[0],
            starts=tuple(urls) if len(urls) > 1 else (),
            root=root_of(known),
            dates=time_format(profile, [view.document for view in views], language),
        )


def _sparing(profile: Profile, board: str) -> Profile:
    return replace(profile, thread_id=tuple(sparing(one, board) for one in profile.thread_id))


def _reads(profile: Profile, view: View, found: LinkList) -> bool:
    page = ProfileReader(profile).read_list(view.document)
    urls = {row.url for row in page.threads} | {b.url for b in page.boards if b.listing}
    return all(entry.url in urls for entry in found.entries)


def _has_posts(profile: Profile, view: View) -> bool:
    return bool(ProfileReader(profile).read_thread(view.document).posts)
