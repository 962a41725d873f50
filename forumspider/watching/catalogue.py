"""The forums that are to be watched, by whichever worker: the stored and the enrolled."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from forumspider.fleet.hosts import leased_host
from forumspider.fleet.roster import Enrolment, Roster
from forumspider.store.protocols import Store
from forumspider.store.records import SiteRecord
from forumspider.urls.passwords import split_password
from forumspider.visits.ids import site_key


def watched_address(site: SiteRecord) -> str:
    """The whole forum if it was ever read whole; else only the part that was asked for."""
    return site.home if site.lists else site.address


@dataclass(frozen=True)
class Entry:
    address: str
    host: str
    site_id: str | None
    enrolment: Enrolment | None = None

    @property
    def arguments(self) -> dict[str, str]:
        return self.enrolment.arguments if self.enrolment else {"site": self.address}


class Catalogue:
    """An enrolment stands in for its stored site. What is paused or dropped is left out."""

    def __init__(self, store: Store) -> None:
        roster = Roster(store)
        self.revision = roster.revision()
        leaves, enrolments = roster.leaves(), roster.enrolments()
        self.enrolled: dict[str, Entry] = {}
        """By the key of the address."""
        self.stored: dict[str, Entry] = {}
        """By the site's id."""
        ids: dict[str, str] = {}
        for site in store.sites():
            ids |= {key: site.id for key in site.keys if key in enrolments}
            if leaves.keys().isdisjoint([site.id, *site.keys]):
                self.add_stored(site.id, watched_address(site))
            else:
                leaves[site.id] = "paused"
        for key, enrolment in enrolments.items():
            address, site_id = enrolment.arguments["site"], ids.get(key)
            if not (enrolment.left_out or key in leaves or site_id in leaves):
                self.enrolled[key] = Entry(address, leased_host(address), site_id, enrolment)
                self.stored.pop(site_id or "", None)

    def add_stored(self, site_id: str, address: str) -> None:
        self.stored[site_id] = Entry(address, leased_host(address), site_id)

    def by_host(self) -> dict[str, list[Entry]]:
        hosts = defaultdict(list)
        for entry in (*self.enrolled.values(), *self.stored.values()):
            hosts[entry.host].append(entry)
        return dict(hosts)


def enrol(store: Store, sites: Iterable[Mapping[str, str]]) -> None:
    """A password stays out of the store. An enrolment that is under way is not disturbed."""
    roster = Roster(store)
    pending, now, new = roster.enrolments(), roster.now(), {}
    for site in sites:
        arguments = {**site, "site": split_password(site["site"])[0]}
        key = site_key(arguments["site"])
        if key not in pending or pending[key].left_out or pending[key].arguments != arguments:
            new[key] = Enrolment(arguments, now)
    if new:
        roster.enrol(new)
