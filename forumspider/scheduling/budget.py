"""Keeping to a budget, and dividing one among sites."""

from collections.abc import Sequence
from statistics import fmean

from msgspec import Struct

from forumspider.scheduling.units import HOUR

SAVED_HOURS = 72
"""Quiet hours save up for busy ones, but no more than this many hours of the budget."""
OVERDRAFT = 10
"""Requests by which a visit may run ahead of the budget, since its cost is not known before."""
EQUAL_SHARE = 0.2
"""This much of an overall budget is shared equally, so that a forum that wakes is noticed."""


class Purse(Struct, array_like=True):
    """Earns requests at the budget's rate. Only what was earned is spent, `OVERDRAFT` apart."""

    per_hour: float
    at: float
    credit: float = 0.0

    @property
    def fill(self) -> float:
        """From 0 when empty to 1 when it can hold no more."""
        return self.credit / (self.per_hour * SAVED_HOURS) if self.credit > 0 else 0.0

    @property
    def solvent_at(self) -> float:
        """When the debt, if any, is paid off."""
        return self.at - self.credit * HOUR / self.per_hour

    def earn(self, now: float) -> None:
        if now > self.at:
            earned = (now - self.at) * self.per_hour / HOUR
            self.credit = min(self.credit + earned, self.per_hour * SAVED_HOURS)
            self.at = now

    def pay(self, now: float) -> float:
        """Pay for one request. Returns when it may be sent: `now`, unless the debt is too deep."""
        self.earn(now)
        self.credit -= 1
        if self.credit >= -OVERDRAFT:
            return now
        return self.solvent_at - OVERDRAFT * HOUR / self.per_hour


def share_out(total: float, weights: Sequence[float], limits: Sequence[float]) -> list[float]:
    """Divide `total` by weight. What a site cannot take under its own limit goes to the others."""
    floor = EQUAL_SHARE / (1 - EQUAL_SHARE) * fmean(weights) or 1.0
    claims = [weight + floor for weight in weights]
    claims_left = sum(claims)
    shares = list(limits)
    for site in sorted(range(len(claims)), key=lambda site: limits[site] / claims[site]):
        shares[site] = min(limits[site], total * claims[site] / max(claims_left, claims[site]))
        total -= shares[site]
        claims_left -= claims[site]
    return shares
