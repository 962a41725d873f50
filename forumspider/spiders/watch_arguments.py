"""The spider's arguments, sorted into those for the whole watch and those for one site."""

from collections.abc import Mapping
from dataclasses import dataclass

from forumspider.failures import CrawlError, Outcome
from forumspider.spiders.arguments import for_visit
from forumspider.visits import options
from forumspider.watching import wishes
from forumspider.watching.wishes import Wishes, parse_budget

NAMES = (*options.NAMES, *wishes.NAMES, "total_budget")


@dataclass(frozen=True)
class WatchRequest:
    sites: list[dict[str, str]]
    """The arguments of each site to be added. An address keeps its password."""
    for_all: dict[str, str]
    """Wishes that came with no site."""
    total_budget: float | None

    @classmethod
    def parse(cls, arguments: Mapping[str, str]) -> "WatchRequest":
        given = {name: str(value) for name, value in arguments.items()}
        for name in given.keys() - NAMES:
            hint = options.suggestion(name, NAMES) or f"; the arguments are {', '.join(NAMES)}."
            raise CrawlError(Outcome.BAD_ARGUMENT, f"There is no argument {name!r}{hint}")
        total = parse_budget("total_budget", given.pop("total_budget", ""))
        Wishes.parse(given)
        crawl = {name: value for name, value in given.items() if name not in wishes.NAMES}
        if not crawl:
            return cls([], given, total)
        return cls([given | for_visit(crawl) | {"site": given["site"].strip()}], {}, total)
