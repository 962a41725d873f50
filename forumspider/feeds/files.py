"""Feed files that never destroy an earlier feed."""

import logging
import os
from pathlib import Path
from typing import IO, Any

from scrapy import Spider
from scrapy.extensions.feedexport import FileFeedStorage

from forumspider.feeds.earlier import holds_something, keep_earlier

logger = logging.getLogger(__name__)

_WHOLE_DOCUMENTS = ("json", "xml")
_LINES = ("jsonlines", "jsonl", "jl", "csv")


class KeepingFileStorage(FileFeedStorage):
    def __init__(self, uri: str, *, feed_options: dict[str, Any] | None = None) -> None:
        super().__init__(uri, feed_options=feed_options)
        options = feed_options or {}
        self._format = None if options.get("postprocessing") else options.get("format")

    def open(self, spider: Spider) -> IO[bytes]:
        path = Path(self.path)
        # A second JSON or XML document after the first would make both unreadable.
        replaces = self.write_mode == "wb" or (
            self.write_mode == "ab" and self._format in _WHOLE_DOCUMENTS
        )
        if replaces and (kept := keep_earlier(path)):
            logger.info("The earlier feed is kept as %s", kept)
        file = super().open(spider)
        if self._format in _LINES and _ends_in_mid_line(path):
            file.write(b"\n")
        return file


def _ends_in_mid_line(path: Path) -> bool:
    """As after a kill, or an editor that leaves off the last line end."""
    if not holds_something(path):
        return False
    with path.open("rb") as file:
        file.seek(-1, os.SEEK_END)
        return file.read() not in b"\n\0"
