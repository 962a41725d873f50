"""Look into threads without storing anything of them."""

import asyncio
from collections.abc import Sequence

from forumspider.failures import PageError
from forumspider.store.records import ThreadRecord
from forumspider.visits.context import Context
from forumspider.visits.reading import NO_POSTS, row_of

_STORED_POSTS = 15


class Sampler:
    """A page that it fetches is kept, so a thread that is then read costs no second request."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._held: set[str] = set()

    async def texts(self, threads: Sequence[ThreadRecord]) -> list[list[str] | PageError]:
        """For each thread, the texts on its first page, or why there are none."""
        results = await asyncio.gather(*map(self._texts, threads), return_exceptions=True)
        found: list[list[str] | PageError] = []
        for result in results:
            if isinstance(result, BaseException) and not isinstance(result, PageError):
                raise result
            found.append(result)
        return found

    async def release(self, thread: ThreadRecord) -> None:
        """It will not be read, so its page need not be kept."""
        if thread.id in self._held:
            self._held.remove(thread.id)
            await self._context.fetcher.take(thread.route)

    async def _texts(self, thread: ThreadRecord) -> list[str]:
        context = self._context
        if thread.post_count and (
            posts := await context.ledger.some_posts(thread, 1, _STORED_POSTS)
        ):
            return [post.body.text for post in posts]
        document = await context.fetcher.peek(thread.route)
        self._held.add(thread.id)
        page = context.read_thread(document, row_of(thread))
        if not page.posts and not page.withheld:
            await self.release(thread)
            raise PageError(thread.url, NO_POSTS)
        return [post.body.text for post in page.posts]
