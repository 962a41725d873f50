"""A posting rate that follows the forum: exponential smoothing on three time scales."""

from math import exp

from msgspec import Struct

from forumspider.scheduling.units import DAY, MINUTE

BURST_SPAN = 40 * MINUTE
RECENT_SPAN = 1.5 * DAY
USUAL_SPAN = 30 * DAY
QUIETEST_RATE = 0.2 / USUAL_SPAN
GUESS_POSTS = 1.0
"""A guessed rate counts for this many observed posts, so that real ones soon outweigh it."""

BLEND_STEP = 1 / 400
SMALLEST_SHARE = 0.01


class Activity(Struct, array_like=True):
    """Posts a second, as they stood at `at`."""

    at: float
    burst: float
    recent: float
    posts: float
    seconds: float
    """`posts` in `seconds` of watching, both fading, make the usual rate."""

    @classmethod
    def guessed(cls, rate: float, now: float) -> "Activity":
        rate = max(rate, QUIETEST_RATE)
        seconds = min(GUESS_POSTS / rate, USUAL_SPAN)
        return cls(now, 0.0, rate, rate * seconds, seconds)

    @property
    def usual(self) -> float:
        return self.posts / self.seconds + QUIETEST_RATE

    def advance(self, now: float) -> None:
        """Let time pass with no post."""
        elapsed = now - self.at
        if elapsed <= 0:
            return
        kept = exp(-elapsed / USUAL_SPAN)
        self.at = now
        self.burst *= exp(-elapsed / BURST_SPAN)
        self.recent *= exp(-elapsed / RECENT_SPAN)
        self.posts *= kept
        self.seconds = self.seconds * kept + USUAL_SPAN * (1 - kept)

    def add(self, posted_at: float, posts: float = 1.0) -> None:
        self.advance(posted_at)
        age = self.at - posted_at
        self.burst += posts * exp(-age / BURST_SPAN) / BURST_SPAN
        self.recent += posts * exp(-age / RECENT_SPAN) / RECENT_SPAN
        self.posts += posts * exp(-age / USUAL_SPAN)

    @classmethod
    def total(cls, parts: list[tuple["Activity", float]], now: float) -> "Activity":
        """The sum of several activities, each times its factor."""
        total = cls(now, 0.0, 0.0, 0.0, 0.0)
        total.seconds = max((part.seconds for part, _ in parts), default=USUAL_SPAN)
        for part, factor in parts:
            part.advance(now)
            total.burst += factor * part.burst
            total.recent += factor * part.recent
            total.posts += factor * part.usual * total.seconds
        return total


class Blend(Struct, array_like=True):
    """How far each time scale foretells this forum's posts. The shares add up to one.

    Where replies follow each other quickly `burst` grows; where posts come at random it fades,
    so that no requests are spent on chasing noise.
    """

    burst: float = 0.1
    recent: float = 0.1
    usual: float = 0.8

    def steady_rate(self, activity: Activity) -> float:
        """The expected rate, bursts and the time of day apart."""
        return self.recent * activity.recent + self.usual * activity.usual

    def learn(self, activity: Activity, rhythm: float) -> None:
        """A post came just now: credit each scale with its part in expecting it (online EM)."""
        burst = self.burst * activity.burst
        recent = self.recent * activity.recent * rhythm
        expected = burst + recent + self.usual * activity.usual * rhythm
        self.burst = _nudge(self.burst, burst / expected)
        self.recent = _nudge(self.recent, recent / expected)
        self.usual = max(1 - self.burst - self.recent, SMALLEST_SHARE)


def _nudge(share: float, towards: float) -> float:
    return max(share + BLEND_STEP * (towards - share), SMALLEST_SHARE)
