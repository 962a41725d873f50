"""Queries in SQLite."""

from collections.abc import Iterator, Sequence

from msgspec import json

from forumspider.store.queries import Matches, Progress, Selection, Tally, Term
from forumspider.store.records import PostRecord, ThreadRecord
from forumspider.store.sqlite.database import ANY_OF, Database, listed
from forumspider.store.sqlite.selection import condition

_FEW_CHANGES = 50_000

_TALLIES = """
    SELECT board_id, state, reason, count(*),
        sum((SELECT count(*) FROM posts WHERE site_id = ?1 AND thread_id = threads.id)),
        sum((SELECT count(*) FROM posts INDEXED BY posts_deleted
            WHERE site_id = ?1 AND thread_id = threads.id AND deleted)),
        sum(seen), sum(unseen)
    FROM threads WHERE site_id = ?1 AND state != 'alias' GROUP BY board_id, state, reason"""


class SqliteQueries:
    def __init__(self, database: Database) -> None:
        self._database = database

    def posts(self, selection: Selection) -> Iterator[tuple[str, PostRecord]]:
        where, values = condition(selection)
        # A few changes are quickest found by number and then sorted; many, read in order.
        few = selection.changes and selection.changes[1] - selection.changes[0] < _FEW_CHANGES
        sql = f"""SELECT site_id, CAST(data AS BLOB)
            FROM posts {"NOT INDEXED" if few else "INDEXED BY posts_in_thread"}
            WHERE {where} ORDER BY site_id, thread_id, position"""
        decode = json.Decoder(PostRecord).decode
        with self._database.snapshot() as connection:
            for site_id, data in connection.execute(sql, values):
                yield site_id, decode(data)

    def threads_by_id(self, site_id: str, ids: Sequence[str]) -> dict[str, ThreadRecord]:
        source = f"threads WHERE site_id = ? AND id {ANY_OF}"
        threads = self._database.records(ThreadRecord, source, site_id, listed(ids))
        return {thread.id: thread for thread in threads}

    def tallies(self, site_id: str) -> list[Tally]:
        return [
            Tally(board_id, state, reason, threads, posts - deleted, deleted, *stated)
            for board_id, state, reason, threads, posts, deleted, *stated in self._database.rows(
                _TALLIES, (site_id,)
            )
        ]

    def owed_threads(self) -> dict[str, int]:
        sql = """SELECT site_id, count(*) FROM threads INDEXED BY threads_tallied
            WHERE state IN ('queued', 'out_of_date', 'failed') GROUP BY site_id"""
        return dict(self._database.rows(sql))

    def identity(self) -> str:
        return str(self._database.rows("SELECT id FROM meta")[0][0])

    def secret(self, proposed: str) -> str:
        if not self._database.rows("SELECT 1 FROM meta WHERE secret NOTNULL"):
            self._database.rows("UPDATE meta SET secret = ? WHERE secret ISNULL", (proposed,))
        return str(self._database.rows("SELECT secret FROM meta")[0][0])

    def last_change(self) -> int:
        return int(self._database.rows("SELECT last_change FROM meta")[0][0])

    def search(
        self, terms: Sequence[Term], selection: Selection, limit: int, progress: Progress
    ) -> Matches:
        from forumspider.store.sqlite.search import rank, update_index

        update_index(self._database, progress)
        return rank(self._database, terms, selection, limit)
