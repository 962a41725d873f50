"""`-a NAME=VALUE`, for the commands that read a forum's pages but are no crawl."""

from argparse import ArgumentParser
from collections.abc import Iterable

from forumspider.commands._base import add_pairs
from forumspider.failures import BadArgument

_NAMES = ("profile", "timezone", "rate")


def add_site_arguments(parser: ArgumentParser) -> None:
    add_pairs(parser, "-a", dest="given", help=", ".join(_NAMES))
    # It replaces Scrapy's option of that name, which would write timings over the user's file.
    parser.add_argument(
        "--profile",
        dest="given",
        action="append",
        type=lambda name: ("profile", name),
        metavar="FILE",
        help="the same as -a profile=FILE",
    )
    parser.set_defaults(profile=None)


def site_arguments(command: str, pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    given = dict(pairs)
    for name in given.keys() - set(_NAMES):
        raise BadArgument(f"{command} has no argument {name!r}; it takes {', '.join(_NAMES)}.")
    return given
