"""A time as a forum tells it."""

from datetime import UTC, datetime

from msgspec import Struct


class Moment(Struct, frozen=True):
    at: datetime
    """Has an offset only where the zone is known."""
    precision: int
    """Seconds by which the true time may differ: 1, 60, 3600, 86400 or more."""
    text: str = ""
    """As displayed."""
    relative: bool = False
    """Counted back from the response's time ("3 hours ago"), so two readings may differ."""

    @property
    def timestamp(self) -> float:
        """For ordering. A time with no zone counts as UTC."""
        return (self.at if self.at.tzinfo else self.at.replace(tzinfo=UTC)).timestamp()
