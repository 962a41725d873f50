import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from forumspider.pages.moment import Moment
from forumspider.pages.records import Listing
from forumspider.scheduling.cold_start import shipped
from forumspider.scheduling.state import SiteSchedule
from forumspider.scheduling.units import DAY, HOUR
from forumspider.watching.history import History
from forumspider.watching.post_times import post_times
from tests.support.records import SITE, post, put, site, thread

MIDNIGHT = datetime(2024, 6, 1, tzinfo=UTC)
NOW = MIDNIGHT.timestamp()


class Direct:
    def __init__(self, store):
        self.store = store

    async def recall(self, query):
        return query(self.store)


def evenings(zone):
    """Two posts a day for a month, at 20:00 on the forum's clock."""
    times = [MIDNIGHT.replace(tzinfo=zone) - timedelta(days=n // 2, hours=4) for n in range(60)]
    return [post(f"p{n}", at=at.isoformat()) for n, at in enumerate(times, 1)]


def loaded(store, *records):
    put(store, site(), thread(), *records)
    history = History(Direct(store), SITE, NOW)
    asyncio.run(history.load())
    return history


def busiest_hour(state):
    return max(range(24), key=state.rhythm.factors().__getitem__)


def test_rates_come_from_posts_or_else_from_the_first_page(store):
    rows = [
        thread(f"x{n}", board_id="listed", listed=Listing(posts=3, last_at=Moment(at, 60)))
        for n in range(1, 40)
        for at in [MIDNIGHT - timedelta(hours=n)]
    ]
    history = loaded(store, *evenings(UTC), *rows)
    found = asyncio.run(history.activities({"b1", "listed", "empty"}, shipped()))
    rates = {board: activity.usual * DAY for board, activity in found.items()}
    assert rates == pytest.approx({"b1": 2, "listed": 72, "empty": shipped().fixed_rate}, rel=0.1)


def test_the_rhythm_is_known_from_the_start(store):
    state = SiteSchedule.blank(60, NOW)
    loaded(store, *evenings(UTC)).teach_rhythm(state)
    assert busiest_hour(state) == 20


def test_a_rhythm_with_no_zone_waits_for_a_new_post_to_set_the_clock(store):
    state = SiteSchedule.blank(60, NOW)
    loaded(store, *evenings(None)).teach_rhythm(state)
    assert set(state.rhythm.factors()) == {1}
    shown = Moment(MIDNIGHT.replace(tzinfo=None) + timedelta(hours=8), 60)
    assert post_times([shown], NOW - 120, NOW, state) == [NOW - 60]
    assert busiest_hour(state) == 12


def test_old_posts_that_come_into_view_are_no_burst():
    old = Moment(datetime(2020, 1, 1), 86400)
    times = post_times([old, None], NOW - HOUR, NOW, SiteSchedule.blank(60, NOW))
    assert times == [old.timestamp, NOW - HOUR / 4]
