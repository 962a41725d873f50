"""Crawl state in MongoDB."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from forumspider.store import errors
from forumspider.store.forgotten import Forgotten, ForgottenCache
from forumspider.store.leases import Lease, LeaseLost
from forumspider.store.mongodb.connection import Connection
from forumspider.store.mongodb.documents import Documents, chunks, document_id
from forumspider.store.mongodb.erasure import MongoErasure
from forumspider.store.mongodb.leases import MongoLeases
from forumspider.store.mongodb.notes import MongoNotes
from forumspider.store.mongodb.queries import MongoQueries
from forumspider.store.mongodb.writing import Schedule, Write
from forumspider.store.records import (
    Batch,
    BoardRecord,
    PostRecord,
    RunRecord,
    SiteRecord,
    ThreadRecord,
)
from forumspider.store.rows import by_key
from forumspider.store.sweep import sweep

_BY_ID = [("id", 1)]


class MongoStore:
    remote = True

    def __init__(self, address: str, *, create: bool = True) -> None:
        self._connection = Connection(address, create=create)
        self._find = Documents(self._connection).find
        self._forgotten = ForgottenCache(self._marks)
        self.location = self._connection.location
        self.leases = MongoLeases(self._connection)
        self.notes = MongoNotes(self._connection)
        self.queries = MongoQueries(self._connection)
        self.erasure = MongoErasure(self._connection)

    def close(self) -> None:
        self._connection.close()

    def write(self, batches: Sequence[Batch], leases: Mapping[str, Lease] | None = None) -> None:
        sites = {batch.site_id for batch in batches}
        screens = self._screens(sites)
        with self._connection.explained():
            write = Write(self._connection, {s: v for s, v in (leases or {}).items() if s in sites})
            write.run([screens[batch.site_id].batch(batch) for batch in batches])
        for site_id, screen in self._screens(sites).items():
            # A `forget` that began during this write may have swept before it landed.
            if screen.marks - screens[site_id].marks:
                sweep(self, site_id)
        if write.lost:
            raise LeaseLost(write.lost)

    def site(self, key: str) -> SiteRecord | None:
        found = self._find(SiteRecord, "sites", {"keys": key})
        if not found and self.forgotten(key).whole_site:
            raise errors.forgotten_site(key)
        return by_key(found, [key]).get(key)

    def sites(self) -> Iterator[SiteRecord]:
        after = ""
        while page := self._find(
            SiteRecord, "sites", {"id": {"$gt": after}}, sort=_BY_ID, limit=200
        ):
            yield from page
            after = page[-1].id

    def sites_with_titles(self, titles: Sequence[str], at_least: int) -> list[str]:
        query, only = {"title": {"$in": list(titles)}}, {"site": 1, "_id": 0}
        found = self._connection.find("threads", query, projection=only)
        counts = Counter(thread["site"] for thread in found)
        return sorted(site_id for site_id, count in counts.items() if count >= at_least)

    def boards(self, site_id: str) -> list[BoardRecord]:
        return self._find(BoardRecord, "boards", {"site": site_id}, sort=_BY_ID)

    def threads_by_key(self, site_id: str, keys: Sequence[str]) -> dict[str, ThreadRecord]:
        queries = ({"site": site_id, "keys": {"$in": part}} for part in chunks(keys))
        return by_key((t for q in queries for t in self._find(ThreadRecord, "threads", q)), keys)

    def threads(
        self, site_id: str, *, owed: bool = False, after: str = "", limit: int = 500
    ) -> list[ThreadRecord]:
        query = {"site": site_id, "id": {"$gt": after}, **({"owed": True} if owed else {})}
        return self._find(ThreadRecord, "threads", query, sort=_BY_ID, limit=limit)[:limit]

    def posts(
        self, site_id: str, thread_id: str, *, first: int = 1, limit: int | None = None
    ) -> list[PostRecord]:
        query = {"site": site_id, "thread_id": thread_id, "position": {"$gte": first}}
        found = self._find(PostRecord, "posts", query, sort=[("position", 1)], limit=limit or 0)
        return sorted(found, key=lambda post: (post.position, post.id))[:limit]

    def posts_by_id(self, site_id: str, ids: Sequence[str]) -> dict[str, PostRecord]:
        return {
            post.id: post
            for part in chunks(document_id(site_id, post_id) for post_id in ids)
            for post in self._find(PostRecord, "posts", {"_id": {"$in": part}})
        }

    def runs(self, site_id: str, limit: int = 10) -> list[RunRecord]:
        newest = [("started_at", -1), ("id", -1)]
        return self._find(RunRecord, "runs", {"site": site_id}, sort=newest, limit=limit)[:limit]

    def schedule(self, site_id: str) -> str | None:
        found = self._find(Schedule, "schedules", {"_id": site_id})
        return found[0].schedule if found else None

    def forgotten(self, site_id: str) -> Forgotten:
        return self._screens({site_id})[site_id]

    def _screens(self, sites: set[str]) -> dict[str, Forgotten]:
        generation = self._connection.meta()["forgettings"]
        return {site_id: self._forgotten.get(site_id, generation) for site_id in sites}

    def _marks(self, scope: str) -> list[str]:
        return [found["mark"] for found in self._connection.find("forgotten", {"scope": scope})]
