"""From an address to a site: which stored one it is, if any, and how to read it today."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from urllib.parse import urljoin, urlsplit

from forumspider.engines.api import has_closed_api
from forumspider.failures import PageError
from forumspider.opening import Opening, open_site
from forumspider.pages.reader import Reader
from forumspider.pages.records import ThreadRow
from forumspider.routes import Route
from forumspider.store.records import SiteRecord
from forumspider.visits.fetching import Fetcher
from forumspider.visits.ids import opening_keys, site_key
from forumspider.visits.options import Options, parse_arguments, remember
from forumspider.visits.ports import Ports

_SAMPLE = 3
_ENOUGH_ROWS = 10


@dataclass
class Arrival:
    site: SiteRecord
    """As stored; for a new site, an empty record."""
    opening: Opening
    options: Options
    arguments: dict[str, str]
    """What the site is to remember."""
    address: str
    relearned: bool = False
    """The reader is not the stored one."""


class Approach:
    def __init__(self, given: Mapping[str, str], ports: Ports, fetcher: Fetcher) -> None:
        self._given, self._ports, self._fetcher = given, ports, fetcher
        self._address = parse_arguments(given).site
        self.known: SiteRecord | None = None
        """The stored site, as soon as the address is known to be its."""

    async def arrive(self, check_start: bool) -> Arrival:
        site = await self._stored(self._address)
        if site is not None:
            return await self._return_to(site, check_start)
        options, arguments = self._options({})
        await self._choose_scheme()
        opening = await self._open(options)
        home = opening.reader.home
        site = await self._stored(home)
        if site is None and (site := await self._site_at_folder(opening.reader)):
            return await self._return_to(site, check_start)
        site = site or await self._moved_site(opening.reader)
        if site is None:
            key = site_key(home)
            site = SiteRecord(id=key, keys=[key], address=self._address)
            return Arrival(site, opening, options, arguments, self._address)
        if site_key(site.home) == site_key(home):
            return await self._return_to(site, check_start)
        options, arguments = self._options(site.arguments, site.rendering)
        return Arrival(site, await self._open(options), options, arguments, self._address, True)

    async def _return_to(self, site: SiteRecord, check_start: bool) -> Arrival:
        self.known = site
        options, arguments = self._options(site.arguments, site.rendering)
        if "://" not in self._address:
            self._address = f"{urlsplit(site.home or site.address).scheme}://{self._address}"
        if site.reader and site.arguments.get("profile") == arguments.get("profile"):
            opening = await self._open(options, site.reader)
            if not check_start or await self._still_opens(opening, site):
                return Arrival(site, opening, options, arguments, self._address)
        opening = await self._open(options)
        relearned = opening.reader.saved != site.reader
        return Arrival(site, opening, options, arguments, self._address, relearned)

    def _options(
        self, stored: Mapping[str, str], rendering: str | None = None
    ) -> tuple[Options, dict[str, str]]:
        arguments = remember(stored, self._given)
        options = parse_arguments({**self._given, **arguments})
        if options.rate:
            self._ports.set_rate(options.rate)
        if self._ports.access and self._ports.access.begin(options, rendering):
            self._fetcher.forget()
        return options, arguments

    async def _stored(self, address: str) -> SiteRecord | None:
        """Once this visit alone may change it."""
        await self._ports.claim(address)
        site = await self._recall_site(site_key(address))
        if site and await self._ports.claim(site.home or site.address):
            return await self._recall_site(site_key(address))
        return site

    async def _recall_site(self, key: str) -> SiteRecord | None:
        return await self._ports.memory.recall(lambda state: state.site(key))

    async def _choose_scheme(self) -> None:
        if "://" in self._address:
            return
        secure = f"https://{self._address}"
        try:
            await self._fetcher.peek(Route(secure))
            self._address = secure
        except PageError as error:
            if error.status is not None:
                raise
            self._address = f"http://{self._address}"

    async def _open(self, options: Options, saved: str | None = None) -> Opening:
        opener = partial(
            open_site,
            self._address,
            self._fetcher.peek,
            saved=saved,
            profile=options.profile,
            timezone=options.timezone,
        )
        if self._ports.access is None:
            return await opener()
        return await self._ports.access.open(opener, self._fetcher.forget, learns=saved is None)

    async def _still_opens(self, opening: Opening, site: SiteRecord) -> bool:
        if opening.entry is None:
            return await self._still_reads(opening.reader, site)
        return not await has_closed_api(opening.reader, opening.entry.route, self._fetcher.peek)

    async def _still_reads(self, reader: Reader, site: SiteRecord) -> bool:
        """False if the theme, the URL scheme or the domain has changed."""
        start = reader.starts[0]
        try:
            if await has_closed_api(reader, start, self._fetcher.peek):
                return False
            document = await self._fetcher.peek(start)
        except PageError:
            if urlsplit(start.url)[:2] == urlsplit(self._address)[:2]:
                raise
            return False
        if _host(document.url) != _host(start.url):
            return False
        page = reader.read_list(document)
        if page.threads or any(row.listing for row in page.boards):
            return reader.saved == site.reader or await self._reads_threads(reader, site)
        # A menu often outlasts the theme, so it is enough only where there never was more.
        boards = await self._ports.memory.recall(lambda state: state.boards(site.id))
        return bool(page.boards) and not any(one.listed and not one.parent_id for one in boards)

    async def _reads_threads(self, reader: Reader, site: SiteRecord) -> bool:
        """The start page taught the reader something. If threads differ too, it is a new theme."""
        threads = await self._ports.memory.recall(lambda state: state.threads(site.id, limit=20))
        for thread in [thread for thread in threads if thread.post_count][:_SAMPLE]:
            with suppress(PageError):
                if reader.read_thread(await self._fetcher.peek(thread.route)).posts:
                    return True
        return not any(thread.post_count for thread in threads)

    async def _site_at_folder(self, reader: Reader) -> SiteRecord | None:
        """A script such as `forum.php` may be what its folder shows too."""
        folder = urljoin(reader.home, "./")
        if site_key(folder) == site_key(reader.home):
            return None
        site = await self._recall_site(site_key(folder))
        if site is None or site.id in self._ports.others:
            return None
        shown = []
        for url in (reader.home, folder):
            with suppress(PageError):
                page = reader.read_list(await self._fetcher.peek(Route(url)))
                shown.append({row.url for row in page.boards} or {row.url for row in page.threads})
        is_same = len(shown) == 2 and bool(shown[0]) and shown[0] == shown[1]
        return await self._stored(folder) if is_same else None

    async def _moved_site(self, reader: Reader) -> SiteRecord | None:
        """A stored site that has these very threads, under another address."""
        recall = self._ports.memory.recall
        has_sites = await recall(lambda state: any(state.sites()))
        if not (rows := await self._some_rows(reader) if has_sites else []):
            return None
        titles, enough = [row.title for row in rows], min(_SAMPLE, len(rows))
        for site_id in await recall(lambda state: state.sites_with_titles(titles, enough)):
            site = None if site_id in self._ports.others else await self._recall_site(site_id)
            if site and await self._has_threads(site, reader, rows):
                return await self._stored(site.home or site.address)
        return None

    async def _some_rows(self, reader: Reader) -> list[ThreadRow]:
        """From the pages fetched already if possible; the crawl would fetch the others next."""
        # No further than needed: to read a thread's page as a list sets the reader learning.
        listed = (row for kept in self._fetcher.kept for row in reader.read_list(kept).threads)
        rows = list(islice(listed, _ENOUGH_ROWS))
        waiting = reader.starts[:1]
        for route in waiting:
            if len(rows) >= _SAMPLE:
                break
            try:
                page = reader.read_list(await self._fetcher.peek(route))
            except PageError:
                continue
            rows += page.threads
            if route is waiting[0]:
                waiting += [board.route for board in page.boards[:_SAMPLE]]
        return list({row.key: row for row in rows}.values())

    async def _has_threads(self, site: SiteRecord, reader: Reader, rows: list[ThreadRow]) -> bool:
        recall = self._ports.memory.recall
        found = await recall(lambda state: state.threads_by_key(site.id, [r.key for r in rows]))
        alike = [row for row in rows if row.key in found and found[row.key].title == row.title]
        if len(alike) < min(_SAMPLE, len(rows)) or len(alike) * 2 < len(found):
            return False
        for row in [row for row in alike if found[row.key].read][:_SAMPLE]:
            try:
                posts = reader.read_thread(await self._fetcher.peek(row.route), row).posts
            except PageError:
                continue
            if posts and set(opening_keys(posts[0])) & set(found[row.key].keys):
                return True
        return False


def _host(address: str) -> str:
    return site_key(address).partition("/")[0].partition("?")[0]
