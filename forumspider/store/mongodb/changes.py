"""Numbering the changes of many nodes, with no clock and no transaction.

A number taken by a writer could land after a higher one had been read, or never. So a writer
only flags a changed post, with a new ObjectId, and readers turn flags into numbers.
"""

from bson import ObjectId
from pymongo import ReturnDocument

from forumspider.store.groups import in_groups
from forumspider.store.mongodb.connection import Connection
from forumspider.store.mongodb.schema import META

_FLAGGED = {"change": {"$gte": ObjectId(bytes(12))}}
_FLAGS_A_NUMBER = 2000


def last_change(connection: Connection) -> int:
    _number_flags(connection)
    last = int(connection.meta()["last_change"])
    # Another reader may hold a number up to `last` that it has not yet written. It saw those
    # flags before taking it, so after this pass each has either that number or a later one.
    _number_flags(connection)
    return last


def _number_flags(connection: Connection) -> None:
    found = connection.find("posts", _FLAGGED, projection={"change": 1, "_id": 0})
    for flags in in_groups((document["change"] for document in found), _FLAGS_A_NUMBER):
        with connection.explained():
            meta = connection.database.meta.find_one_and_update(
                META, {"$inc": {"last_change": 1}}, return_document=ReturnDocument.AFTER
            )
            number = (meta or connection.meta())["last_change"]
            connection.database.posts.update_many(
                {"change": {"$in": flags}}, {"$set": {"change": number}}
            )
