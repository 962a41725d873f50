"""The fleet's health for a terminal."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from forumspider.console.text import counted, duration, printable
from forumspider.fleet.health import Health, SiteHealth

SITES_SHOWN = 50


def health_lines(health: Health) -> Iterator[str]:
    lines = (*_workers(health), *_backlog(health), *_troubles(health))
    return (printable(line.replace("\n", " ")) for line in lines)


def complaint(health: Health) -> str | None:
    """What `--check` fails with."""
    faults = []
    if dead := len(health.dead):
        faults.append(f"{counted(dead, 'dead worker')} (`forumspider deploy` starts new ones)")
    if stale := len(health.stale):
        faults.append(f"{counted(stale, 'stale site')} (mend the cause, or pause or drop them)")
    return f"The check failed: {' and '.join(faults)}." if faults else None


def _workers(health: Health) -> Iterator[str]:
    dead = len(health.dead)
    yield f"Workers: {len(health.workers) - dead} running" + (f", {dead} dead" if dead else "")
    for worker in health.workers:
        state = counted(worker.sites, "site") if worker.alive else "DEAD"
        name = f"{worker.machine}, pid {worker.pid}, {worker.job}"
        yield f"  {name}: {state}, last seen {_ago(health, worker.seen_at)}"


def _backlog(health: Health) -> Iterator[str]:
    states = Counter(site.leave or "in the watch" for site in health.sites)
    yield "Sites: " + (", ".join(f"{n:,} {state}" for state, n in states.most_common()) or "none")
    backlog = health.backlog
    yield (
        f"Backlog: {counted(backlog.first_visits, 'site')} not yet read through, "
        f"{counted(backlog.threads, 'thread')} to read, "
        f"{counted(backlog.unowned, 'site')} with no worker"
    )


def _troubles(health: Health) -> Iterator[str]:
    groups = {
        "Failing": [site for site in health.sites if site.failure and not site.leave],
        "Stale": health.stale,
        "Paused": [site for site in health.sites if site.leave == "paused"],
    }
    for heading, sites in groups.items():
        if sites:
            yield f"{heading}: {counted(len(sites), 'site')}"
        for site in sites[:SITES_SHOWN]:
            yield f"  {site.site}: {site.failure if heading == 'Failing' else _age(health, site)}"
        if more := sites[SITES_SHOWN:]:
            yield f"  {len(more):,} more: --json lists them all"


def _age(health: Health, site: SiteHealth) -> str:
    return f"last read {_ago(health, site.read_at)}" if site.read_at else "never read through"


def _ago(health: Health, time: datetime) -> str:
    return f"{duration(max((health.at - time).total_seconds(), 0))} ago"
