"""`-a sites=FILE`: the arguments of each forum that the file names."""

import logging
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from forumspider.failures import BadArgument, CrawlError
from forumspider.urls.passwords import split_password
from forumspider.visits.ids import site_key

if TYPE_CHECKING:
    from forumspider.fleet.sites_file import Row

logger = logging.getLogger(__name__)

PATHS = ("profile", "cookies", "login", "archive")
_STAND_IN = "https://forum.example.org"

Check = Callable[[Mapping[str, str]], dict[str, str]]
"""From typed arguments to a visit's. Raises CrawlError."""


@dataclass
class ListedSite:
    typed: str
    """The address, with its password if it has one."""
    arguments: dict[str, str]
    fault: str = ""
    """Why its line cannot be used. That costs the other lines nothing."""


def listed_sites(
    given: Mapping[str, str], names: Collection[str], check: Check
) -> list[ListedSite]:
    """The other given arguments hold for every line that has no value of its own."""
    from forumspider.fleet.sites_file import read_sites

    if "site" in given:
        raise BadArgument("Give either site or sites, not both.")
    name = given["sites"].strip()
    if not name or "://" in name:
        message = "sites= takes a file with one forum a line; for one address, give site=URL."
        raise BadArgument(message)
    common = {one: value for one, value in given.items() if one != "sites"}
    check({**common, "site": _STAND_IN})
    path = Path(name).expanduser()
    file = read_sites(path, names)
    for note in file.notes:
        logger.info("In %s, %s.", path.name, note)
    firsts: dict[str, Row] = {}
    sites = [_listed(row, path, common, check, firsts) for row in file.rows]
    return [site for site in sites if site]


def _listed(
    row: "Row", path: Path, common: Mapping[str, str], check: Check, firsts: "dict[str, Row]"
) -> ListedSite | None:
    """None for a line that repeats another."""
    typed, fault = row.arguments.get("site", ""), row.fault
    if not fault:
        try:
            arguments = check({**common, **_beside(path, row.arguments)})
        except CrawlError as error:
            fault = str(error)
        else:
            first = firsts.setdefault(site_key(split_password(typed)[0]), row)
            if first is row:
                return ListedSite(typed, arguments)
            if first.arguments | {"site": ""} == row.arguments | {"site": ""}:
                return None
            fault = f"Line {first.line} names this forum with other arguments; remove one."
    return ListedSite(
        typed.rpartition("@")[2][:200], {}, f"Line {row.line} of {path.name}: {fault}"
    )


def _beside(path: Path, arguments: Mapping[str, str]) -> dict[str, str]:
    """A relative path starts at the list's folder."""
    return {
        name: str(path.parent / Path(value).expanduser())
        if name in PATHS and value.lower() != "learn"
        else value
        for name, value in arguments.items()
    }
