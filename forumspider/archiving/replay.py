"""A site as its archive has it: the last good copy of every page, and no network."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from msgspec import DecodeError, json

from forumspider.archiving.notes import PAGE_FIELD, SITE_FIELD, PageNote, SiteNote
from forumspider.archiving.reading import WarcReader, address_of, text_of
from forumspider.failures import Dropped, PageError
from forumspider.filtering.noise import plain_noise
from forumspider.pages.document import Document
from forumspider.routes import Route

NOT_ARCHIVED = "not in the archive"


class Copy(NamedTuple):
    path: Path
    offset: int
    at: datetime | None

    @property
    def order(self) -> tuple[float, str, int]:
        """A file's name begins with the time at which it was begun."""
        return self.at.timestamp() if self.at else 0, self.path.name, self.offset


class Replay:
    def __init__(self, paths: Iterable[Path]) -> None:
        self.site: SiteNote | None = None
        self.spoilt: list[Path] = []
        self.times: set[datetime | None] = set()
        """The forum's time on every copy."""
        self._copies: defaultdict[Route, list[Copy]] = defaultdict(list)
        self._missing: set[Route] = set()
        self._standing_for: Callable[[Route], Route] = lambda route: route
        for path in sorted(paths, key=lambda path: path.name):
            self._index(path)

    def __contains__(self, route: Route) -> bool:
        return self.latest(route) is not None

    def latest(self, route: Route) -> Copy | None:
        copies = self._copies.get(self._standing_for(Route(route.url, route.steps)), ())
        return max(copies, key=lambda copy: copy.order, default=None)

    def unite(
        self, thread_key: Callable[[str], str | None], addresses: Mapping[str, Collection[str]]
    ) -> None:
        """A thread's address changes with its title or its place in a list, and those of its later
        pages follow. From now on, the copies under any of its `addresses` count as one page's.
        """

        def standing_for(route: Route) -> Route:
            known = addresses.get(thread_key(route.url) or "", ())
            first = max(filter(route.url.startswith, known), key=len, default=None)
            if first is None:
                return route
            return Route(min(known) + route.url.removeprefix(first), route.steps)

        apart, self._copies = self._copies, defaultdict(list)
        for route, copies in apart.items():
            self._copies[standing_for(route)] += copies
        self._standing_for = standing_for

    async def fetch(self, route: Route) -> Document:
        if copy := self.latest(route):
            return load(copy)
        if Route(route.url, route.steps) in self._missing:
            raise PageError(route.url, "the forum had no such page", 404)
        if kind := plain_noise(route.url):
            raise Dropped(route.url, kind)
        raise PageError(route.url, NOT_ARCHIVED)

    def history(self) -> Iterator[tuple[Route, list[Copy]]]:
        """Every route with its copies."""
        return iter(self._copies.items())

    def _index(self, path: Path) -> None:
        reader = WarcReader(path)
        try:
            for offset, record, content in reader.records():
                if field := record.rec_headers.get_header(PAGE_FIELD):
                    note = json.decode(field, type=PageNote)
                    self._add(note, address_of(record), Copy(path, offset, note.at))
                elif record.rec_headers.get_header(SITE_FIELD):
                    self.site = json.decode(content, type=SiteNote)
        except DecodeError:
            reader.spoilt = True
        if reader.spoilt:
            self.spoilt.append(path)

    def _add(self, note: PageNote, found_at: str, copy: Copy) -> None:
        if note.missing:
            self._missing.add(note.route)
            return
        self.times.add(copy.at)
        self._copies[note.route].append(copy)
        if found_at != note.route.url and not note.route.steps:
            self._copies[Route(found_at)].append(copy)


def load(copy: Copy) -> Document:
    for _, record, content in WarcReader(copy.path).records(copy.offset):
        return Document(address_of(record), text_of(record, content), copy.at)
    raise PageError(str(copy.path), "it can no longer be read")
