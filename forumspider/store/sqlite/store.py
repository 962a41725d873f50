"""Crawl state in SQLite."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from forumspider.store import errors
from forumspider.store.forgotten import Forgotten, ForgottenCache
from forumspider.store.leases import Lease, LeaseLost
from forumspider.store.records import (
    Batch,
    BoardRecord,
    PostRecord,
    RunRecord,
    SiteRecord,
    ThreadRecord,
)
from forumspider.store.rows import by_key
from forumspider.store.sqlite.database import ANY_OF, Database, listed
from forumspider.store.sqlite.erasure import SqliteErasure
from forumspider.store.sqlite.leases import SqliteLeases
from forumspider.store.sqlite.notes import SqliteNotes
from forumspider.store.sqlite.queries import SqliteQueries
from forumspider.store.sqlite.writing import write_batches


class SqliteStore:
    remote = False

    def __init__(self, path: Path, *, create: bool = True) -> None:
        self.location = str(path)
        self._database = Database(path, create=create)
        self._select = self._database.records
        self._forgotten = ForgottenCache(self._marks)
        self.leases = SqliteLeases(self._database)
        self.notes = SqliteNotes(self._database)
        self.queries = SqliteQueries(self._database)
        self.erasure = SqliteErasure(self._database)

    def close(self) -> None:
        self._database.close()

    def write(self, batches: Sequence[Batch], leases: Mapping[str, Lease] | None = None) -> None:
        held = leases or {}
        with self._database.transaction() as connection:
            sites = {batch.site_id for batch in batches}
            lost = {site for site in sites if site in held and self.leases.superseded(held[site])}
            screens = {site: self.forgotten(site) for site in sites - lost}
            write_batches(
                connection, [screens[b.site_id].batch(b) for b in batches if b.site_id in screens]
            )
        if lost:
            raise LeaseLost(lost)

    def site(self, key: str) -> SiteRecord | None:
        found = self._select(
            SiteRecord, "sites WHERE id IN (SELECT site_id FROM site_keys WHERE key = ?)", key
        )
        if not found and self.forgotten(key).whole_site:
            raise errors.forgotten_site(key)
        return by_key(found, [key]).get(key)

    def sites(self) -> Iterator[SiteRecord]:
        after = ""
        while page := self._select(SiteRecord, "sites WHERE id > ? ORDER BY id LIMIT 200", after):
            yield from page
            after = page[-1].id

    def sites_with_titles(self, titles: Sequence[str], at_least: int) -> list[str]:
        sql = f"""SELECT site_id FROM threads INDEXED BY threads_titled
            WHERE json_extract(data, '$.title') {ANY_OF} GROUP BY site_id HAVING count(*) >= ?"""
        return [site_id for (site_id,) in self._database.rows(sql, (listed(titles), at_least))]

    def boards(self, site_id: str) -> list[BoardRecord]:
        return self._select(BoardRecord, "boards WHERE site_id = ? ORDER BY id", site_id)

    def threads_by_key(self, site_id: str, keys: Sequence[str]) -> dict[str, ThreadRecord]:
        source = f"""threads WHERE site_id = ?1 AND id IN (
            SELECT thread_id FROM thread_keys WHERE site_id = ?1 AND key {ANY_OF})"""
        return by_key(self._select(ThreadRecord, source, site_id, listed(keys)), keys)

    def threads(
        self, site_id: str, *, owed: bool = False, after: str = "", limit: int = 500
    ) -> list[ThreadRecord]:
        table = "threads INDEXED BY threads_owed WHERE owed AND" if owed else "threads WHERE"
        source = f"{table} site_id = ? AND id > ? ORDER BY id LIMIT ?"
        return self._select(ThreadRecord, source, site_id, after, limit)

    def posts(
        self, site_id: str, thread_id: str, *, first: int = 1, limit: int | None = None
    ) -> list[PostRecord]:
        source = """posts WHERE site_id = ? AND thread_id = ? AND position >= ?
            ORDER BY position, id LIMIT ?"""
        count = -1 if limit is None else limit
        return self._select(PostRecord, source, site_id, thread_id, first, count)

    def posts_by_id(self, site_id: str, ids: Sequence[str]) -> dict[str, PostRecord]:
        source = f"posts WHERE site_id = ? AND id {ANY_OF}"
        return {post.id: post for post in self._select(PostRecord, source, site_id, listed(ids))}

    def runs(self, site_id: str, limit: int = 10) -> list[RunRecord]:
        source = "runs WHERE site_id = ? ORDER BY started_at DESC, id DESC LIMIT ?"
        return self._select(RunRecord, source, site_id, limit)

    def schedule(self, site_id: str) -> str | None:
        rows = self._database.rows("SELECT schedule FROM schedules WHERE site_id = ?", (site_id,))
        return rows[0][0] if rows else None

    def forgotten(self, site_id: str) -> Forgotten:
        [(generation,)] = self._database.rows("SELECT forgettings FROM meta")
        return self._forgotten.get(site_id, generation)

    def _marks(self, scope: str) -> list[str]:
        rows = self._database.rows("SELECT mark FROM forgotten WHERE scope = ?", (scope,))
        return [mark for (mark,) in rows]
