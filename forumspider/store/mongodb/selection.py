"""A selection of posts as a MongoDB query."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from forumspider.store.mongodb.connection import Connection
from forumspider.store.mongodb.documents import as_date
from forumspider.store.mongodb.schema import Document
from forumspider.store.queries import Selection
from forumspider.store.rows import author_key


def selected(
    connection: Connection, collection: str, selection: Selection, also: Document, **options: Any
) -> Iterator[Document]:
    """Boards are applied here, since their threads' ids may be more than one query can hold."""
    found = connection.find(collection, {**_query(selection), **also}, **options)
    if not selection.boards:
        return found
    boards = [{"site": site_id, "board_id": board_id} for site_id, board_id in selection.boards]
    threads = {
        (thread["site"], thread["id"])
        for thread in connection.find("threads", {"$or": boards}, projection=["site", "id"])
    }
    return (post for post in found if (post["site"], post["thread_id"]) in threads)


def _query(selection: Selection) -> Document:
    query: dict[str, Any] = {} if selection.deleted else {"deleted": {"$ne": True}}
    if sites := selection.sites or {site_id for site_id, _ in selection.boards}:
        query["site"] = {"$in": list(sites)}
    if selection.author is not None:
        query["author_key"] = author_key(selection.author)
    rest_of_second = timedelta(microseconds=999_999)
    until = selection.until and selection.until.replace(microsecond=0) + rest_of_second
    since = selection.since and selection.since.replace(microsecond=0)
    for bound, operator in ((since, "$gte"), (until, "$lte")):
        if bound:
            field = "posted_at" if bound.tzinfo else "posted_at_local"
            query.setdefault(field, {})[operator] = as_date(bound)
    if selection.changes:
        query["change"] = {"$gt": selection.changes[0], "$lte": selection.changes[1]}
    return query
