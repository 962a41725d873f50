"""The spider's arguments, sorted into those for the whole watch and those for one site."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass

from forumspider.arguments import for_visit
from forumspider.failures import BadArgument
from forumspider.fleet.listed_sites import ListedSite, listed_sites
from forumspider.visits import options
from forumspider.watching import wishes
from forumspider.watching.wishes import Wishes, parse_budget

logger = logging.getLogger(__name__)

NAMES = (*options.NAMES, *wishes.NAMES, "total_budget", "sites")


@dataclass(frozen=True)
class WatchRequest:
    sites: list[dict[str, str]]
    """The arguments of each site to be added. An address keeps its password."""
    for_all: dict[str, str]
    """Wishes that came with no site."""
    total_budget: float | None
    faults: int = 0
    """Lines of the sites file that cannot be used. Each has been logged."""

    @classmethod
    def parse(cls, arguments: Mapping[str, str]) -> "WatchRequest":
        given = {name: str(value) for name, value in arguments.items()}
        for name in given.keys() - NAMES:
            hint = options.suggestion(name, NAMES) or f"; the arguments are {', '.join(NAMES)}."
            raise BadArgument(f"There is no argument {name!r}{hint}")
        total = parse_budget("total_budget", given.pop("total_budget", ""))
        Wishes.parse(given)
        if "sites" in given:
            listed = _listed(given)
            sites = [site.arguments for site in listed if not site.fault]
            return cls(sites, {}, total, len(listed) - len(sites))
        if given.keys() <= set(wishes.NAMES):
            return cls([], given, total)
        return cls([_checked(given)], {}, total)


def _checked(given: Mapping[str, str]) -> dict[str, str]:
    Wishes.parse(given)
    crawl = {name: value for name, value in given.items() if name not in wishes.NAMES}
    return {**given, **for_visit(crawl), "site": given["site"].strip()}


def _listed(given: Mapping[str, str]) -> list[ListedSite]:
    sites = listed_sites(given, (*options.NAMES, *wishes.NAMES), _checked)
    if all(site.fault for site in sites):
        raise BadArgument(sites[0].fault)
    for site in sites:
        if site.fault:
            logger.warning("%s", site.fault)
    return sites
