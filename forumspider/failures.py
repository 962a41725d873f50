"""What can go wrong with a page or a site, and the exit code that it earns."""

from enum import IntEnum

CRASHED = 1
"""The exit code for a fault in forumspider itself."""


class Outcome(IntEnum):
    """How a crawl ended. The value is the process's exit code."""

    COMPLETE = 0
    BAD_ARGUMENT = 2
    PARTIAL = 3
    UNREACHABLE = 4
    BLOCKED = 5
    NOT_A_FORUM = 6
    LOGIN_NEEDED = 7
    BROWSER_MISSING = 8
    STORE_FAILURE = 9


class CrawlError(Exception):
    """Ends a visit or a command. The message is one sentence: the cause and the cure."""

    def __init__(self, outcome: Outcome, message: str) -> None:
        super().__init__(message)
        self.outcome = outcome


class BadArgument(CrawlError):
    """Something that the user gave is missing, misspelt or unusable."""

    def __init__(self, message: str) -> None:
        super().__init__(Outcome.BAD_ARGUMENT, message)


class PageError(Exception):
    """One page could not be had, retries included. The visit goes on, and the page stays owed.

    `outcome` is what it means for the visit if the page was the site's first.
    """

    def __init__(
        self,
        url: str,
        reason: str,
        status: int | None = None,
        outcome: Outcome = Outcome.UNREACHABLE,
    ) -> None:
        super().__init__(f"{url}: {reason}")
        self.url, self.reason, self.status, self.outcome = url, reason, status, outcome

    @property
    def is_passing(self) -> bool:
        """The server or the network failed, and may not next time."""
        if self.status is None:
            return self.outcome is Outcome.UNREACHABLE and "private address" not in self.reason
        return self.status >= 500 or self.status == 429


class Dropped(PageError):
    """A URL filter would not have it. That is no failure, and leaves nothing owed."""

    def __init__(self, url: str, why: str, redirected: bool = False, same_as: str = "") -> None:
        super().__init__(url, f"dropped by the URL filters ({why})", outcome=Outcome.NOT_A_FORUM)
        self.redirected = redirected
        """It was requested, and what it led to was dropped."""
        self.same_as = same_as
        """The URL by which the same page was asked for before."""
