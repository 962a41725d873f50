"""Leases in SQLite. All who share the file share one clock."""

from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec import json

from forumspider.store.leases import Holder, Lease
from forumspider.store.sqlite.database import Database


class SqliteLeases:
    def __init__(self, database: Database) -> None:
        self._database = database

    def now(self) -> datetime:
        return datetime.now(UTC)

    def claim(
        self, host: str, holder: Holder, seconds: float, *, replacing: Lease | None = None
    ) -> Lease | None:
        with self._database.transaction() as connection:
            now = self.now().timestamp()
            won = connection.execute(
                """INSERT INTO leases VALUES (?1, 1, ?2, ?3) ON CONFLICT (host) DO UPDATE
                SET token = token + 1, expires_at = ?2, holder = ?3
                WHERE holder IS NULL OR expires_at <= ?4 OR token = ?5""",
                (host, now + seconds, json.encode(holder), now, replacing and replacing.token),
            )
            return self.held(host)[0] if won.rowcount else None

    def renew(self, leases: Sequence[Lease], seconds: float) -> list[Lease]:
        with self._database.transaction() as connection:
            until = self.now().timestamp() + seconds
            sql = "UPDATE leases SET expires_at = ? WHERE host = ? AND token = ? AND holder NOTNULL"
            return [
                self.held(lease.host)[0]
                for lease in leases
                if connection.execute(sql, (until, lease.host, lease.token)).rowcount
            ]

    def release(self, lease: Lease) -> None:
        self._database.rows(
            "UPDATE leases SET holder = NULL WHERE host = ? AND token = ?",
            (lease.host, lease.token),
        )

    def held(self, host: str | None = None) -> list[Lease]:
        which, values = ("ORDER BY host", ()) if host is None else ("AND host = ?", (host,))
        rows = self._database.rows(f"SELECT * FROM leases WHERE holder NOTNULL {which}", values)
        return [
            Lease(name, token, json.decode(holder, type=Holder), datetime.fromtimestamp(until, UTC))
            for name, token, until, holder in rows
        ]

    def superseded(self, lease: Lease) -> bool:
        sql = "SELECT 1 FROM leases WHERE host = ? AND token > ?"
        return bool(self._database.rows(sql, (lease.host, lease.token)))
