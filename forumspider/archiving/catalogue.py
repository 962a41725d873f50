"""The files that a site's archive has and still wants, by address."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from forumspider.archiving.layout import SiteFolder, unwritable

TRIES = 3
"""A file that fails on so many crawls is given up, until one with `full`."""

_OWED = f"path ISNULL AND tries < {TRIES}"
_SCHEMA = f"""
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS files (
        url TEXT PRIMARY KEY, kind INTEGER NOT NULL, path TEXT, failure TEXT,
        tries INTEGER NOT NULL DEFAULT 0);
    CREATE INDEX IF NOT EXISTS owed ON files (kind) WHERE {_OWED};
    CREATE TABLE IF NOT EXISTS progress (name TEXT PRIMARY KEY, value TEXT NOT NULL);
"""


class Kind(IntEnum):
    """In the order in which they are fetched."""

    POSTED = 1
    STYLE = 2
    IMPORTED_STYLE = 3
    DECORATION = 4


class Wanted(NamedTuple):
    url: str
    kind: Kind


class Catalogue:
    """Each call opens the database anew: a visit makes few, and so holds nothing open."""

    def __init__(self, folder: SiteFolder) -> None:
        self._folder = folder

    def want(self, files: Iterable[Wanted], cursor: str | None = None) -> None:
        """`cursor` is how far the store's changes have been searched for files."""
        with self._open() as database:
            database.executemany(
                "INSERT INTO files (url, kind) VALUES (?, ?) ON CONFLICT DO UPDATE"
                " SET kind = excluded.kind WHERE excluded.kind < kind",
                files,
            )
            if cursor is not None:
                database.execute("REPLACE INTO progress VALUES ('cursor', ?)", (cursor,))

    def cursor(self) -> str | None:
        with self._open() as database:
            row = database.execute("SELECT value FROM progress WHERE name = 'cursor'").fetchone()
        return str(row[0]) if row else None

    def owed(self, kind: Kind, after: int, limit: int) -> list[tuple[int, Wanted]]:
        """With the numbers to go on after."""
        with self._open() as database:
            rows = database.execute(
                f"SELECT rowid, url FROM files WHERE {_OWED} AND kind = ?"
                " AND rowid > ? ORDER BY rowid LIMIT ?",
                (kind, after, limit),
            )
            return [(number, Wanted(url, kind)) for number, url in rows]

    def saved(self, url: str, path: str) -> None:
        with self._open() as database:
            database.execute("UPDATE files SET path = ?, failure = NULL WHERE url = ?", (path, url))

    def failed(self, url: str, reason: str, *, for_good: bool) -> None:
        with self._open() as database:
            database.execute(
                "UPDATE files SET failure = ?, tries = tries + ? WHERE url = ?",
                (reason, TRIES if for_good else 1, url),
            )

    def retry_all(self) -> None:
        """Those that were given up, and those that have gone from the folder."""
        with self._open() as database:
            paths = database.execute("SELECT path, url FROM files WHERE path NOTNULL")
            gone = [(url,) for path, url in paths if not (self._folder.path / path).exists()]
            database.executemany("UPDATE files SET path = NULL WHERE url = ?", gone)
            database.execute("UPDATE files SET tries = 0 WHERE path ISNULL")

    def drop_unfetched(self) -> None:
        """But for styles, which belong to nobody."""
        with self._open() as database:
            kinds = (Kind.POSTED, Kind.DECORATION)
            database.execute("DELETE FROM files WHERE path ISNULL AND kind IN (?, ?)", kinds)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            self._folder.path.mkdir(parents=True, exist_ok=True)
            database = sqlite3.connect(self._folder.catalogue, timeout=30)
            try:
                database.executescript(_SCHEMA)
                with database:
                    yield database
            finally:
                database.close()
        except (OSError, sqlite3.Error) as error:
            raise unwritable(self._folder.catalogue, error) from error


class SavedFiles:
    """Looks files up in a site's archives, and changes nothing there."""

    def __init__(self, folders: Iterable[SiteFolder]) -> None:
        self._databases = {
            folder.path.resolve(): sqlite3.connect(
                f"{folder.catalogue.resolve().as_uri()}?mode=ro", uri=True, timeout=30
            )
            for folder in folders
            if folder.catalogue.is_file()
        }

    def __bool__(self) -> bool:
        return bool(self._databases)

    def paths(self, url: str) -> Iterator[Path]:
        for folder, database in self._databases.items():
            try:
                row = database.execute("SELECT path FROM files WHERE url = ?", (url,)).fetchone()
            except sqlite3.DatabaseError:
                continue  # A crawl has only just made it, or it is spoilt.
            if row and row[0]:
                # An archive may have come from someone else.
                path = (folder / row[0]).resolve()
                if path.is_relative_to(folder) and path.is_file():
                    yield path

    def close(self) -> None:
        for database in self._databases.values():
            database.close()
