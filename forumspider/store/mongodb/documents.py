"""Records as documents, and back.

A record's fields are the document's. Times are real dates; where a date cannot hold a time
exactly (an offset, no zone, microseconds), `NAME_exact` beside it has the ISO 8601 text.
"""

import zlib
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from hashlib import blake2b
from typing import Any, TypeVar

import bson
from bson.errors import InvalidDocument
from bson.raw_bson import RawBSONDocument
from msgspec import Struct, convert, json, to_builtins
from pymongo import ReplaceOne

from forumspider.store import errors
from forumspider.store.groups import in_groups
from forumspider.store.mongodb.connection import Connection
from forumspider.store.mongodb.schema import Document

T = TypeVar("T", bound=Struct)

_EXACT = "_exact"
_LARGEST = 15_000_000
"""MongoDB takes 16 MiB, and 100 levels of nesting."""
_DEEPEST = 90
_KEPT_BESIDE_OVERFLOW = ("id", "keys", "thread_id", "position", "board_id", "started_at")


def document_id(site_id: str, record_id: str) -> str:
    return f"{site_id.replace('%', '%25').replace(' ', '%20')} {record_id}"


def as_date(time: datetime) -> datetime:
    """A time with no zone counts as UTC."""
    return time if time.tzinfo else time.replace(tzinfo=UTC)


class Documents:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def encode(self, record: Struct, indexed: Document) -> RawBSONDocument:
        """The record with the fields that queries need. One too big for that goes to `overflow`."""
        fields = to_builtins(record, builtin_types=(datetime,))
        try:
            _mark_times(fields)
            encoded = bson.encode(fields | indexed)
            if len(encoded) <= _LARGEST:
                return RawBSONDocument(encoded)
        except (InvalidDocument, OverflowError):
            pass
        kept = {name: fields[name] for name in _KEPT_BESIDE_OVERFLOW if name in fields}
        parts = self._overflow(indexed["site"], json.encode(record))
        return RawBSONDocument(bson.encode({**kept, **indexed, "overflow": parts}))

    def decode(self, record: type[T], document: Document) -> T:
        if "overflow" in document:
            return json.decode(self._gather(document["overflow"]), type=record)
        _restore_times(document)
        return convert(document, record)

    def find(self, record: type[T], collection: str, query: Document, **options: Any) -> list[T]:
        found = self._connection.find(collection, query, **options)
        return [self.decode(record, document) for document in found]

    def _overflow(self, site_id: str, data: bytes) -> list[str]:
        """Parts are named by their content, so no reader ever sees one change under it."""
        packed = zlib.compress(data)
        parts = [packed[at : at + _LARGEST] for at in range(0, len(packed), _LARGEST)]
        names = [document_id(site_id, blake2b(part, digest_size=16).hexdigest()) for part in parts]
        writes: list[ReplaceOne[Document]] = [
            ReplaceOne({"_id": name}, {"site": site_id, "data": part}, upsert=True)
            for name, part in zip(names, parts, strict=True)
        ]
        self._connection.database.overflow.bulk_write(writes)
        return names

    def _gather(self, names: list[str]) -> bytes:
        found = self._connection.find("overflow", {"_id": {"$in": names}})
        parts = {part["_id"]: part["data"] for part in found}
        if parts.keys() != set(names):
            problem = "lacks part of a large record: restore its collection `overflow`"
            raise errors.store_failure(self._connection.location, problem)
        return zlib.decompress(b"".join(parts[name] for name in names))


def _mark_times(fields: dict[str, Any]) -> None:
    for holder, name, time in _times_in(fields):
        if time.tzinfo is None or time.utcoffset() or time.microsecond % 1000:
            holder[name + _EXACT] = time.isoformat()


def _restore_times(fields: Any) -> None:
    for holder, name, time in _times_in(fields):
        holder[name] = holder.pop(name + _EXACT, None) or time.astimezone(UTC)


def _times_in(fields: dict[str, Any]) -> list[tuple[dict[str, Any], str, datetime]]:
    """Each with the mapping that holds it."""
    times, level = [], [fields]
    for _ in range(_DEEPEST // 2 + 1):
        below = []
        for holder in level:
            for name, value in holder.items():
                kind = type(value)
                if kind is datetime:
                    times.append((holder, name, value))
                elif kind is dict:
                    below.append(value)
                elif kind is list or kind is tuple:
                    below += [item for item in value if type(item) is dict]
        if not (level := below):
            return times
    raise InvalidDocument("nested too deeply")


def chunks(values: Iterable[str]) -> Iterator[list[str]]:
    """Lists short enough for `$in`."""
    return in_groups(values, 5000)
