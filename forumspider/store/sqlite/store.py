"""Crawl state in SQLite."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec import json

from forumspider.store.records import (
    Batch,
    BoardRecord,
    PostRecord,
    RunRecord,
    SiteRecord,
    ThreadRecord,
)
from forumspider.store.rows import by_key
from forumspider.store.sqlite.database import Database
from forumspider.store.sqlite.writing import write_batches

T = TypeVar("T")

# A list is bound as one JSON value, since SQLite limits the number of variables.
_ANY_OF = "IN (SELECT value FROM json_each(?))"


class SqliteStore:
    remote = False

    def __init__(self, path: Path, *, create: bool = True) -> None:
        self.location = str(path)
        self._database = Database(path, create=create)

    def close(self) -> None:
        self._database.close()

    def write(self, batches: Sequence[Batch]) -> None:
        with self._database.transaction() as connection:
            write_batches(connection, batches)

    def site(self, key: str) -> SiteRecord | None:
        found = self._select(
            SiteRecord, "sites WHERE id IN (SELECT site_id FROM site_keys WHERE key = ?)", key
        )
        return by_key(found, [key]).get(key)

    def sites(self) -> Iterator[SiteRecord]:
        after = ""
        while page := self._select(SiteRecord, "sites WHERE id > ? ORDER BY id LIMIT 200", after):
            yield from page
            after = page[-1].id

    def boards(self, site_id: str) -> list[BoardRecord]:
        return self._select(BoardRecord, "boards WHERE site_id = ? ORDER BY id", site_id)

    def threads_by_key(self, site_id: str, keys: Sequence[str]) -> dict[str, ThreadRecord]:
        source = f"""threads WHERE site_id = ?1 AND id IN (
            SELECT thread_id FROM thread_keys WHERE site_id = ?1 AND key {_ANY_OF})"""
        return by_key(self._select(ThreadRecord, source, site_id, _listed(keys)), keys)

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
        source = f"posts WHERE site_id = ? AND id {_ANY_OF}"
        return {post.id: post for post in self._select(PostRecord, source, site_id, _listed(ids))}

    def runs(self, site_id: str, limit: int = 10) -> list[RunRecord]:
        source = "runs WHERE site_id = ? ORDER BY started_at DESC, id DESC LIMIT ?"
        return self._select(RunRecord, source, site_id, limit)

    def _select(self, record: type[T], source: str, *values: object) -> list[T]:
        rows = self._database.rows(f"SELECT CAST(data AS BLOB) FROM {source}", values)
        return [json.decode(data, type=record) for (data,) in rows]


def _listed(values: Sequence[str]) -> str:
    return json.encode(list(values)).decode()
