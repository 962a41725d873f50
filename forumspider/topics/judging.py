"""What a judge is shown, what it learns of a site, and what it answers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

if TYPE_CHECKING:
    from forumspider.topics.encoder import Array

NO_BOARD = ""
Embed = Callable[[Sequence[str]], "Array"]
"""One vector of length 1 for each text. It blocks."""


@dataclass(frozen=True, slots=True)
class Heading:
    """A thread as its list shows it."""

    id: str
    board: str
    title: str
    posts: int = 1


@dataclass(slots=True)
class Shelf:
    """A board, with some of its threads."""

    id: str
    name: str = ""
    description: str = ""
    parent: str | None = None
    headings: list[Heading] = field(default_factory=list)


Outline = Mapping[str, Shelf]
Excerpts = Mapping[str, Sequence[str]]
"""The texts of the first posts of some threads, by the threads' ids."""


def lineage(outline: Outline, shelf: Shelf) -> Iterator[Shelf]:
    """The board, its parent, and so on up."""
    above: Shelf | None = shelf
    while above is not None:
        yield above
        above = outline.get(above.parent) if above.parent else None


class Wording(Struct, omit_defaults=True):
    """What a site taught of the topic's words."""

    language: str = "english"
    weights: list[float] = []
    """Of the topic's terms, in order. The rarer in the site's titles, the heavier."""
    companions: list[str] = []
    """Words that are common in the threads on the topic, and rare in the other titles."""


class Bearing(Struct, omit_defaults=True):
    """Where the topic lies among a site's titles, in the model's space."""

    direction: list[float]
    on_topic: float
    """The score of a typical thread on the topic."""
    usual: dict[str, float]
    """The score of a typical other thread, by board."""


class Lesson(Struct, omit_defaults=True, kw_only=True):
    """All that is needed to judge a site's later threads as its first were."""

    wording: Wording
    bearing: Bearing | None = None
    whole: set[str] = set()
    """The boards that are about the topic."""
    distant: set[str] = set()
    """The boards in which nothing came near it."""


class Call(IntEnum):
    OFF = 0
    UNSURE = 1
    """Its posts must tell."""
    ON = 2


@dataclass(frozen=True, slots=True)
class Verdict:
    call: Call
    relevance: float
    """The higher, the sooner it is fetched."""


class Model(Protocol):
    name: str

    def is_installed(self) -> bool: ...

    async def load(self) -> Embed:
        """Raises CrawlError."""


class Judge(Protocol):
    """For one subject."""

    def worth_reading(self, outline: Outline) -> list[Heading]:
        """The few threads whose posts would teach the most."""

    def learn(self, outline: Outline, excerpts: Excerpts) -> Lesson: ...

    def by_titles(self, lesson: Lesson, headings: Sequence[Heading]) -> list[Verdict]: ...

    def by_posts(self, lesson: Lesson, heading: Heading, texts: Sequence[str]) -> bool: ...
