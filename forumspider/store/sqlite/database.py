"""One connection: opening, migrating, transactions, and errors put into words."""

import errno
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar

from msgspec import json

from forumspider.failures import CrawlError
from forumspider.store import errors
from forumspider.store.sqlite.schema import APPLICATION_ID, FORMAT, MIGRATIONS

BUSY_SECONDS = 120

ANY_OF = "IN (SELECT value FROM json_each(?))"
"""Takes a `listed` value, since SQLite limits the number of variables."""

T = TypeVar("T")


def listed(values: Sequence[object]) -> str:
    return json.encode(list(values)).decode()


class Database:
    def __init__(self, path: Path, *, create: bool) -> None:
        self.path = path
        self._lock = RLock()
        with self._explained():
            if not create and not path.exists():
                raise errors.missing(str(path))
            path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(
                path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare()
            except BaseException:
                self._connection.close()
                raise

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        with self._lock, self._explained():
            return self._connection.execute(sql, values).fetchall()

    def records(self, record: type[T], source: str, *values: object) -> list[T]:
        rows = self.rows(f"SELECT CAST(data AS BLOB) FROM {source}", values)
        return [json.decode(data, type=record) for (data,) in rows]

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained(), self._connection as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """A long read's own connection: it sees one moment, and holds up no writer."""
        with self._explained():
            connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, check_same_thread=False)
            try:
                connection.execute("BEGIN")
                yield connection
            finally:
                connection.close()

    def close(self) -> None:
        with self._lock, self._explained():
            self._connection.close()

    def _prepare(self) -> None:
        # In WAL mode this survives any crash of the process; a power cut may lose the last
        # transactions, but whole ones, which the next crawl fetches again.
        self._connection.execute("PRAGMA synchronous = NORMAL")
        self._connection.execute("PRAGMA cache_size = -32000")
        # Each checkpoint waits for the disk twice, and copies every index page that has changed.
        self._connection.execute("PRAGMA wal_autocheckpoint = 4000")
        if self._format() == FORMAT:
            return
        self._connection.execute("PRAGMA page_size = 8192")  # A post takes 1 to 3 kB.
        self._switch_to_wal()
        with self.transaction() as connection:
            for migration in MIGRATIONS[self._format() :]:
                for statement in migration:
                    connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {FORMAT}")

    def _format(self) -> int:
        [(application, version, tables)] = self.rows(
            """SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
            FROM pragma_application_id, pragma_user_version"""
        )
        if tables and application != APPLICATION_ID:
            raise errors.foreign(str(self.path))
        if version > FORMAT:
            raise errors.too_new(str(self.path), version, FORMAT)
        return int(version)

    def _switch_to_wal(self) -> None:
        """SQLite does not wait its turn for this, and two crawls may create one store at once."""
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise _explain(str(self.path), error) from error


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _explain(location: str, error: Exception) -> CrawlError:
    code = _code(error)
    if code == sqlite3.SQLITE_FULL or getattr(error, "errno", None) == errno.ENOSPC:
        return errors.disk_full(location)
    if code == sqlite3.SQLITE_NOTADB:
        return errors.foreign(location)
    problem = {
        sqlite3.SQLITE_BUSY: "is locked by another program: close that, and try again",
        sqlite3.SQLITE_CORRUPT: "is damaged: restore a backup, or try sqlite3's .recover",
        sqlite3.SQLITE_IOERR: "cannot be written or read: check the disk's free space and quota",
    }.get(code, f"cannot be used ({error}): check the path and its permissions")
    return errors.store_failure(location, problem)
