"""Queries in MongoDB."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from forumspider.store.mongodb import changes
from forumspider.store.mongodb.connection import Connection
from forumspider.store.mongodb.documents import Documents, chunks, document_id
from forumspider.store.mongodb.schema import META
from forumspider.store.mongodb.selection import selected
from forumspider.store.queries import Matches, Progress, Selection, Tally, Term
from forumspider.store.records import PostRecord, ThreadRecord
from forumspider.store.rows import ThreadState


class MongoQueries:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._documents = Documents(connection)

    def posts(self, selection: Selection) -> Iterator[tuple[str, PostRecord]]:
        order = [("site", 1), ("thread_id", 1), ("position", 1)]
        for document in selected(
            self._connection, "posts", selection, {}, sort=order, allow_disk_use=True
        ):
            yield document["site"], self._documents.decode(PostRecord, document)

    def threads_by_id(self, site_id: str, ids: Sequence[str]) -> dict[str, ThreadRecord]:
        return {
            thread.id: thread
            for part in chunks(document_id(site_id, thread_id) for thread_id in ids)
            for thread in self._documents.find(ThreadRecord, "threads", {"_id": {"$in": part}})
        }

    def tallies(self, site_id: str) -> list[Tally]:
        posts, deleted = (self._posts_by_thread(site_id, deleted) for deleted in (False, True))
        sums: dict[tuple[str | None, ThreadState, str | None], Counter[str]] = defaultdict(Counter)
        fields = ["id", "board_id", "state", "reason", "post_count", "unseen"]
        real = {"site": site_id, "state": {"$ne": "alias"}}
        for thread in self._connection.find("threads", real, projection=fields):
            sums[thread["board_id"], thread["state"], thread["reason"]].update(
                threads=1,
                posts=posts[thread["id"]],
                deleted=deleted[thread["id"]],
                seen=thread["post_count"],
                unseen=thread["unseen"],
            )
        return [Tally(board, state, why, **counts) for (board, state, why), counts in sums.items()]

    def owed_threads(self) -> dict[str, int]:
        threads, states = self._connection.database.threads, ["queued", "out_of_date", "failed"]
        with self._connection.explained():
            # Naming the sites lets the index on site and owed be used.
            owed = {"site": {"$in": threads.distinct("site")}, "owed": True}
            groups = threads.aggregate(
                [
                    {"$match": {**owed, "state": {"$in": states}}},
                    {"$group": {"_id": "$site", "threads": {"$sum": 1}}},
                ]
            )
            return {group["_id"]: group["threads"] for group in groups}

    def identity(self) -> str:
        return str(self._connection.meta()["id"])

    def secret(self, proposed: str) -> str:
        if "secret" not in self._connection.meta():
            with self._connection.explained():
                self._connection.database.meta.update_one(
                    {**META, "secret": None}, {"$set": {"secret": proposed}}
                )
        return str(self._connection.meta()["secret"])

    def last_change(self) -> int:
        return changes.last_change(self._connection)

    def search(
        self, terms: Sequence[Term], selection: Selection, limit: int, progress: Progress
    ) -> Matches:
        from forumspider.store.mongodb.search import SearchIndex

        index = SearchIndex(self._connection, self)
        index.update(progress)
        return index.rank(terms, selection, limit)

    def _posts_by_thread(self, site_id: str, deleted: bool) -> Counter[str]:
        with self._connection.explained():
            groups = self._connection.database.posts.aggregate(
                [
                    {"$match": {"site": site_id, "deleted": deleted}},
                    {"$group": {"_id": "$thread_id", "posts": {"$sum": 1}}},
                ],
                allowDiskUse=True,
            )
            return Counter({group["_id"]: group["posts"] for group in groups})
