"""From a forum's addresses to the export's own pages."""

import re
import sqlite3
from collections.abc import Callable

import msgspec

from forumspider.engines.api import restore_api
from forumspider.pages.identity import Identity
from forumspider.pages.profile import Profile
from forumspider.store.records import PostRecord, SiteRecord, ThreadRecord
from forumspider.urls import SessionIds, host_of

_NUMBER = re.compile(r"\d+$")
_SESSIONS = SessionIds()
_ROWS_A_WRITE = 2000

KeyOf = Callable[[str], str | None]


class Addresses:
    """Kept in a temporary database, since every post has one."""

    def __init__(self, sites: list[SiteRecord]) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE places (key TEXT PRIMARY KEY, href) WITHOUT ROWID")
        self._unwritten: list[tuple[str, str]] = []
        self._sites: dict[str, list[SiteRecord]] = {}
        for site in sites:
            for host in {host_of(f"//{key}") for key in site.keys}:
                self._sites.setdefault(host, []).append(site)
        self._thread_keys: dict[str, KeyOf] = {}

    def add(self, url: str, href: str) -> None:
        self._put(href, _bare(url))

    def add_thread(self, site_id: str, thread: ThreadRecord, href: str) -> None:
        self._put(href, _bare(thread.url), *(f"{site_id} {key}" for key in thread.keys[:1]))

    def add_post(self, site_id: str, thread: ThreadRecord, post: PostRecord, href: str) -> None:
        """The first post to claim an address keeps it: for a page, that is its first."""
        url = _bare(post.url)
        self._put(href, url, url.partition("#")[0])
        if post.native_id and thread.keys:
            self._put(href, f"{site_id} {thread.keys[0]} {post.native_id}")

    def find(self, url: str) -> str | None:
        """Any spelling of a thread's address will do, since the site's reader knows them."""
        bare = _bare(url)
        page, _, fragment = bare.partition("#")
        threads = [
            f"{site.id} {key}"
            for site in self._sites.get(host_of(url), ())
            if page.startswith(_folder(site))
            if (key := self._key_of(site)(url))
        ]
        number = _NUMBER.search(fragment)
        posts = [f"{thread} {number[0]}" for thread in threads if number]
        return next(filter(None, map(self._get, (bare, *posts, page, *threads))), None)

    def in_thread(self, site_id: str, thread: ThreadRecord, native_id: str) -> str | None:
        return self._get(f"{site_id} {thread.keys[0]} {native_id}") if thread.keys else None

    def close(self) -> None:
        self._database.close()

    def _put(self, href: str, *keys: str) -> None:
        self._unwritten += [(key, href) for key in keys if key]
        if len(self._unwritten) >= _ROWS_A_WRITE:
            self._write()

    def _write(self) -> None:
        self._database.executemany("INSERT OR IGNORE INTO places VALUES (?, ?)", self._unwritten)
        self._unwritten.clear()

    def _get(self, key: str) -> str | None:
        if self._unwritten:
            self._write()
        row = self._database.execute("SELECT href FROM places WHERE key = ?", (key,)).fetchone()
        return str(row[0]) if row else None

    def _key_of(self, site: SiteRecord) -> KeyOf:
        if site.id not in self._thread_keys:
            self._thread_keys[site.id] = _thread_keys(site.reader)
        return self._thread_keys[site.id]


def _thread_keys(saved: str | None) -> KeyOf:
    if not saved:
        return lambda url: None
    return (restore_api(saved) or Identity(msgspec.json.decode(saved, type=Profile))).thread_key


def _folder(site: SiteRecord) -> str:
    return _bare(site.home or site.address).partition("?")[0].rpartition("/")[0]


def _bare(url: str) -> str:
    return _SESSIONS.strip(url).partition("://")[2].removeprefix("www.")
