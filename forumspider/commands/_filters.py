"""The options that choose posts."""

from argparse import ArgumentParser, Namespace

from forumspider.store.protocols import CrawlState
from forumspider.store.queries import Selection


def add_filters(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("Filters").add_argument
    add("--site", action="append", metavar="ADDRESS", help="only this site (may be repeated)")
    add("--board", action="append", metavar="NAME", help="only this board and those under it")
    add("--author", metavar="NAME", help="only this author, in any letter case")
    add("--since", metavar="DATE", help="written in or after 2024, 2024-03 or 2024-03-05")
    add("--until", metavar="DATE", help="written in or before it")
    add("--deleted", action="store_true", help="also posts that the forum has since deleted")


def selection(state: CrawlState, opts: Namespace) -> Selection:
    from forumspider.corpus.filters import select

    names = ("site", "board", "author", "since", "until", "deleted")
    return select(state, **{name: getattr(opts, name) for name in names})
