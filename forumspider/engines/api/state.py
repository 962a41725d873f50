"""What a JSON reader keeps between visits."""

from typing import Self

import msgspec
from msgspec import Struct


class Way(Struct, frozen=True, omit_defaults=True):
    """One way to read an engine. Versions, extensions and robots.txt decide which ones work."""

    starts: tuple[str, ...]
    """Relative to the forum's home."""
    embedded: bool = False
    """Fetch the ordinary pages, and read the JSON that they carry for their own scripts."""
    by_posts: bool = False
    """Flarum 2 leaves the posts out of a discussion, so ask for them by themselves."""


class Board(Struct, omit_defaults=True):
    name: str
    path: str
    """Of its page, relative to the forum's home."""
    parent: str | None = None
    about: str | None = None
    """The key of the Discourse topic that describes it."""
    by_activity: bool = True
    """Its default view lists all its threads."""


class State(Struct, omit_defaults=True):
    api: str
    """The engine. As the first field, it also tells this text from a profile."""
    home: str
    way: Way
    boards: dict[str, Board] = {}
    """By key, since a row or a thread may give no more than its board's id."""

    @classmethod
    def load(cls, saved: str) -> Self:
        return msgspec.json.decode(saved, type=cls)

    def dump(self) -> str:
        return msgspec.json.encode(self).decode()
