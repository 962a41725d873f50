"""Notes in SQLite."""

from collections.abc import Collection, Mapping

from forumspider.store.sqlite.database import ANY_OF, Database, listed


class SqliteNotes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def read(self, kind: str) -> dict[str, str]:
        return dict(self._database.rows("SELECT name, text FROM notes WHERE kind = ?", (kind,)))

    def put(self, kind: str, notes: Mapping[str, str]) -> None:
        with self._database.transaction() as connection:
            rows = ((kind, name, text) for name, text in notes.items())
            connection.executemany("REPLACE INTO notes VALUES (?, ?, ?)", rows)

    def remove(self, kind: str, names: Collection[str]) -> None:
        sql = f"DELETE FROM notes WHERE kind = ? AND name {ANY_OF}"
        self._database.rows(sql, (kind, listed(list(names))))
