"""The span of time that `since` and `until` keep."""

from datetime import datetime
from zoneinfo import ZoneInfo

from forumspider.pages.moment import Moment
from forumspider.visits.changes import seconds_between
from forumspider.visits.options import Options


class Span:
    """A time that may lie inside, for all its precision tells, does; so does no time at all."""

    def __init__(self, options: Options) -> None:
        zone = ZoneInfo(options.timezone) if options.timezone else None
        self._since, self._until = (_zoned(bound, zone) for bound in (options.since, options.until))
        self.bounded = bool(self._since or self._until)

    def is_before(self, time: Moment | None) -> bool:
        if time is None or self._since is None:
            return False
        return seconds_between(time.at, self._since) >= time.precision

    def holds(self, time: Moment | None) -> bool:
        if time is None or self._until is None:
            return not self.is_before(time)
        doubt = time.precision if time.relative else 0
        return not self.is_before(time) and seconds_between(self._until, time.at) <= doubt


def _zoned(bound: datetime | None, zone: ZoneInfo | None) -> datetime | None:
    if bound is None or zone is None:
        return bound
    return bound if bound.tzinfo else bound.replace(tzinfo=zone)
