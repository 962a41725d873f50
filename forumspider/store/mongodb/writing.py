"""Batches into bulk upserts. With no transactions, the order of the writes is the safety."""

from collections.abc import Container, Iterable, Mapping, Sequence
from datetime import UTC
from itertools import starmap

from bson import ObjectId
from msgspec import Struct
from pymongo import InsertOne, ReplaceOne, UpdateOne
from pymongo.errors import BulkWriteError

from forumspider.store.leases import Lease
from forumspider.store.mongodb.connection import Connection
from forumspider.store.mongodb.documents import Documents, as_date, chunks, document_id
from forumspider.store.mongodb.leases import MongoLeases
from forumspider.store.mongodb.schema import Document
from forumspider.store.records import Batch, BoardRecord, PostRecord, ThreadRecord
from forumspider.store.rows import Key, author_key, content_digest, thread_state, unseen_posts

_DUPLICATE_KEY = 11000

Row = tuple[Key, Struct, Document]
"""A record, and the fields that queries need beside it."""


class Schedule(Struct):
    schedule: str


class Write:
    """One call of `write`. `lost` gathers the sites whose leases turn out to be stale."""

    def __init__(self, connection: Connection, leases: Mapping[str, Lease]) -> None:
        self._connection = connection
        self._documents = Documents(connection)
        self._leases = leases
        self.lost = self._superseded()

    def run(self, batches: Sequence[Batch]) -> None:
        posts = {(b.site_id, post.id): post for b in batches for post in b.posts}
        threads = {(b.site_id, thread.id): thread for b in batches for thread in b.threads}
        boards = {(b.site_id, board.id): board for b in batches for board in b.boards}
        titles = self._stored("threads", threads, ["title"])
        new = threads.keys() - titles.keys()
        if posts:
            filled = new & {(site_id, post.thread_id) for (site_id, _), post in posts.items()}
            self._introduce(boards, {key: threads[key] for key in filled})
            self._write_posts(posts)
            new -= filled
        self._upsert("threads", starmap(_thread_row, threads.items()), new)
        self._note_renames(threads, titles)
        self._upsert(
            "boards", ((key, board, {"owed": board.owed}) for key, board in boards.items())
        )
        self._upsert("sites", (((b.site_id, ""), b.site, {}) for b in batches if b.site))
        self._upsert(
            "schedules",
            (
                ((b.site_id, ""), Schedule(b.schedule), {})
                for b in batches
                if b.schedule is not None
            ),
        )
        self._upsert("runs", (((b.site_id, b.run.id), b.run, {}) for b in batches if b.run))

    def _introduce(
        self, boards: Mapping[Key, BoardRecord], new_threads: Mapping[Key, ThreadRecord]
    ) -> None:
        """Stores new threads and boards as merely named, so that no crash orphans a post."""
        new = boards.keys() - self._stored("boards", boards, ["id"]).keys()
        self._upsert(
            "boards", ((key, _named_board(boards[key]), {"owed": True}) for key in new), new
        )
        named = (_thread_row(key, _named_thread(thread)) for key, thread in new_threads.items())
        self._upsert("threads", named, new_threads)

    def _write_posts(self, posts: Mapping[Key, PostRecord]) -> None:
        stored = self._stored("posts", posts, ["digest", "change"])
        rows = (_post_row(key, post, stored.get(key)) for key, post in posts.items())
        self._upsert("posts", rows, posts.keys() - stored.keys())

    def _note_renames(self, threads: Mapping[Key, ThreadRecord], old: dict[Key, Document]) -> None:
        """A new title is a change to the opening post, which carries it in search and exports."""
        renewals = [
            UpdateOne(
                {"site": site_id, "thread_id": thread_id, "position": 1},
                {"$set": {"change": ObjectId()}},
            )
            for (site_id, thread_id), stored in old.items()
            if stored.get("title") != threads[site_id, thread_id].title and site_id not in self.lost
        ]
        if renewals:
            self._connection.database.posts.bulk_write(renewals, ordered=False)

    def _stored(self, name: str, keys: Iterable[Key], fields: list[str]) -> dict[Key, Document]:
        by_id = {document_id(*key): key for key in keys}
        return {
            by_id[document["_id"]]: document
            for ids in chunks(by_id)
            for document in self._connection.find(name, {"_id": {"$in": ids}}, projection=fields)
        }

    def _upsert(self, name: str, rows: Iterable[Row], new: Container[Key] = ()) -> None:
        """Those that seem `new` are inserted, which spares the server a search for each."""
        documents = {row[0]: self._document(*row) for row in rows if row[0][0] not in self.lost}
        try:
            self._send(name, documents, new)
        except BulkWriteError as error:
            codes = {failure["code"] for failure in error.details["writeErrors"]}
            if codes != {_DUPLICATE_KEY}:
                raise
            # Either a fence held, or two nodes inserted one new record at the same moment.
            self.lost = self._superseded()
            self._send(name, documents, ())

    def _send(self, name: str, documents: Mapping[Key, Document], new: Container[Key]) -> None:
        writes: list[InsertOne[Document] | ReplaceOne[Document]] = [
            InsertOne(document) if key in new else ReplaceOne(self._match(key), document, True)
            for key, document in documents.items()
            if key[0] not in self.lost
        ]
        if writes:
            self._connection.database[name].bulk_write(writes, ordered=False)

    def _document(self, key: Key, record: Struct, indexed: Document) -> Document:
        fields = {"_id": _id_of(key), "site": key[0], **indexed}
        if lease := self._leases.get(key[0]):
            fields["lease"] = {"host": lease.host, "token": lease.token}
        return self._documents.encode(record, fields)

    def _match(self, key: Key) -> Document:
        match: dict[str, object] = {"_id": _id_of(key)}
        if lease := self._leases.get(key[0]):
            # The lease may pass on after it was checked, so each document is fenced as well.
            match["$nor"] = [{"lease.host": lease.host, "lease.token": {"$gt": lease.token}}]
        return match

    def _superseded(self) -> set[str]:
        stale = MongoLeases(self._connection).superseded(self._leases.values())
        return {site_id for site_id, lease in self._leases.items() if lease in stale}


def _id_of(key: Key) -> str:
    return document_id(*key) if key[1] else key[0]


def _post_row(key: Key, post: PostRecord, stored: Document | None) -> Row:
    digest = content_digest(post).hex()
    time = post.time and post.time.at
    indexed = {
        "author_key": post.author and author_key(post.author),
        "posted_at": time and as_date(time),
        "posted_at_local": time and time.replace(tzinfo=UTC),
        "deleted": post.deleted_at is not None,
        "digest": digest,
        # An ObjectId stands for a change that has no number yet: see `changes.py`.
        "change": stored["change"] if stored and stored["digest"] == digest else ObjectId(),
    }
    return key, post, indexed


def _thread_row(key: Key, thread: ThreadRecord) -> Row:
    state, reason = thread_state(thread)
    indexed = {"owed": thread.owed, "state": state, "reason": reason}
    return key, thread, indexed | {"post_count": thread.post_count, "unseen": unseen_posts(thread)}


def _named_thread(thread: ThreadRecord) -> ThreadRecord:
    return ThreadRecord(
        id=thread.id,
        keys=thread.keys,
        board_id=thread.board_id,
        title=thread.title,
        url=thread.url,
        route=thread.route,
    )


def _named_board(board: BoardRecord) -> BoardRecord:
    return BoardRecord(
        id=board.id,
        keys=board.keys,
        name=board.name,
        url=board.url,
        route=board.route,
        parent_id=board.parent_id,
    )
