"""Leases in MongoDB, timed by the server's clock."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta

from msgspec import convert, to_builtins
from pymongo import ReturnDocument, UpdateOne
from pymongo.errors import DuplicateKeyError

from forumspider.store.leases import Holder, Lease
from forumspider.store.mongodb.connection import Connection
from forumspider.store.mongodb.schema import Document

_HELD = {"holder": {"$ne": None}}


class MongoLeases:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._leases = connection.database.leases

    def now(self) -> datetime:
        with self._connection.explained():
            now: datetime = self._connection.database.command("hello")["localTime"]
        return now.astimezone(UTC)

    def claim(
        self, host: str, holder: Holder, seconds: float, *, replacing: Lease | None = None
    ) -> Lease | None:
        now = self.now()
        free: list[Document] = [{"holder": None}, {"expires_at": {"$lte": now}}]
        if replacing:
            free.append({"token": replacing.token})
        taken = {"holder": to_builtins(holder), "expires_at": now + timedelta(seconds=seconds)}
        with self._connection.explained():
            try:
                document = self._leases.find_one_and_update(
                    {"_id": host, "$or": free},
                    {"$set": taken, "$inc": {"token": 1}},
                    upsert=True,
                    return_document=ReturnDocument.AFTER,
                )
            except DuplicateKeyError:
                return None
        return _lease(document) if document else None

    def renew(self, leases: Sequence[Lease], seconds: float) -> list[Lease]:
        if not leases:
            return []
        extend = {"$set": {"expires_at": self.now() + timedelta(seconds=seconds)}}
        updates = [UpdateOne(_exactly(lease), extend) for lease in leases]
        with self._connection.explained():
            self._leases.bulk_write(updates, ordered=False)
        hosts = {"_id": {"$in": [lease.host for lease in leases]}}
        current = {(lease.host, lease.token): lease for lease in self._held(hosts)}
        return [current[key] for old in leases if (key := (old.host, old.token)) in current]

    def release(self, lease: Lease) -> None:
        # The document stays, so that the host's next token is higher.
        with self._connection.explained():
            self._leases.update_one(_exactly(lease), {"$set": {"holder": None}})

    def held(self, host: str | None = None) -> list[Lease]:
        return self._held({} if host is None else {"_id": host})

    def superseded(self, leases: Collection[Lease]) -> set[Lease]:
        if not leases:
            return set()
        found = self._connection.find("leases", {"_id": {"$in": [lease.host for lease in leases]}})
        tokens = {document["_id"]: document["token"] for document in found}
        return {lease for lease in leases if tokens.get(lease.host, 0) > lease.token}

    def _held(self, query: Document) -> list[Lease]:
        found = self._connection.find("leases", {**query, **_HELD}, sort=[("_id", 1)])
        return [_lease(document) for document in found]


def _exactly(lease: Lease) -> Document:
    return {"_id": lease.host, "token": lease.token, **_HELD}


def _lease(document: Document) -> Lease:
    holder = convert(document["holder"], Holder)
    return Lease(document["_id"], document["token"], holder, document["expires_at"].astimezone(UTC))
