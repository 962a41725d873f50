"""When new posts were written, by our clock, whatever the forum displays."""

from collections.abc import Sequence

from forumspider.pages.moment import Moment
from forumspider.scheduling.state import SiteSchedule
from forumspider.scheduling.units import DAY, HOUR

WIDEST_ZONE = 14


def post_times(
    moments: Sequence[Moment | None], since: float, now: float, state: SiteSchedule
) -> list[float]:
    """The posts appeared between `since` and `now`. Those with no usable time are spread evenly."""
    times = []
    for number, moment in enumerate(moments):
        guess = since + (now - since) * (number + 0.5) / len(moments)
        if moment is None:
            times.append(guess)
        elif is_exact(moment) and moment.at.tzinfo:
            times.append(min(moment.timestamp, now))
        elif moment.timestamp + moment.precision < since - DAY:
            times.append(moment.timestamp)  # An old post that has only now come into view.
        else:
            times.append(guess)
            if is_exact(moment) and now - since <= HOUR / 2:
                _set_clock(state, round((moment.timestamp - guess) / HOUR))
    return times


def is_exact(moment: Moment) -> bool:
    return moment.precision < HOUR


def _set_clock(state: SiteSchedule, ahead: int) -> None:
    if state.unzoned_rhythm and abs(ahead) <= WIDEST_ZONE:
        state.rhythm.absorb(state.unzoned_rhythm, ahead)
        state.unzoned_rhythm = None
