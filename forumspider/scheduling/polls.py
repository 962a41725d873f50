"""What the scheduler is told, what it asks for, and what it hears back."""

from collections.abc import Mapping, Sequence, Set
from enum import StrEnum

from msgspec import Struct


class Policy(StrEnum):
    EVEN = "even"
    """Every board in turn."""
    WEIGHTED = "weighted"
    """Boards by weight and time of day."""
    ADAPTIVE = "adaptive"
    """The same, with the home page where it helps, and checks on its word."""


class Terms(Struct, frozen=True, kw_only=True):
    """What the user asks of one site's schedule."""

    budget: float
    """Requests an hour."""
    policy: Policy = Policy.ADAPTIVE
    priorities: Mapping[str, float] = {}
    """By board id; 1 for a board that is not named."""
    longest: float | None = None
    """Seconds after which any board's list is opened, if sooner than the scheduler's own limit."""
    pays_for_threads: bool = False
    """Thread pages come out of the budget too, beside home and list pages."""


class Poll(Struct, frozen=True):
    """One short visit."""

    home: bool = False
    """Read the home page, and open the boards that it shows as changed."""
    board: str | None = None
    """Open this board, whatever the home page says."""
    deferred: Set[str] = frozenset()
    """Boards so busy that they have nearly always changed: they wait for their own turn."""
    reread: str | None = None
    """Read this thread again, for edits."""


class Findings(Struct):
    posts: Mapping[str, Sequence[float]]
    """For each board that was opened, the times of its new posts, if any."""
    reported: Set[str] | None = None
    """The boards on which the home page reports; None if it was not read."""
    changed: Set[str] = frozenset()
    """Those of them that it showed as changed."""
    threads: Sequence[str] = ()
    """The threads that had new posts."""
    home_pages: int | None = None
    """What it cost to hear of all those boards, where that is known."""
    reread_pages: int = 1
    """What `Poll.reread` cost."""
