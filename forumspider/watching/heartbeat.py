"""A worker's sign of life, and what it learns in return: how many share the work."""

from dataclasses import dataclass
from datetime import timedelta
from math import ceil

from forumspider import __version__
from forumspider.fleet.roster import Roster, Worker
from forumspider.store.leases import Holder
from forumspider.store.protocols import Store

MOURNED = timedelta(days=1)
"""So long a dead worker is shown, unless a new one on its machine takes its place."""


@dataclass(frozen=True)
class Outlook:
    others: list[Worker]
    """The other workers that live."""
    wanted: frozenset[str]
    """Hosts for which a crawl is waiting."""
    revision: str

    def quota(self, hosts: int) -> int:
        return ceil(hosts / (len(self.others) + 1))


class Heartbeat:
    def __init__(self, holder: Holder, seconds: float) -> None:
        self._holder, self._term = holder, timedelta(seconds=seconds)
        self._last: Worker | None = None

    def beat(self, store: Store, hosts: int, sites: int) -> Outlook:
        roster, me = Roster(store), self._holder
        now, first = roster.now(), self._last is None
        self._last = Worker(
            holder=me,
            version=__version__,
            seen_at=now,
            expires_at=now + self._term,
            hosts=hosts,
            sites=sites,
        )
        roster.report(self._last)
        others = [worker for worker in roster.workers() if worker.holder != me]
        dead = [worker for worker in others if not worker.is_live(now, me)]
        replaced = [worker for worker in dead if first and worker.holder.machine == me.machine]
        if gone := replaced[:1] + [worker for worker in dead if now - worker.seen_at > MOURNED]:
            roster.strike_off(gone)
        wants = roster.wants()
        live = {host for host, want in wants.items() if want.is_live(now, me)}
        if forsaken := wants.keys() - live:
            roster.stop_wanting(forsaken)
        return Outlook(
            [worker for worker in others if worker not in dead],
            frozenset(host for host in live if wants[host].holder != me),
            roster.revision(),
        )

    def end(self, store: Store) -> None:
        if self._last:
            Roster(store).strike_off([self._last])
