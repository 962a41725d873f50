"""Erasure in SQLite."""

from collections.abc import Collection, Iterator, Sequence

from forumspider.store import errors
from forumspider.store.sqlite.database import ANY_OF, Database, listed

_TABLES_OF_A_SITE = ("posts", "threads", "thread_keys", "boards", "runs", "schedules", "site_keys")


class SqliteErasure:
    def __init__(self, database: Database) -> None:
        self._database = database

    def marks(self) -> Iterator[tuple[str, str]]:
        return iter(self._database.rows("SELECT scope, mark FROM forgotten"))

    def mark(self, scope: str, marks: Collection[str]) -> None:
        self._change_marks("INSERT OR IGNORE INTO forgotten VALUES (?, ?)", scope, marks)

    def unmark(self, scope: str, marks: Collection[str]) -> None:
        self._change_marks("DELETE FROM forgotten WHERE scope = ? AND mark = ?", scope, marks)

    def delete_posts(self, site_id: str, ids: Sequence[str]) -> None:
        sql = f"DELETE FROM posts WHERE site_id = ? AND id {ANY_OF}"
        self._database.rows(sql, (site_id, listed(ids)))

    def delete_threads(self, site_id: str, ids: Sequence[str]) -> None:
        with self._database.transaction() as connection:
            for table, column in (("threads", "id"), ("thread_keys", "thread_id")):
                sql = f"DELETE FROM {table} WHERE site_id = ? AND {column} {ANY_OF}"
                connection.execute(sql, (site_id, listed(ids)))

    def delete_site(self, site_id: str) -> None:
        with self._database.transaction() as connection:
            for table in _TABLES_OF_A_SITE:
                connection.execute(f"DELETE FROM {table} WHERE site_id = ?", (site_id,))
            connection.execute("DELETE FROM sites WHERE id = ?", (site_id,))

    def purge(self) -> None:
        with self._database.transaction() as connection:
            if connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'search'").fetchall():
                connection.execute("INSERT INTO search (search) VALUES ('delete-all')")
            connection.execute("UPDATE meta SET last_indexed = 0, forgettings = forgettings + 1")
        # Deleted bytes linger in free pages and in the log until both are rewritten.
        self._database.rows("VACUUM")
        [(busy, _, _)] = self._database.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        if busy:
            raise errors.store_failure(
                str(self._database.path),
                "keeps old copies of what was removed while another program reads it: "
                "close that, and forget it again",
            )

    def _change_marks(self, sql: str, scope: str, marks: Collection[str]) -> None:
        with self._database.transaction() as connection:
            connection.executemany(sql, [(scope, mark) for mark in marks])
            connection.execute("UPDATE meta SET forgettings = forgettings + 1")
