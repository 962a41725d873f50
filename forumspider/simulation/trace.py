"""A posting history: when each post was written, and where."""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import sqrt
from typing import NamedTuple


class Posting(NamedTuple):
    at: float
    board: str
    thread: str


class Trace:
    def __init__(self, posts: Iterable[Posting], titles: Mapping[str, str] | None = None) -> None:
        self.titles = titles or {}
        """By thread, where they are known."""
        self.posts = sorted(posts)
        self.boards = Counter(post.board for post in self.posts)
        """How many posts each has."""

    @property
    def start(self) -> float:
        return self.posts[0].at

    @property
    def end(self) -> float:
        return self.posts[-1].at

    @property
    def square_root_bound(self) -> float:
        """The most that polling boards one by one could cut the delay, were their rates steady."""
        roots = sum(sqrt(count) for count in self.boards.values())
        return 1 - roots**2 / (len(self.boards) * len(self.posts))
