"""The database's format: its collections and their indexes."""

from collections.abc import Callable, Mapping
from typing import Any

from pymongo import IndexModel
from pymongo.database import Database

Document = Mapping[str, Any]

META = {"_id": "store"}
"""Finds the one document of the collection `meta`."""

INDEXES: dict[str, list[IndexModel]] = {
    "sites": [IndexModel("keys"), IndexModel("id")],
    "boards": [IndexModel(["site", "id"])],
    "threads": [
        IndexModel(["site", "id"]),
        IndexModel(["site", "owed", "id"]),
        IndexModel(["site", "keys"]),
        IndexModel(["site", "board_id"]),
        IndexModel(["title", "site"]),
    ],
    "posts": [
        IndexModel(["site", "thread_id", "position"]),
        IndexModel(["site", "deleted", "thread_id"]),
        IndexModel("author_key"),
        IndexModel("posted_at"),
        IndexModel("change"),
    ],
    "runs": [IndexModel(["site", "started_at"])],
    "forgotten": [IndexModel("scope")],
    "notes": [IndexModel("kind")],
    "overflow": [IndexModel("site")],
    "search": [IndexModel(["words", "change"])],
}


def _create_indexes(database: Database[Document]) -> None:
    for name, indexes in INDEXES.items():
        database[name].create_indexes(indexes)


MIGRATIONS: list[Callable[[Database[Document]], None]] = [_create_indexes, _create_indexes]
"""From each format to the next. Each must bear being run twice. Only ever append to this list."""

FORMAT = len(MIGRATIONS)
