"""How a visit is going, and how it went."""

from dataclasses import dataclass, field

from forumspider.failures import Outcome


@dataclass(frozen=True)
class Miss:
    url: str
    reason: str


@dataclass
class Report:
    """Live while the visit runs, and final once `outcome` is set."""

    address: str
    site_id: str | None = None
    outcome: Outcome | None = None
    message: str = ""
    """For any outcome but COMPLETE, one sentence: the cause and the cure."""
    notes: list[str] = field(default_factory=list)
    """What a person should know, such as a narrowed scope."""
    stopped: str | None = None
    """The limit or signal that ended the visit with work left."""
    pages: int = 0
    list_pages: int = 0
    """Those of the pages that were read as an index or a thread list."""
    pages_expected: int | None = None
    """The whole visit's pages, estimated from the forum's own counters."""
    boards: int = 0
    boards_read: list[str] = field(default_factory=list)
    """The ids of the boards whose lists were read as far as they had changed."""
    boards_known: int = 0
    threads: int = 0
    threads_expected: int | None = None
    new_posts: int = 0
    changed_posts: int = 0
    deleted_posts: int = 0
    undated_posts: int = 0
    files: int = 0
    """Saved in the archive."""
    failed: list[Miss] = field(default_factory=list)
    """Pages that are still owed."""
    short: list[Miss] = field(default_factory=list)
    """Threads with fewer posts than the forum states."""
