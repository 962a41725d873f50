"""The part of a profile that says how a site writes its times."""

from typing import Literal

from msgspec import Struct

from forumspider.pages.dates.zone import zone_named

Order = Literal["dmy", "mdy", "ymd"]


class DateFormat(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    language: str | None = None
    """Of month names and words such as "ago". English is always read too."""
    order: Order | None = None
    """Of an all-number date."""
    order_guessed: bool = False
    """The order is only the language's custom, so the first date that contradicts it changes it."""
    zone: str | None = None
    """An IANA name or an offset such as "+08:00"; several that may apply are joined by " or "."""

    def __post_init__(self) -> None:
        if self.zone:
            zone_named(self.zone)
