"""A visit's `fetch`: every route ends in a Document, a PageError or a CrawlError."""

import asyncio
from urllib.parse import urlsplit

from scrapy import signals
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from forumspider.failures import CrawlError, Dropped, Outcome, PageError
from forumspider.fetching.answers import WallError, document_from
from forumspider.fetching.downloader import host_for
from forumspider.fetching.echoes import Echoes
from forumspider.fetching.errors import download_error
from forumspider.fetching.guest import guest_at, request_for
from forumspider.fetching.notices import Kind
from forumspider.fetching.walls import nearest_link
from forumspider.filtering.lead import is_guess
from forumspider.pages.document import Document
from forumspider.routes import Route

FAILURES_IN_A_ROW = 3
"""After so many, the fault may be the site's and not the pages'."""
HOPELESS_RUN = 10
"""The site is left after so many failures and no page, or so many walls behind a cached front."""
THROTTLED_TRIES = 4
REFUSED_GUESS = 1 / 32
"""How much of a failure it is that a link which was merely found is closed to guests."""

_CURES = {
    Outcome.BLOCKED: "Blocked: {}; ask the forum's owner to let forumspider in, or try much later.",
    Outcome.LOGIN_NEEDED: "Login needed: {}; give fresh cookies with -a cookies=FILE.",
    Outcome.UNREACHABLE: "Unreachable: {}; run the same command again later.",
}


class Fetcher:
    """To tell a page's trouble from the site's, it asks again for a page that once worked."""

    def __init__(self, crawler: Crawler, address: str) -> None:
        self.guest = guest_at(address)
        self._crawler = crawler
        self._witness: Route | None = None
        self._asking = asyncio.Lock()
        self._witness_source = ""
        self._failures, self._walls = 0.0, 0
        self._patience = self._echo_patience = FAILURES_IN_A_ROW
        self._echoes = Echoes()
        self._left: CrawlError | None = None

    def set_rate(self, rate: float) -> None:
        self.guest.rate = rate

    async def fetch(self, route: Route) -> Document:
        try:
            document = await self._judged(route)
        except Dropped:
            raise
        except PageError as error:
            self._count(error)
            raise
        if self._witness is None:
            self._witness, self._witness_source = route, document.text
        self.guest.answered = True
        self._failures, self._walls, self._patience = 0, 0, FAILURES_IN_A_ROW
        if is_guess(route):
            return document  # A hundred reply links do lead to one login form.
        self._echoes.hear(route.url, document)
        if self._echoes.run + 1 >= self._echo_patience:
            await self._check_echo(self._witness)
        return document

    async def _judged(self, route: Route) -> Document:
        try:
            return await self._get(route)
        except WallError as error:
            if error.document is None:
                await self._met_wall(error)
            elif await self._says_the_same_elsewhere(error):
                raise self._leave(error) from error
            else:
                return error.document
            raise
        except PageError as error:
            if _may_be_the_sites(error):
                refused = is_guess(route) and error.status in range(400, 429)
                await self._met_failure(error, REFUSED_GUESS if refused else 1)
            raise

    async def _get(self, route: Route, tries: int = THROTTLED_TRIES) -> Document:
        if self._left:
            raise self._left
        try:
            request = request_for(route, self.guest)
            response = await self._crawler.engine.download_async(request)
        except CrawlError:
            raise
        except PageError as error:
            if error.url == route.url:
                raise
            raise PageError(route.url, error.reason, error.status, error.outcome) from error
        except Exception as error:
            raise download_error(route.url, error, self._crawler.settings) from error
        try:
            return document_from(route.url, response)
        except WallError as error:
            throttled = error.wall.kind is Kind.THROTTLE and not error.document
            if not throttled or response.status == 429 or tries == 1:
                raise
        host_for(self._crawler, request).pause(None, self.guest.rate)
        return await self._get(route, tries - 1)

    async def _met_failure(self, error: PageError, weight: float) -> None:
        self._failures += weight
        if self._witness is None and self._failures >= HOPELESS_RUN:
            raise self._leave(error) from error
        if self._witness and self._failures >= self._patience:
            self._patience *= 2
            await self._check_site(self._witness)

    async def _met_wall(self, error: WallError) -> None:
        self._walls += 1
        if self._witness is None or self._walls >= HOPELESS_RUN:
            raise self._leave(error) from error
        await self._check_site(self._witness)

    async def _check_site(self, witness: Route) -> None:
        async with self._asking:
            failure = await self._trouble_with(witness)
            if failure and not (isinstance(failure, WallError) and failure.document):
                raise self._leave(failure) from failure

    async def _check_echo(self, witness: Route) -> None:
        self._echo_patience *= 2
        if self._echoes.matches(self._witness_source):
            return  # An application's shell, or error pages that lead back to the front.
        try:
            document = await self._get(witness)
        except PageError:
            return
        if self._echoes.matches(document.text):
            asks_login = document.tree.css_first("input[type=password]")
            outcome = Outcome.LOGIN_NEEDED if asks_login else Outcome.UNREACHABLE
            raise self._leave(PageError(witness.url, "one notice at every address", None, outcome))

    async def _says_the_same_elsewhere(self, error: WallError) -> bool:
        assert error.document is not None
        elsewhere = self._witness
        if elsewhere is None or elsewhere.url == error.url:
            elsewhere = Route(nearest_link(error.document))
        failure = await self._trouble_with(elsewhere)
        return isinstance(failure, WallError) and failure.wall.same_as(error.wall)

    async def _trouble_with(self, route: Route) -> PageError | None:
        try:
            await self._get(route)
        except PageError as error:
            return error
        return None

    def _leave(self, error: PageError) -> CrawlError:
        outcome = error.outcome if error.outcome in _CURES else Outcome.UNREACHABLE
        site = urlsplit(error.url).netloc
        cause = f"{site} {error.reason}"
        if not isinstance(error, WallError):
            cause = f"{site} has stopped serving its pages ({error.reason})"
        self._left = self._left or CrawlError(outcome, _CURES[outcome].format(cause))
        return self._left

    def _count(self, error: PageError) -> None:
        """For the stats and CLOSESPIDER_ERRORCOUNT."""
        crawler = self._crawler
        crawler.stats.inc_value("forum/failed_pages")
        failure = Failure(error)  # type: ignore[no-untyped-call]
        crawler.signals.send_catch_log(
            signals.spider_error, failure=failure, response=None, spider=crawler.spider
        )


def _may_be_the_sites(error: PageError) -> bool:
    """Not so for a missing page, or one that we refused ourselves."""
    if error.status is None:
        return error.outcome is Outcome.UNREACHABLE
    return error.status >= 400 and error.status not in (404, 410)
