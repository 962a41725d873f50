"""Walk a site with a given profile: up to its front page, down to a list and a few threads."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from forumspider.engines.reading import Reading, read_page, with_dates
from forumspider.failures import PageError
from forumspider.learning import navigation
from forumspider.learning.root import root_of
from forumspider.learning.single_page import page_sessions
from forumspider.learning.view import View
from forumspider.pages import fields
from forumspider.pages.document import Document, Fetch
from forumspider.pages.identity import Identity
from forumspider.pages.profile import Profile
from forumspider.pages.records import BoardRow, ThreadRow
from forumspider.routes import Route
from forumspider.urls import SessionIds, host_of, without_fragment

_MAX_FRONTS, _MAX_LISTS, _THREADS = 4, 6, 3


@dataclass
class Tour:
    profile: Profile
    """With what it left open filled in: the home page, the root, session ids and dates."""
    fronts: list[Reading] = field(default_factory=list)
    """The index, after the list of all threads if the site opens with one."""
    lists: list[Reading] = field(default_factory=list)
    """On the way down. The threads are from the last one."""
    threads: list[tuple[ThreadRow, Reading]] = field(default_factory=list)

    @property
    def readings(self) -> list[Reading]:
        return [*(reading for _, reading in self.threads), *self.lists[::-1], *self.fronts]


async def take_tour(profile: Profile, first: Document, fetch: Fetch) -> Tour:
    """The pages that it fetches are ones that a crawl needs anyway."""
    sessions = profile.session_parameters or page_sessions(first)
    walk = _Walk(replace(profile, session_parameters=sessions), fetch)
    start = read_page(first, walk.profile)
    fronts = await walk.given_fronts() if profile.home else await walk.find_fronts(start)
    lists = await walk.descend(fronts)
    threads = await walk.sample(lists[-1]) if lists else []
    tour = Tour(walk.profile, fronts or [start], lists, threads)
    return _placed(tour) if fronts else tour


def _placed(tour: Tour) -> Tour:
    """Fills the profile in, and reads the pages again by it."""
    profile = tour.profile
    if not profile.home:
        urls = [front.page.url for front in tour.fronts]
        known = [*urls, *(row.url for row, _ in tour.threads)]
        known += [row.url for front in tour.fronts for row in front.page.boards]
        starts = profile.starts or (tuple(urls) if len(urls) > 1 else ())
        root = root_of(known) if profile.root == "/" else profile.root
        profile = replace(profile, home=urls[0], starts=starts, root=root)
    profile = with_dates(profile, [reading.document for reading in tour.readings])

    def again(reading: Reading) -> Reading:
        return read_page(reading.document, profile)

    threads = [(row, again(reading)) for row, reading in tour.threads]
    return Tour(profile, [*map(again, tour.fronts)], [*map(again, tour.lists)], threads)


class _Walk:
    def __init__(self, profile: Profile, fetch: Fetch) -> None:
        self.profile, self._fetch = profile, fetch
        self._identity = Identity(profile)

    async def _read(self, url: str) -> Reading | None:
        try:
            document = await self._fetch(Route(url))
        except PageError:
            return None
        return read_page(document, self.profile) if host_of(document.url) == host_of(url) else None

    def _is_content(self, url: str) -> bool:
        return bool(self._identity.board_key(url) or self._identity.thread_key(url))

    async def given_fronts(self) -> list[Reading]:
        urls = self.profile.starts or (self.profile.home or "",)
        return [reading for url in urls[:_MAX_FRONTS] if (reading := await self._read(url))]

    async def find_fronts(self, start: Reading) -> list[Reading]:
        flat: list[Reading] = []
        tried: set[str] = set()
        for url in self._ways_up(start):
            if url in tried or self._is_content(url):
                continue
            tried.add(url)
            reading = start if url == start.page.url else await self._read(url)
            if reading and not reading.page.posts and not self._is_content(reading.page.url):
                if any(board.listing for board in reading.page.boards):
                    return [*_above(reading, flat), reading]
                flat += [reading] if reading.page.threads else []
            if len(tried) > _MAX_FRONTS:
                break
        return flat[:1] or ([start] if start.page.threads else [])

    def _ways_up(self, start: Reading) -> Iterator[str]:
        """The learner's search is slower, so it comes last and is most often not reached."""
        document = start.document
        yield start.page.url
        root = [] if document.tree.root is None else [document.tree.root]
        for crumb in fields.every(root, self.profile.breadcrumb)[::-1]:
            if url := self._identity.link(document, crumb.attrs.get("href")):
                yield without_fragment(url)
        view = View(document, SessionIds(self.profile.session_parameters))
        yield from navigation.forum_links(view)[0][:2]
        if start.page.type != "other":
            yield from navigation.upward_links(view, self._is_content)

    async def descend(self, fronts: list[Reading]) -> list[Reading]:
        """Through the busiest boards, until one lists enough threads to choose from."""
        waiting = [row for front in fronts for row in _busiest(front.page.boards)]
        seen = {row.key for row in waiting}
        lists: list[Reading] = []
        for _ in range(_MAX_LISTS):
            if not waiting or (lists and len(lists[-1].page.threads) >= _THREADS):
                break
            if reading := await self._read(waiting.pop(0).url):
                lists.append(reading)
                below = [row for row in _busiest(reading.page.boards) if row.key not in seen]
                seen.update(row.key for row in below)
                waiting[:0] = below
        if not any(reading.page.threads for reading in lists):
            lists += [front for front in fronts if front.page.threads]
        return sorted(lists, key=lambda reading: len(reading.page.threads))

    async def sample(self, listing: Reading) -> list[tuple[ThreadRow, Reading]]:
        """The longest thread tries the pager, and shorter ones the count."""
        rows = sorted(listing.page.threads, key=lambda row: -(row.listing.posts or 0))
        chosen = [rows[len(rows) * step // (_THREADS + 1)] for step in range(_THREADS) if rows]
        distinct = {row.key: row for row in [*chosen, *rows]}.values()
        found: list[tuple[ThreadRow, Reading]] = []
        for row in list(distinct)[: 2 * _THREADS]:
            if len(found) < _THREADS and (reading := await self._read(row.url)):
                found.append((row, reading))
        return found


def _above(index: Reading, flat: list[Reading]) -> list[Reading]:
    """The site's opening list of all threads, which shows in one page what is new anywhere."""
    whole = [one for one in flat if one.page.next and index.page.url.startswith(one.page.url)]
    return whole[:1]


def _busiest(boards: list[BoardRow]) -> list[BoardRow]:
    def size(row: BoardRow) -> int:
        listing = row.listing
        return max((listing.posts or 0, listing.threads or 0, *listing.counters)) if listing else -1

    return sorted(boards, key=size, reverse=True)
