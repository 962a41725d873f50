"""A new reader must know the stored posts when it sees them, or it would store them all again."""

from contextlib import suppress

from msgspec.structs import replace

from forumspider.failures import CrawlError, Outcome, PageError
from forumspider.pages.reader import Reader
from forumspider.visits.alignment import Alignment
from forumspider.visits.fetching import Fetcher
from forumspider.visits.ids import site_key
from forumspider.visits.ledger import Ledger

_THREADS = 3
_POSTS = 50


async def check_recognition(ledger: Ledger, fetcher: Fetcher, reader: Reader, given: bool) -> None:
    """Raises CrawlError if it reads stored threads as holding other posts than they do.

    Where the stored addresses lead nowhere, threads are recognised one by one as they are read.
    """
    if site_key(ledger.site.home) != site_key(reader.home):
        return
    stored = [thread for thread in await ledger.threads() if thread.post_count]
    strangers = []
    for thread in sorted(stored, key=lambda one: -one.post_count)[:_THREADS]:
        with suppress(PageError):
            posts = reader.read_thread(await fetcher.peek(thread.route)).posts
            alignment = Alignment(replace(ledger.site, edition=ledger.site.edition + 1))
            alignment.add(await ledger.some_posts(thread, 1, _POSTS))
            known = sum(map(bool, alignment.match(posts, 0)))
            if not alignment.stored or known * 2 > min(len(posts), len(alignment.stored)):
                return
            strangers += [thread.url] if posts else []
    if strangers:
        reading = "The profile" if given else "The forum has changed, and what was learned of it"
        raise CrawlError(
            Outcome.BAD_ARGUMENT if given else Outcome.NOT_A_FORUM,
            f"{reading} does not recognise the stored posts at {strangers[0]}; give a profile that"
            " does, or crawl into another FORUM_STORE.",
        )
