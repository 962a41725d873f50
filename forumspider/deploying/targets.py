"""The nodes in scrapy.cfg, and what is to run on each."""

import configparser
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from scrapyd_client.utils import _get_targets

from forumspider.console.text import redact
from forumspider.failures import BadArgument
from forumspider.watching.arguments import NAMES

MOST_WORKERS = 256


@dataclass(frozen=True)
class Target:
    name: str
    url: str
    project: str
    username: str | None
    password: str = field(repr=False)
    workers: int
    job: tuple[tuple[str, str], ...]
    """The workers' arguments and settings, as schedule.json takes them."""


def read_targets(names: Sequence[str]) -> list[Target]:
    """Those named, or else all."""
    try:
        sections = _get_targets()
    except configparser.Error as error:
        # Its own words would quote the line, which may hold a password.
        cure = "write % as %%, and indent the later lines of a value"
        raise BadArgument(f"scrapy.cfg cannot be read ({type(error).__name__}): {cure}.") from None
    if not sections:
        raise BadArgument("scrapy.cfg names no node: add a section [deploy:NAME] with its url.")
    for name in set(names) - sections.keys():
        raise BadArgument(f"scrapy.cfg has no target {name!r}: choose from {', '.join(sections)}.")
    targets = [_target(name, sections[name]) for name in dict.fromkeys(names or sections)]
    if len({(target.url, target.project) for target in targets}) < len(targets):
        raise BadArgument("Two targets in scrapy.cfg have the same url: remove one.")
    return targets


def _target(name: str, section: Mapping[str, str]) -> Target:
    url, workers = section.get("url", "").rstrip("/"), section.get("workers", "1")
    if not url.startswith(("http://", "https://")):
        raise BadArgument(f"The target {name} needs a url, such as http://10.0.0.11:6800/.")
    if not workers.isdecimal() or int(workers) > MOST_WORKERS:
        raise BadArgument(f"The target {name} has workers = {workers}: give 0 to {MOST_WORKERS}.")
    arguments, settings = _pairs(name, section, "arguments"), _pairs(name, section, "settings")
    for unknown in dict(arguments).keys() - NAMES:
        raise BadArgument(f"The target {name} gives {unknown!r}, which is no argument of watch.")
    return Target(
        name,
        url,
        section.get("project", "forumspider"),
        section.get("username"),
        section.get("password", ""),
        int(workers),
        (*arguments, *(("setting", "=".join(pair)) for pair in settings)),
    )


def _pairs(name: str, section: Mapping[str, str], option: str) -> list[tuple[str, str]]:
    pairs = []
    for line in filter(None, map(str.strip, section.get(option, "").splitlines())):
        key, equals, value = (part.strip() for part in line.partition("="))
        if not equals:
            raise BadArgument(
                f"The target {name} has {option} that are not NAME=VALUE, one a line."
            )
        if redact(value) != value:
            raise BadArgument(
                f"The target {name} has a password in {key}, and scrapyd logs every job's"
                f" {option}: give it in scrapyd's environment instead."
            )
        pairs.append((key, value))
    return pairs
