"""What our WARC records say beyond the standard, so that a visit can be made again from them."""

from datetime import datetime
from typing import Self

from msgspec import Struct

from forumspider.routes import Route
from forumspider.store.records import SiteRecord

PAGE_FIELD = "Forumspider-Page"
"""A field of the record's header, holding a `PageNote` as JSON."""
SITE_FIELD = "Forumspider-Site"
"""Marks a metadata record whose content is a `SiteNote` as JSON."""

# Not the paths of cookie and login files, nor the archive's own.
_READING_ARGUMENTS = ("timezone", "profile", "boards", "since", "until")


class PageNote(Struct, omit_defaults=True):
    route: Route
    """What was asked for."""
    at: datetime | None = None
    """The forum's own time, against which "yesterday" is read."""
    missing: bool = False


class SiteNote(Struct, omit_defaults=True):
    id: str
    keys: list[str]
    address: str
    home: str
    reader: str | None
    arguments: dict[str, str]

    @classmethod
    def of(cls, site: SiteRecord) -> Self:
        arguments = {k: value for k, value in site.arguments.items() if k in _READING_ARGUMENTS}
        return cls(site.id, site.keys, site.address, site.home, site.reader, arguments)

    def record(self) -> SiteRecord:
        return SiteRecord(
            id=self.id,
            keys=self.keys,
            address=self.address,
            home=self.home,
            reader=self.reader,
            arguments=self.arguments,
        )
