"""Pages put aside in a file, since a site's worth of them does not fit in memory."""

import zlib
from datetime import datetime
from io import SEEK_END
from typing import IO, NamedTuple

from forumspider.failures import CrawlError, Outcome
from forumspider.pages.document import Document


class Slot(NamedTuple):
    url: str
    fetched_at: datetime | None
    offset: int
    size: int


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def put(self, document: Document) -> Slot:
        packed = zlib.compress(document.text.encode(errors="surrogatepass"), 1)
        try:
            offset = self._file.seek(0, SEEK_END)
            self._file.write(packed)
            self._file.flush()
        except OSError as error:
            problem = (
                f"Pages cannot be put aside ({error.strerror}); set TMPDIR to a folder with room."
            )
            raise CrawlError(Outcome.STORE_FAILURE, problem) from error
        return Slot(document.url, document.fetched_at, offset, len(packed))

    def get(self, slot: Slot) -> Document:
        self._file.seek(slot.offset)
        text = zlib.decompress(self._file.read(slot.size)).decode(errors="surrogatepass")
        return Document(slot.url, text, slot.fetched_at)
