"""What a person tells the watch. Every worker hears of it through the store."""

from collections.abc import Mapping, Sequence

from forumspider.arguments import names_a_file
from forumspider.corpus.naming import bare, find_site
from forumspider.failures import BadArgument
from forumspider.fleet.roster import Leave, Roster
from forumspider.store.protocols import Store
from forumspider.urls.passwords import split_password
from forumspider.visits.ids import site_key
from forumspider.watching.arguments import WatchRequest
from forumspider.watching.catalogue import enrol

_LIST_ENDINGS = (".txt", ".csv", ".tsv")


def requested_sites(
    names: Sequence[str], given: Mapping[str, str]
) -> tuple[list[dict[str, str]], int]:
    """The arguments of each address and of each file's lines, and how many lines are faulty."""
    if "total_budget" in given:
        raise BadArgument("total_budget is a worker's: give it to watch.")
    named = ({"sites" if names_a_file(one, *_LIST_ENDINGS) else "site": one} for one in names)
    requests = [WatchRequest.parse({**given, **one}) for one in named]
    sites = [site for request in requests for site in request.sites]
    for site in sites:
        address, login = split_password(site["site"])
        if login:
            cure = "give it to `crawl watch -a site=` itself"
            message = f"{address} comes with a password, which the store does not keep: {cure}."
            raise BadArgument(message)
    return sites, sum(request.faults for request in requests)


def add_sites(store: Store, sites: Sequence[Mapping[str, str]]) -> None:
    """A site that was dropped comes back. One that is paused stays so."""
    keys = {site_key(site["site"]) for site in sites}
    for stored in store.sites():
        if not keys.isdisjoint(stored.keys):
            keys.add(stored.id)
    roster = Roster(store)
    enrol(store, sites)
    leaves = roster.leaves()
    roster.set_leave([key for key in keys if leaves.get(key) == "dropped"], None)


def set_leave(store: Store, names: Sequence[str], leave: Leave | None) -> list[str]:
    """Nothing changes unless every name is known. Returns the names as the store has them."""
    roster = Roster(store)
    enrolments = roster.enrolments()
    unstored = enrolments.keys() | roster.leaves().keys()
    found = [_keys(store, name, unstored) for name in names]
    keys = [key for site in found for key in site]
    if leave is None:
        for site in found:
            if site[0] not in enrolments and store.site(site[0]) is None:
                message = f"{site[0]} was never read: `forumspider sites add` brings it back."
                raise BadArgument(message)
    if leave == "dropped":
        roster.withdraw(keys)
    roster.set_leave([site[0] for site in found] if leave else keys, leave)
    return [site[0] for site in found]


def _keys(store: Store, name: str, unstored: set[str]) -> list[str]:
    """The one under which its leave is kept comes first."""
    key = bare(name)
    site = store.site(key)
    if site is None and key in unstored:
        return [key]
    site = site or find_site(store, name)
    return [site.id, *site.keys]
