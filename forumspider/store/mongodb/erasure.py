"""Erasure in MongoDB."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from pymongo import ReplaceOne

from forumspider.store.mongodb.connection import Connection
from forumspider.store.mongodb.documents import chunks, document_id
from forumspider.store.mongodb.schema import META, Document

_RECORDS = ("posts", "threads", "boards", "runs", "schedules", "sites")


class MongoErasure:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._database = connection.database

    def marks(self) -> Iterator[tuple[str, str]]:
        return ((found["scope"], found["mark"]) for found in self._connection.find("forgotten", {}))

    def mark(self, scope: str, marks: Collection[str]) -> None:
        writes: list[ReplaceOne[Document]] = [
            ReplaceOne({"_id": document_id(scope, mark)}, {"scope": scope, "mark": mark}, True)
            for mark in marks
        ]
        if writes:
            with self._connection.explained():
                self._database.forgotten.bulk_write(writes, ordered=False)
            self._announce()

    def unmark(self, scope: str, marks: Collection[str]) -> None:
        self._delete("forgotten", (document_id(scope, mark) for mark in marks))
        self._announce()

    def delete_posts(self, site_id: str, ids: Sequence[str]) -> None:
        self._delete("posts", (document_id(site_id, post_id) for post_id in ids))

    def delete_threads(self, site_id: str, ids: Sequence[str]) -> None:
        self._delete("threads", (document_id(site_id, thread_id) for thread_id in ids))

    def delete_site(self, site_id: str) -> None:
        with self._connection.explained():
            for name in (*_RECORDS, "overflow"):
                self._database[name].delete_many({"site": site_id})

    def purge(self) -> None:
        from forumspider.store.mongodb.search import clear_index

        with self._connection.explained():
            clear_index(self._connection)
            # Other sites may be in the middle of writing a large record, parts first.
            for site_id in self._database.forgotten.distinct("scope"):
                self._delete("overflow", self._unused_overflow(site_id))

    def _unused_overflow(self, site_id: str) -> set[str]:
        find = self._connection.find
        parts = {part["_id"] for part in find("overflow", {"site": site_id}, projection=["_id"])}
        large = {"site": site_id, "overflow": {"$exists": True}}
        for name in _RECORDS if parts else ():
            for document in find(name, large, projection=["overflow"]):
                parts.difference_update(document["overflow"])
        return parts

    def _announce(self) -> None:
        with self._connection.explained():
            self._database.meta.update_one(META, {"$inc": {"forgettings": 1}})

    def _delete(self, collection: str, ids: Iterable[str]) -> None:
        with self._connection.explained():
            for part in chunks(ids):
                self._database[collection].delete_many({"_id": {"$in": part}})
