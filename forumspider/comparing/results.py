"""The figures of a comparison. As JSON they are its second output."""

from datetime import datetime

from msgspec import Struct

PLAIN, FILTERED, BOARDS = "Breadth-first", "Breadth-first with filters", "Board crawling"


class Run(Struct, kw_only=True):
    name: str
    requests: int
    """With redirects and retries, and without robots.txt."""
    bytes: int
    seconds: float
    """What it would have taken with nothing cached."""
    posts: int
    """Different posts on the pages that it fetched."""
    coverage: float
    """Its share of the posts that any of the three crawls stored."""
    useful: float
    duplicate: float
    noisy: float
    """Shares of its requests."""
    finished: bool
    """False if the budget or a failure ended it."""
    message: str
    """What went wrong, if anything did."""
    drops: dict[str, int]
    """By filter and reason."""
    curve: list[tuple[int, int]]
    """Requests made and posts found, wherever the second rose, and at the end."""


class Comparison(Struct, kw_only=True):
    site: str
    made_at: datetime
    budget: int
    posts: int
    """That any of the three crawls stored."""
    downloads: int
    """Requests that reached the site, for all three together."""
    runs: list[Run]
