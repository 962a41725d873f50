"""Notes in MongoDB."""

from collections.abc import Collection, Mapping

from pymongo import ReplaceOne

from forumspider.store.mongodb.connection import Connection
from forumspider.store.mongodb.documents import chunks, document_id
from forumspider.store.mongodb.schema import Document


class MongoNotes:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._notes = connection.database.notes

    def read(self, kind: str) -> dict[str, str]:
        found = self._connection.find("notes", {"kind": kind})
        return {note["name"]: note["text"] for note in found}

    def put(self, kind: str, notes: Mapping[str, str]) -> None:
        writes: list[ReplaceOne[Document]] = [
            ReplaceOne(
                {"_id": document_id(kind, name)}, {"kind": kind, "name": name, "text": text}, True
            )
            for name, text in notes.items()
        ]
        if writes:
            with self._connection.explained():
                self._notes.bulk_write(writes, ordered=False)

    def remove(self, kind: str, names: Collection[str]) -> None:
        with self._connection.explained():
            for ids in chunks(document_id(kind, name) for name in names):
                self._notes.delete_many({"_id": {"$in": ids}})
