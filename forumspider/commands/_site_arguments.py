"""`-a NAME=VALUE`, for the commands that fetch from a forum but keep nothing of it."""

from argparse import ArgumentParser

from forumspider.failures import BadArgument

_NAMES = ("profile", "timezone", "rate")


def add_site_arguments(parser: ArgumentParser) -> None:
    names = ", ".join(_NAMES)
    parser.add_argument(
        "-a", dest="given", action="append", default=[], metavar="NAME=VALUE", help=names
    )


def site_arguments(command: str, pairs: list[str]) -> dict[str, str]:
    given = {name: value for name, _, value in (pair.partition("=") for pair in pairs)}
    for name in given.keys() - set(_NAMES):
        message = f"{command} has no argument {name!r}; it takes {', '.join(_NAMES)}."
        raise BadArgument(message)
    return given
