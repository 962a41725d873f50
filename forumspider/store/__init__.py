"""Small protocols, on SQLite and MongoDB."""

from forumspider.store.protocols import Store


def open_store(url: str | None, *, create: bool = True) -> Store:
    """The store at a `FORUM_STORE` address, or the default one.

    Those who only read pass `create=False`, so that a mistyped address is not an empty store.
    """
    # Pure modules import this package for its records, so backends load only here.
    from forumspider.store.address import is_mongodb, sqlite_path

    address = (url or "").strip()
    if is_mongodb(address):
        from forumspider.store.mongodb.store import MongoStore

        return MongoStore(address, create=create)
    from forumspider.store.sqlite.store import SqliteStore

    return SqliteStore(sqlite_path(address), create=create)
