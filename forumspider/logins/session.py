"""A login that outlasts a visit: it notices when it has ended, and begins again if it can."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from copy import copy
from typing import TYPE_CHECKING
from urllib.parse import quote, quote_plus, urlsplit

from forumspider.console.text import keep_secret
from forumspider.failures import CrawlError, Outcome, PageError
from forumspider.filtering.lead import is_guess
from forumspider.logins import signs
from forumspider.logins.cookie_file import read_cookies
from forumspider.logins.jar import private_jar
from forumspider.logins.route_file import read_login
from forumspider.pages.document import Document, Fetch
from forumspider.routes import Route

if TYPE_CHECKING:
    from playwright.async_api import StorageState

logger = logging.getLogger(__name__)

FRUITLESS_RENEWALS = 3
_SHELL_WORDS = 15


class Session:
    def __init__(self, address: str, host: str, cookies: str | None, login: str | None) -> None:
        """`cookies` and `login` name files. Raises CrawlError."""
        self.name = login or cookies or ""
        self.login = read_login(login, address) if login else None
        self._given = read_cookies(cookies, host) if cookies else []
        start = self.login.route.url if self.login else address
        self.jar = private_jar(address, start)
        self.hosts = {urlsplit(start).hostname or host}
        self.storage: StorageState | None = None
        spellings = (str, quote_plus, lambda secret: quote(secret, safe=""))
        passwords = self.login.secrets if self.login else ()
        self.secrets = tuple({spell(secret) for secret in passwords for spell in spellings})
        keep_secret(*self.secrets, *(c.value for c in self._given if c.value and len(c.value) > 15))
        self.edition = 0
        """Rises with each beginning."""
        self._beginning = asyncio.Lock()
        self._witness: Route | None = None
        self._usual = (0, False)
        """The password fields and the offer to log in that even a member is shown."""
        self._under_way = 0
        self._quiet = asyncio.Event()
        self._quiet.set()
        self._fruitless = 0
        self._ended: CrawlError | None = None

    async def fetch(
        self, route: Route, fetch: Fetch, as_guest: Fetch, log_in: Callable[[], Awaitable[None]]
    ) -> Document:
        await self._begin(0, log_in)
        if is_guess(route):
            return await fetch(route)  # It may well lead to a login form.
        edition = self.edition
        if document := await self._as_member(route, fetch, as_guest):
            return document
        if self.login is None or (
            self._fruitless >= FRUITLESS_RENEWALS and edition == self.edition
        ):
            raise self._end()
        await self._begin(edition, log_in)
        if document := await self._as_member(route, fetch, as_guest):
            self._fruitless = 0
            return document
        if self._witness is None:
            raise self._end()
        raise PageError(route.url, "this login may not read it", None, Outcome.LOGIN_NEEDED)

    @property
    def has_ended(self) -> bool:
        return self._ended is not None

    async def _begin(self, edition: int, log_in: Callable[[], Awaitable[None]]) -> None:
        """Of all the pages that find one session ended, only the first begins the next."""
        async with self._beginning:
            if self._ended:
                raise self._ended
            if self.edition != edition:
                return
            if edition:
                logger.info("The session has ended; logging in again.")
                self._fruitless += 1
            # A late answer to the old session could replace the new one's cookie.
            await self._quiet.wait()
            self.jar.clear()
            self.storage = None
            for cookie in self._given:
                self.jar.set_cookie(copy(cookie))
            try:
                if self.login:
                    await log_in()
            except CrawlError as error:
                self._ended = error  # A wrong password, tried again and again, locks the account.
                raise
            self.edition += 1

    async def _as_member(self, route: Route, fetch: Fetch, as_guest: Fetch) -> Document | None:
        """None if the site took us for a guest."""
        self._under_way += 1
        self._quiet.clear()
        try:
            return await self._judged(route, fetch, as_guest)
        finally:
            self._under_way -= 1
            if not self._under_way:
                self._quiet.set()

    async def _judged(self, route: Route, fetch: Fetch, as_guest: Fetch) -> Document | None:
        try:
            document = await fetch(route)
        except PageError as error:
            if error.outcome is Outcome.LOGIN_NEEDED:
                return None
            raise
        if signs.was_sent_to_login(route.url, document):
            return None
        if self._witness is None:
            return await self._first(route, document, as_guest)
        if not self._looks_out(document):
            return document
        # A post may link to the login page. The page that showed us logged in will tell.
        is_wall = signs.password_fields(document) > self._usual[0]
        return None if is_wall or self._looks_out(await fetch(self._witness)) else document

    async def _first(self, route: Route, document: Document, as_guest: Fetch) -> Document | None:
        words = signs.words_of(document)
        is_doubtful = self._looks_out(document) or (
            self._was_replaced() and len(words) > _SHELL_WORDS and not signs.offers_logout(document)
        )
        if is_doubtful and (self.login is None or self.secrets):
            try:
                if words <= signs.words_of(await as_guest(route)):
                    return None
            except PageError:
                pass
        if len(words) > _SHELL_WORDS:
            self._witness = route
            self._usual = signs.password_fields(document), signs.offers_login(document)
        return document

    def _was_replaced(self) -> bool:
        """A server drops or replaces the cookie of a session that it does not know."""
        kept = {(cookie.name, cookie.value) for cookie in self.jar if not cookie.is_expired()}
        return any((cookie.name, cookie.value) not in kept for cookie in self._given)

    def _looks_out(self, document: Document) -> bool:
        fields, offered = self._usual
        asks = signs.password_fields(document) > fields or (
            not offered and signs.offers_login(document)
        )
        return asks and not signs.offers_logout(document)

    def _end(self) -> CrawlError:
        cause = (
            f"the forum does not keep the login of {self.name}; check its steps and the password"
            if self.login
            else f"the cookies in {self.name} have expired; log in and save them again,"
            " or crawl as a guest with -a cookies="
        )
        self._ended = self._ended or CrawlError(Outcome.LOGIN_NEEDED, f"Login needed: {cause}.")
        return self._ended
