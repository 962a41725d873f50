"""All that the scheduler knows of a site. It is stored as JSON, so a restart loses nothing."""

from msgspec import Struct, field, json

from forumspider.scheduling.activity import Activity, Blend
from forumspider.scheduling.budget import Purse
from forumspider.scheduling.rhythm import Rhythm


class BoardSchedule(Struct, array_like=True):
    activity: Activity
    opened_at: float
    doubted: bool = False
    """It had posts that the home page did not show, so it is also polled by itself."""


class SiteSchedule(Struct, omit_defaults=True):
    purse: Purse
    rhythm: Rhythm
    home_read_at: float
    boards: dict[str, BoardSchedule] = {}
    reported: frozenset[str] = frozenset()
    """The boards on which the home page reports."""
    home_pages: int = 1
    """What it costs to hear of them all: some may be shown only on a parent's page."""
    unzoned_rhythm: Rhythm | None = None
    """Old posts' rhythm on the forum's own clock, until a new post shows how that clock is set."""
    blend: Blend = field(default_factory=Blend)
    to_reread: dict[str, float] = {}
    """Threads that had new posts, with when; oldest first."""
    reread_at: float = 0.0
    """No thread is read again before this."""
    failures: int = 0
    """Visits that failed in a row."""
    retry_at: float = 0.0
    failure: str = ""
    """Why the last of them failed."""
    polled_at: float | None = None
    """When the last good poll ended."""
    arguments: dict[str, str] = {}
    """The remembered `budget`, `priority` and `longest`."""

    @classmethod
    def blank(cls, budget: float, now: float) -> "SiteSchedule":
        return cls(Purse(budget, now), Rhythm.beginning(now), home_read_at=now)

    @classmethod
    def load(cls, text: str) -> "SiteSchedule":
        return json.decode(text, type=cls)

    def dump(self) -> str:
        return json.encode(self).decode()
