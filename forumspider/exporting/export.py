"""From a selection to a file."""

import gzip
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO, cast

from forumspider.corpus.posts import PlacedPost, placed_posts, unstored_thread
from forumspider.exporting.formats import Format, Rows
from forumspider.feeds.earlier import keep_earlier
from forumspider.output import replacing, standard_output
from forumspider.pages.records import Body
from forumspider.store.feed import FeedRecord
from forumspider.store.protocols import Store
from forumspider.store.queries import Selection
from forumspider.store.records import PostRecord


@dataclass
class Export:
    format: Format
    path: Path | None
    """None is standard output."""
    versions: bool = False
    secret: str | None = None
    """The key for pseudonyms, if they are wanted."""
    posts: int = 0
    earlier: Path | None = None
    """Where the file that was there before is now."""

    def run(self, store: Store, selection: Selection) -> None:
        write = self.format.load()
        posts = self._counted(placed_posts(store, selection))
        if self.format.threaded:
            from forumspider.exporting.mbox import with_parents

            posts = with_parents(store, posts)
        to_record = PlacedPost.record_with_versions if self.versions else PlacedPost.record
        rows = Rows(posts, to_record, list(to_record(_blank())))
        with self._opened() as file:
            write(rows if self.secret is None else _pseudonymised(store, self.secret, rows), file)

    def _counted(self, posts: Iterable[PlacedPost]) -> Iterator[PlacedPost]:
        for placed in posts:
            self.posts += 1
            yield placed

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        if self.path is None:
            with standard_output() as file:
                yield file
            return
        with replacing(self.path, self._keep_earlier) as file:
            if self.path.suffix.lower() != ".gz":
                yield file
                return
            with gzip.GzipFile(self.path.name, "wb", compresslevel=4, fileobj=file) as packed:
                yield cast(BinaryIO, packed)

    def _keep_earlier(self, path: Path) -> None:
        self.earlier = keep_earlier(path)


def _pseudonymised(store: Store, secret: str, rows: Rows) -> Rows:
    from forumspider.exporting.pseudonyms import DROPPED_FIELDS, pseudonymise

    fields = [name for name in rows.fields if name not in DROPPED_FIELDS]

    def to_record(placed: PlacedPost) -> FeedRecord:
        record: dict[str, Any] = rows.to_record(placed)
        for version in record.get("versions", ()):
            del version["html"]
        return {name: record[name] for name in fields}

    return Rows(pseudonymise(store, secret, rows.posts), to_record, fields)


def _blank() -> PlacedPost:
    never = datetime.min.replace(tzinfo=UTC)
    post = PostRecord(id="", thread_id="", position=1, url="", body=Body("", ""), fetched_at=never)
    return PlacedPost("", None, unstored_thread(post), post)
