"""Posting traces: made up with known rates, and the real ones beside the checkout."""

import random
from datetime import UTC, datetime

import pytest

from forumspider.scheduling.units import DAY, HOUR
from forumspider.simulation.trace import Posting, Trace
from tests.support.crawling import ROOT

START = datetime(2024, 1, 1, tzinfo=UTC).timestamp()
REAL = sorted((ROOT.parent / "shared" / "traces").glob("*.csv"))
needs_traces = pytest.mark.skipif(not REAL, reason="the traces are not at ../shared/traces")


def random_posts(rates, days, *, seed=0, first_day=0, hours=range(24)):
    """`rates` are posts a day, by board. Posts come at random within `hours`."""
    dice = random.Random(seed)
    for board, rate in rates.items():
        at = START + first_day * DAY
        while (at := at + dice.expovariate(rate / len(hours) / HOUR)) < START + days * DAY:
            if at // HOUR % 24 in hours:
                yield Posting(round(at), board, f"{board}-{int(at // DAY)}-{dice.randrange(9)}")


def random_trace(rates, days, **options):
    boards = {f"b{number}": rate for number, rate in enumerate(rates)}
    return Trace(random_posts(boards, days, **options))


def as_csv(trace):
    rows = (
        f"{board},{thread},{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%SZ}\n"
        for at, board, thread in trace.posts
    )
    return "board,thread,posted_at\n" + "".join(rows)
