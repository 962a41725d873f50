"""Judge the three crawls' pages by one reader, whatever each crawl made of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from forumspider.breadth.hauls import Haul, Novelty, Onlooker, haul_of
from forumspider.breadth.spool import Slot, Spool
from forumspider.comparing.meter import Meter, Trip
from forumspider.comparing.results import Run
from forumspider.filtering.shapes import Yield
from forumspider.visits.report import Report


@dataclass
class Trial:
    """One crawl, as it ran."""

    name: str
    meter: Meter
    report: Report
    seconds: float
    drops: Counter[str]
    stored: set[int]
    reader: str | None
    """`Reader.saved`."""


class Judge:
    def __init__(self, trials: Sequence[Trial], spool: Spool, timezone: str | None) -> None:
        self.posts: set[int] = set().union(*(trial.stored for trial in trials))
        saved = max(trials, key=lambda trial: len(trial.stored)).reader or ""
        self._onlooker, self._spool = Onlooker(lambda: saved, timezone), spool
        self._hauls: dict[str, Haul] = {}

    def score(self, trial: Trial, pace: float) -> Run:
        meter, report = trial.meter, trial.report
        novelty, requests = Novelty(), Counter[Yield]()
        found: set[int] = set()
        curve = [(0, 0)]
        for trip in meter.trips:
            requests[self._yield_of(trip, novelty, found)] += trip.requests
            if len(found) > curve[-1][1]:
                curve.append((requests.total(), len(found)))
        if curve[-1][0] < meter.requests:
            curve.append((meter.requests, len(found)))
        useful, duplicate = requests[Yield.NEW], requests[Yield.COPY]
        return Run(
            name=trial.name,
            requests=meter.requests,
            bytes=meter.bytes,
            seconds=round(max(trial.seconds, pace * meter.requests), 2),
            posts=len(found),
            coverage=_share(len(found), len(self.posts)),
            useful=_share(useful, meter.requests),
            duplicate=_share(duplicate, meter.requests),
            noisy=_share(meter.requests - useful - duplicate, meter.requests),
            finished=not report.stopped and not report.message,
            message=report.message,
            drops=dict(trial.drops.most_common()),
            curve=curve,
        )

    def _yield_of(self, trip: Trip, novelty: Novelty, found: set[int]) -> Yield:
        if trip.page is None:
            return Yield.COPY if trip.repeats else Yield.NOTHING
        haul = self._haul(trip.page)
        found |= haul.posts
        return novelty.judge(haul)

    def _haul(self, slot: Slot) -> Haul:
        if slot.url not in self._hauls:
            document = self._spool.get(slot)
            haul = haul_of(self._onlooker.read(document), document)
            # What no crawl would store, such as a blog's comments, is no find.
            self._hauls[slot.url] = replace(haul, posts=haul.posts & self.posts)
        return self._hauls[slot.url]


def _share(part: int, whole: int) -> float:
    return round(part / whole, 4) if whole else 0.0
