"""Reading our WARC files back, also those that a crawl is still writing or left unfinished."""

import zlib
from collections.abc import Iterator
from pathlib import Path

from scrapy.http import HtmlResponse
from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord
from warcio.statusandheaders import StatusAndHeadersParserException

_SPOILT = (OSError, EOFError, zlib.error, ArchiveLoadFailed, StatusAndHeadersParserException)


class WarcReader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.spoilt = False
        """It could not be read to its end."""

    def records(self, start: int = 0) -> Iterator[tuple[int, ArcWarcRecord, bytes]]:
        """Each whole record with its offset and content."""
        try:
            with self._path.open("rb") as file:
                end = file.seek(start)
                for record in (iterator := WARCIterator(file)):
                    content = record.content_stream().read()
                    if record.length is None or record.raw_stream.tell() != record.length:
                        raise EOFError
                    offset = iterator.get_record_offset()
                    end = offset + iterator.get_record_length()
                    yield offset, record, content
                # warcio takes a file that ends within a record's header for a whole one.
                self.spoilt = end < file.tell()
        except _SPOILT:
            self.spoilt = True


def address_of(record: ArcWarcRecord) -> str:
    return str(record.rec_headers.get_header("WARC-Target-URI") or "")


def text_of(record: ArcWarcRecord, content: bytes) -> str:
    """Decoded just as the crawl decoded it."""
    content_type = (record.http_headers or record.rec_headers).get_header("Content-Type") or ""
    headers = {"Content-Type": content_type}
    return HtmlResponse(address_of(record), headers=headers, body=content).text
