"""How soon a host may be asked again. Time is passed in."""

import math
from dataclasses import dataclass

SLOWDOWN = 1.5
"""The first refusal makes the gap at least this many times what it was."""
MARGIN = 1.2
"""On the gap that a pause suggests."""
CALM_RUN = 200
"""Good answers in a row after which a slowed pace eases a little."""
MAX_STRAIN = 8
MAX_CAUTION = 64
MAX_LATENESS = 0.05
"""Of a gap."""


@dataclass
class Pace:
    delay: float
    """The gap between requests, for a site with no rate of its own."""
    max_delay: float = 60
    concurrency: float | None = None
    """If set, a slow host is asked no faster than keeps so many requests open."""
    crawl_delay: float = 0
    paused_until: float = -math.inf
    _last_start: float = -math.inf
    _usual_gap: float = 0
    _latency: float = 0
    _last_latency: float = 0
    _strain: float = 1
    _slowed_gap: float = 0
    _least_slowed_gap: float = 0
    _caution: float = 1
    _good_run: int = 0

    def asked_gap(self, rate: float | None = None) -> float:
        return max(1 / rate if rate else self.delay, self.crawl_delay)

    def gap(self, rate: float | None = None) -> float:
        asked = self.asked_gap(rate)
        needed = max(asked * self._strain, self._slowed_gap * self._caution)
        if self.concurrency and not rate:
            needed = max(needed, self._latency / self.concurrency)
        return max(asked, min(needed, self.max_delay))

    def next_start(self, rate: float | None = None) -> float:
        gap = self.gap(rate)
        # The last request may have reached the host late, having had to connect first.
        lateness = min(self._last_latency, gap * MAX_LATENESS)
        return max(self.paused_until, self._last_start + lateness + gap)

    def started(self, now: float) -> None:
        # An idle spell says nothing of the pace, so a long gap counts as a short one.
        gap = min(now - self._last_start, 2 * self._usual_gap + 0.02)
        self._usual_gap += (gap - self._usual_gap) / 8
        self._last_start = now

    def answered(self, latency: float) -> None:
        self._last_latency = latency
        self._latency = (self._latency + latency) / 2
        self._strain = max(1, self._strain * 0.7)
        self._caution = max(1, self._caution * 0.99)
        self._good_run += 1
        if self._good_run % CALM_RUN == 0:
            self._slowed_gap = max(self._least_slowed_gap, self._slowed_gap * 0.9)

    def failed(self) -> None:
        self._strain = min(MAX_STRAIN, self._strain * 1.5)

    def refused(self, now: float, pause: float, rate: float | None = None) -> None:
        """The host asked for a pause. Afterwards the pace stays lower."""
        # Requests that were already on their way tell nothing new.
        if now >= self.paused_until:
            self._slow_down(pause, self.asked_gap(rate))
        self.paused_until = max(self.paused_until, now + pause)

    def _slow_down(self, pause: float, asked: float) -> None:
        run, self._good_run = max(1, self._good_run), 0
        if not self._least_slowed_gap:
            self._least_slowed_gap = SLOWDOWN * max(asked, self._usual_gap)
        self._slowed_gap = max(
            self._least_slowed_gap,
            # Spread over the requests that earned it, the pause would not have been needed.
            MARGIN * (asked + pause / min(max(run, 20), 60)),
            self._slowed_gap,
        )
        # The sooner the host refuses again, the further off we are. This part wears off, or a
        # host that refuses a few requests at any pace would bring the crawl to a halt.
        self._caution = min(MAX_CAUTION, self._caution * (1 + 1 / run))
