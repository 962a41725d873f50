from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forumspider.scheduling.budget import OVERDRAFT, SAVED_HOURS, Purse, share_out
from forumspider.scheduling.units import DAY, HOUR


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.floats(1, 1000), st.lists(st.floats(0, HOUR), max_size=100))
def test_requests_never_run_further_ahead_of_the_budget_than_the_overdraft(budget, gaps):
    purse, now = Purse(budget, 0), 0
    for sent, gap in enumerate(gaps, 1):
        now += gap
        assert sent <= budget * purse.pay(now) / HOUR + OVERDRAFT + 1e-6


def test_savings_are_limited():
    purse = Purse(10, 0)
    purse.earn(100 * DAY)
    assert purse.credit == 10 * SAVED_HOURS


def test_shares_follow_weights_and_leave_no_site_out():
    dead, quiet, busy = share_out(90, [0, 1, 5], [inf] * 3)
    assert (dead, quiet, busy) == pytest.approx((6, 18, 66))


def test_what_a_site_cannot_take_goes_to_the_others():
    assert share_out(100, [9, 1, 1], [10, inf, inf]) == pytest.approx([10, 45, 45])
    assert share_out(100, [1, 2], [10, 20]) == [10, 20]
