"""Is the fleet well? The workers, the backlog, and the sites that fail or fall behind."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from msgspec import DecodeError, Struct

from forumspider.console.text import redact
from forumspider.fleet.hosts import leased_host
from forumspider.fleet.identity import live_holders
from forumspider.fleet.roster import Enrolment, Roster
from forumspider.scheduling.state import SiteSchedule
from forumspider.store.leases import Holder
from forumspider.store.protocols import Store
from forumspider.store.records import RunRecord, SiteRecord


class WorkerHealth(Struct):
    machine: str
    pid: int
    job: str
    version: str
    alive: bool
    seen_at: datetime
    sites: int


class SiteHealth(Struct):
    site: str
    held_by: str | None = None
    read_at: datetime | None = None
    """When a visit last went well."""
    known_since: datetime | None = None
    failure: str = ""
    leave: str | None = None
    enrolled: bool = False
    """It was added to the watch, and is not in the store yet."""
    stale: bool = False


class Backlog(Struct):
    first_visits: int
    """Sites that no visit has read through yet."""
    unowned: int
    """Sites that no worker or crawl holds."""
    threads: int
    """Listed, and not yet read as they now are."""


class Health(Struct):
    at: datetime
    workers: list[WorkerHealth]
    backlog: Backlog
    sites: list[SiteHealth]

    @property
    def is_watched(self) -> bool:
        return bool(self.workers) or any(site.leave or site.enrolled for site in self.sites)

    @property
    def dead(self) -> list[WorkerHealth]:
        return [worker for worker in self.workers if not worker.alive]

    @property
    def stale(self) -> list[SiteHealth]:
        return [site for site in self.sites if site.stale]


def fleet_health(
    store: Store, asker: Holder, stale_after: float, only: Sequence[SiteRecord] = ()
) -> Health:
    """Of all the sites, or of `only` those."""
    roster = Roster(store)
    now, enrolments, leaves = roster.now(), roster.enrolments(), roster.leaves()
    holders = {host: str(holder) for host, holder in live_holders(store.leases, asker).items()}
    owed, sites, threads = store.queries.owed_threads(), [], 0
    for record in only or store.sites():
        site = _stored(store, record)
        site.held_by = holders.get(leased_host(record.home or record.address))
        for key in (record.id, *record.keys):
            site.leave = site.leave or leaves.get(key)
            if (enrolment := enrolments.pop(key, None)) and enrolment.left_out:
                site.failure = enrolment.failure
        threads += 0 if site.leave else owed.get(record.id, 0)
        sites.append(site)
    for key, enrolment in () if only else enrolments.items():
        sites.append(_enrolled(key, enrolment, holders.get(leased_host(key)), leaves.get(key)))
    for site in sites:
        site.failure = redact(site.failure)
        site.stale = _is_stale(site, now - timedelta(seconds=stale_after))
    watched = [site for site in sites if not site.leave]
    unread = sum(site.read_at is None for site in watched)
    backlog = Backlog(unread, sum(site.held_by is None for site in watched), threads)
    return Health(now, _workers(roster, now, asker), backlog, sites)


def _workers(roster: Roster, now: datetime, asker: Holder) -> list[WorkerHealth]:
    return [
        WorkerHealth(
            worker.holder.machine,
            worker.holder.pid,
            worker.holder.job,
            worker.version,
            worker.is_live(now, asker),
            worker.seen_at,
            worker.sites,
        )
        for worker in sorted(roster.workers(), key=lambda worker: worker.id)
    ]


def _stored(store: Store, record: SiteRecord) -> SiteHealth:
    runs, site = store.runs(record.id), SiteHealth(record.id)
    times = [run.finished_at for run in runs if run.finished_at and _went_well(run)]
    site.known_since = runs[-1].started_at if runs else None
    schedule = _schedule(store, record.id)
    if schedule and schedule.polled_at:
        times.append(datetime.fromtimestamp(schedule.polled_at, UTC))
    site.read_at = max(times, default=None)
    last = next((run for run in runs if run.finished_at and not run.stopped), None)
    crawled_at = last.finished_at if last else None
    if last and crawled_at and (site.read_at is None or crawled_at >= site.read_at):
        site.failure = last.message
    if schedule and schedule.failure:
        overtaken = crawled_at and crawled_at.timestamp() > schedule.retry_at
        site.failure = site.failure if overtaken else schedule.failure
    return site


def _schedule(store: Store, site_id: str) -> SiteSchedule | None:
    with suppress(DecodeError):
        if text := store.schedule(site_id):
            return SiteSchedule.load(text)
    return None


def _went_well(run: RunRecord) -> bool:
    """A few pages that fail do not make a forum stale."""
    read_some = run.counts.get("pages", 0) > run.counts.get("failed", 0) > 0
    return not run.stopped and (
        run.outcome == "complete" or (run.outcome == "partial" and read_some)
    )


def _enrolled(key: str, enrolment: Enrolment, holder: str | None, leave: str | None) -> SiteHealth:
    return SiteHealth(key, holder, None, enrolment.added_at, enrolment.failure, leave, True)


def _is_stale(site: SiteHealth, limit: datetime) -> bool:
    """A first crawl may take days, and is not stale while it goes on."""
    if site.leave or (site.read_at is None and site.held_by and not site.failure):
        return False
    since = site.read_at or site.known_since
    return since is None or since < limit
