"""Which boards are left to the home page, and the pace at which the budget is just spent.

Polling a page with rate r every T seconds costs 1/T requests and r·T/2 seconds of delay a second.
For a given number of requests the delay is least with T = scale/√r, at one scale for all pages.
"""

from collections.abc import Mapping
from math import expm1, sqrt
from typing import NamedTuple

BUSY_POSTS = 1.2
"""A board with this many posts in its own interval gains nothing from the home page's word."""
SEARCH_STEPS = 12


class Demand(NamedTuple):
    rate: float
    """Posts a second."""
    weight: float
    reported: bool
    doubted: bool


class Allotment(NamedTuple):
    scale: float
    covered: frozenset[str]
    """The boards that are opened when the home page shows a change."""


def allot(
    demands: Mapping[str, Demand], per_second: float, longest: float, home_pages: int
) -> Allotment:
    """The smallest scale that the budget pays for, by bisection."""
    weights = [demand.weight for demand in demands.values()]
    low, high = max(weights) / per_second / 2, 4 * sum(weights) / per_second
    for _ in range(SEARCH_STEPS):
        scale = sqrt(low * high)
        if _spending(demands, scale, longest, home_pages) > per_second:
            low = scale
        else:
            high = scale
    return Allotment(high, frozenset(_covered(demands, high, home_pages)))


def _covered(demands: Mapping[str, Demand], scale: float, home_pages: int) -> dict[str, Demand]:
    quiet = {
        key: demand
        for key, demand in demands.items()
        if demand.reported and demand.rate * scale < BUSY_POSTS * demand.weight
    }
    return quiet if len(quiet) > home_pages else {}


def _spending(
    demands: Mapping[str, Demand], scale: float, longest: float, home_pages: int
) -> float:
    covered = _covered(demands, scale, home_pages)
    spending = sum(
        max(demand.weight / scale, 1 / longest)
        for key, demand in demands.items()
        if demand.doubted or key not in covered
    )
    if covered:
        interval = scale / sqrt(sum(demand.weight**2 for demand in covered.values()) / home_pages)
        openings = -sum(expm1(-demand.rate * interval) for demand in covered.values())
        spending += (home_pages + openings) / interval
    return spending
