"""The failures that both backends have, each in one sentence."""

from forumspider.failures import BadArgument, CrawlError, Outcome


def store_failure(location: str, problem: str) -> CrawlError:
    return CrawlError(Outcome.STORE_FAILURE, f"The store at {location} {problem}.")


def missing(location: str) -> CrawlError:
    return CrawlError(
        Outcome.STORE_FAILURE,
        f"There is no store at {location}: crawl a forum first, or check FORUM_STORE.",
    )


def disk_full(location: str) -> CrawlError:
    return store_failure(
        location, "is out of disk space: free some, and the same command goes on where it stopped"
    )


def foreign(location: str) -> CrawlError:
    return store_failure(
        location, "holds something other than forumspider's data: point FORUM_STORE elsewhere"
    )


def too_new(location: str, found: int, known: int) -> CrawlError:
    return store_failure(
        location, f"has format {found}, and this version reads up to {known}: upgrade forumspider"
    )


def forgotten_site(key: str) -> CrawlError:
    return BadArgument(
        f"The site {key} was forgotten: `forumspider forget site {key} --undo` allows it again."
    )
