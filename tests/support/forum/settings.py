"""Everything about a test forum that is not its content."""

from dataclasses import dataclass, field
from typing import Literal

from tests.support.forum.addresses import Addresses, InPath
from tests.support.forum.languages import ENGLISH, Language
from tests.support.forum.themes.base import Theme
from tests.support.forum.themes.cards import Cards


@dataclass
class Settings:
    theme: Theme = field(default_factory=Cards)
    addresses: Addresses = field(default_factory=InPath)
    language: Language = ENGLISH
    timezone: str = "UTC"
    times: Literal["absolute", "today", "ago"] = "absolute"
    """ "today" writes "Yesterday 23:50"; "ago" writes "3 hours ago" in lists, for a month."""
    machine_times: bool = False
    """Whether a time also stands in an attribute."""
    home: Literal["boards", "menu", "blog", "latest", "boardless"] = "boards"
    """ "menu" and "blog" name no board in the page's body; "latest" lists all threads."""
    folder: str = "/"
    """Where the forum lives."""
    neighbours: dict[str, str] = field(default_factory=dict)
    """Menu entries that lead out of the forum: label and href."""
    links: Literal["rooted", "relative", "base"] = "rooted"
    """`/forum/x`, `../x`, or `./x` under a <base>."""
    threads_per_page: int = 8
    posts_per_page: int = 10
    order: Literal["last_reply", "started", "title"] = "last_reply"
    past_the_end: Literal["last", "first", "empty", "missing"] = "last"
    endless: bool = False
    """Whether the last page has a next link too."""
    pins_on_every_page: bool = False
    sums_up: bool = True
    """Whether a board's row counts its sub-boards in."""
    lists_sub_boards_threads: bool = False
    latest_list: bool = False
    """Whether the menu offers a list of all threads, beside the boards."""
    post_ids: bool = True
    session_parameter: str | None = None
    """Every response puts a fresh id into its links, under this name."""
    encoding: str = "utf-8"
    declared_encoding: str | None = None
    """Named in a meta tag only, in place of `encoding` in the header."""
    robots: str | None = "User-agent: *\nDisallow: /private/\n"
