"""Connecting, migrating, and errors put into words that hold no password."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from secrets import token_hex
from typing import Any

from pymongo import MongoClient, ReadPreference
from pymongo.errors import ConnectionFailure, OperationFailure, PyMongoError
from pymongo.uri_parser import parse_uri

from forumspider.failures import BadArgument, CrawlError
from forumspider.store import errors
from forumspider.store.mongodb.schema import FORMAT, INDEXES, META, MIGRATIONS, Document

DEFAULT_DATABASE = "forumspider"

_DEFAULTS = {"serverSelectionTimeoutMS": 10_000, "socketTimeoutMS": 300_000}
_REFUSED = {13, 18}
_OUT_OF_SPACE = {12501, 14031}
_OUT_OF_SPACE_WORDS = ("no space left", "space quota")


class Connection:
    def __init__(self, address: str, *, create: bool) -> None:
        # At DEBUG, which Scrapy's root logger lets through, pymongo would copy out every command.
        logging.getLogger("pymongo").setLevel(logging.WARNING)
        self.location, name, self._client = _connect(address)
        try:
            with self.explained():
                # A secondary may lag, and change detection must read its own writes.
                self.database = self._client.get_database(
                    name, read_preference=ReadPreference.PRIMARY
                )
                self._prepare(create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._client.close()

    def meta(self) -> Document:
        with self.explained():
            meta = self.database.meta.find_one(META)
        if meta is None:
            raise errors.missing(self.location)
        return meta

    def find(self, collection: str, query: Document, **options: Any) -> Iterator[Document]:
        with self.explained(), self.database[collection].find(query, **options) as cursor:
            yield from cursor

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except PyMongoError as error:
            # A traceback would show the driver's own words, which are not vetted.
            raise _explain(self.location, error) from None

    def _prepare(self, create: bool) -> None:
        # In this order, since another node that creates the store writes `meta` first.
        taken = INDEXES.keys() & self.database.list_collection_names()
        meta = self.database.meta.find_one(META)
        if meta is None:
            if taken:
                raise errors.foreign(self.location)
            if not create:
                raise errors.missing(self.location)
            new = {"format": 0, "id": token_hex(4), "last_change": 0, "forgettings": 0}
            self.database.meta.update_one(META, {"$setOnInsert": new}, upsert=True)
            meta = self.meta()
        if meta["format"] > FORMAT:
            raise errors.too_new(self.location, meta["format"], FORMAT)
        for version in range(meta["format"], FORMAT):
            MIGRATIONS[version](self.database)
            self.database.meta.update_one(META, {"$max": {"format": version + 1}})


def _connect(address: str) -> tuple[str, str, MongoClient[Document]]:
    """The location is rebuilt from the parts that are no secret, never cut out of the address."""
    try:
        parts = parse_uri(address)
        name = parts["database"] or DEFAULT_DATABASE
        if "@" in name or parts["collection"] or parts["options"].get("w") == 0:
            raise ValueError
        defaults: dict[str, Any] = {
            option: value for option, value in _DEFAULTS.items() if option not in parts["options"]
        }
        client: MongoClient[Document] = MongoClient(address, tz_aware=True, **defaults)
    except (PyMongoError, ValueError, TypeError, OSError):
        raise BadArgument(
            "The MongoDB address cannot be used: check its host and options against "
            "mongodb://user:password@host:port/database, and percent-encode the password."
        ) from None
    hosts = (f"{f'[{host}]' if ':' in host else host}:{port}" for host, port in parts["nodelist"])
    return f"mongodb://{','.join(hosts)}/{name}", name, client


def _explain(location: str, error: PyMongoError) -> CrawlError:
    if isinstance(error, ConnectionFailure):
        problem = "cannot be reached: check that MongoDB runs there, and run the command again"
        if "SSL" in str(error):
            problem = "fails the TLS handshake: check the server's certificate and the tls options"
        return errors.store_failure(location, problem)
    details = (error.details if isinstance(error, OperationFailure) else None) or {}
    cause = next(iter(details.get("writeErrors") or details.get("writeConcernErrors") or [details]))
    said = str(cause.get("errmsg", type(error).__name__))
    if cause.get("code") in _OUT_OF_SPACE or any(w in said.lower() for w in _OUT_OF_SPACE_WORDS):
        return errors.disk_full(location)
    if cause.get("code") in _REFUSED:
        problem = "refuses this login: check the user, password, authSource and readWrite role"
    else:
        problem = f"failed ({said[:200]}): see the server's log, and run the command again"
    return errors.store_failure(location, problem)
