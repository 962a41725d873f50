"""A series of WARC files that one process appends to."""

from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from secrets import token_hex

from warcio.recordloader import ArcWarcRecord
from warcio.warcwriter import WARCWriter

from forumspider import __version__
from forumspider.archiving.layout import SiteFolder, unwritable

VERSION = "1.1"
LARGEST = 10**9
"""The size at which the standard suggests that a new file begin."""


class WarcSeries:
    """No file is held open, since a process may archive thousands of sites."""

    def __init__(self, folder: SiteFolder, kind: str) -> None:
        self._folder, self._kind = folder, kind
        self._path: Path | None = None

    def append(self, records: Sequence[ArcWarcRecord]) -> bool:
        """In one write, so that a kill can spoil only a file's end. True if a file was begun."""
        buffer = BytesIO()
        writer = WARCWriter(buffer, warc_version=VERSION)
        try:
            path = self._path
            begins = path is None or not path.exists() or path.stat().st_size >= LARGEST
            if path is None or begins:
                path = self._new_path()
                writer.write_record(writer.create_warcinfo_record(path.name, _INFO))
            for record in records:
                writer.write_record(record)
            self._path = None  # Nothing is to follow a write that failed half-way.
            with path.open("ab") as file:
                file.write(buffer.getbuffer())
        except OSError as error:
            raise unwritable(self._folder.path, error) from error
        self._path = path
        return begins

    def _new_path(self) -> Path:
        stem = f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}-{token_hex(3)}"
        path = self._folder.warc(stem, self._kind)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path


_INFO = {"software": f"forumspider/{__version__}", "format": f"WARC File Format {VERSION}"}
