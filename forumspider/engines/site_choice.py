"""Choose the profile for a site: a shipped one that fits it, or else a learned one."""

from msgspec.structs import replace

from forumspider.engines.additions import with_engine, with_schema_org
from forumspider.engines.doubts import about_listings, doubt_about
from forumspider.engines.reading import Reading, read_page
from forumspider.engines.registry import recognise
from forumspider.engines.tour import Tour, take_tour
from forumspider.failures import CrawlError, Outcome
from forumspider.pages import titles
from forumspider.pages.document import Document, Fetch
from forumspider.pages.identity import Identity
from forumspider.pages.profile import Profile
from forumspider.pages.records import ThreadRow
from forumspider.routes import Route

_THREADS_COMPARED = 4


async def choose_for_site(
    first: Document, fetch: Fetch, notes: list[str], *, learn: bool = False
) -> Profile:
    """Raises CrawlError if there is no forum.

    `learn` ignores the shipped profiles. The reasons for the choice are added to `notes`.
    """
    trials = _Trials(fetch, notes)
    if not learn and (fitting := await trials.fit(first)):
        return fitting
    try:
        learned, threads = await _learn(first, fetch)
    except CrawlError as error:
        if error.outcome in (Outcome.NOT_A_FORUM, Outcome.LOGIN_NEEDED) and trials.usable:
            notes.append("It is used all the same, since learning found no forum.")
            return trials.usable
        raise
    if not learn and learned.home:
        # The first page may have been a blog's or a portal's, which tells nothing of the forum.
        home = await fetch(Route(learned.home))
        if home is not first and (fitting := await trials.fit(home)):
            return fitting
        for shipped in recognise(threads[0].document) if threads else ():
            learned = with_engine(learned, shipped, threads)
    notes.append("The profile was learned from the site.")
    return with_schema_org(learned, threads)


async def _learn(first: Document, fetch: Fetch) -> tuple[Profile, list[Reading]]:
    """The survey's profile, and some of the threads that it read."""
    from forumspider.learning.survey import survey

    seen = [first]

    async def watched(route: Route) -> Document:
        seen.append(document := await fetch(route))
        return document

    profile = await survey(first, watched)
    key = Identity(profile).thread_key
    pages = [document for document in seen if key(document.url)][:_THREADS_COMPARED]
    readings = (read_page(document, profile) for document in pages)
    return profile, [reading for reading in readings if reading.page.posts]


class _Trials:
    def __init__(self, fetch: Fetch, notes: list[str]) -> None:
        self._fetch, self._notes = fetch, notes
        self._toured: set[str | None] = set()
        self.usable: Profile | None = None
        """In doubt, but it did read posts."""

    async def fit(self, page: Document) -> Profile | None:
        for shipped in recognise(page):
            if shipped.name in self._toured:
                continue
            tour = await take_tour(shipped, page, self._fetch)
            threads = [reading for _, reading in tour.threads if reading.page.posts]
            if threads:
                self._toured.add(shipped.name)
                self.usable = self.usable or tour.profile
            shift = _count_shift(tour)
            if (doubt := _doubt(tour, threads, shift)) is None:
                self._notes.append(f"The shipped profile {shipped.name} fits the site.")
                return with_schema_org(_recounted(tour.profile, shift or 0), threads)
            self._notes.append(f"The shipped profile {shipped.name} is in doubt: {doubt}.")
        return None


def _doubt(tour: Tour, threads: list[Reading], shift: int | None) -> str | None:
    if not threads or 2 * len(threads) <= len(tour.threads):
        return "it leads to no posts"
    index, listing = tour.fronts[-1], tour.lists[-1]
    if index.page.key or not any(row.listing for row in index.page.boards):
        return "it finds no index"
    doubts = [*map(doubt_about, (index, listing, *threads)), *map(about_listings, (index, listing))]
    if doubt := next(filter(None, doubts), None):
        return doubt
    if shift is None:
        return "the threads' lengths are not those that their rows state"
    if not any(_is_named(row, reading, listing) for row, reading in tour.threads):
        return "it misses the threads' titles or boards"
    return None


def _is_named(row: ThreadRow, thread: Reading, listing: Reading) -> bool:
    title, board = thread.page.title or "", thread.page.board
    own = row.board.key if row.board else listing.page.key
    return titles.stem(row.title) in title and board is not None and board.key == own


def _count_shift(tour: Tour) -> int | None:
    """What must be added to the rows' counts, since a theme may count the opening post or not."""
    stated = [(row.listing.posts, one.page) for row, one in tour.threads if row.listing.posts]
    for shift in (0, 1, -1):
        right = sum(
            len(page.posts) < count + shift if page.next else len(page.posts) == count + shift
            for count, page in stated
        )
        whole = any(len(page.posts) == count + shift for count, page in stated)
        # The longest thread may well have lost a post to a moderator, but not its other pages.
        cut = any(not page.next and 0 < 2 * len(page.posts) < count for count, page in stated)
        if 2 * right > len(stated) and not cut and (whole or all(p.next for _, p in stated)):
            return shift
    return None


def _recounted(profile: Profile, shift: int) -> Profile:
    rules = tuple(
        replace(rule, posts=rule.posts and replace(rule.posts, plus=rule.posts.plus + shift))
        for rule in profile.threads
    )
    return replace(profile, threads=rules)
