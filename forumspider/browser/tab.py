"""One page of the browser, in a context of its own: open, press, scroll, and look."""

import asyncio
import json
import time
from collections.abc import Awaitable
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any, Self, TypeVar

import msgspec
from playwright.async_api import Browser, BrowserContext, Error, Page

from forumspider.browser.addresses import Address
from forumspider.browser.cookies import CookieBridge
from forumspider.browser.relay import Relay
from forumspider.browser.sight import Control, Sight
from forumspider.browser.site import Site
from forumspider.failures import PageError
from forumspider.fetching.guest import Guest
from forumspider.urls.parts import ROUTE_FRAGMENT

T = TypeVar("T")

RESTLESS_SECONDS = 10
"""A page that is never at rest is taken as it is, after so much time of its own."""
BARE_SECONDS = 3
"""How long a page that shows nothing is given to show something."""
MAX_SCROLLS = 400


class TabLost(Exception):
    """The page hangs, or it or the browser has crashed. The message says which."""


class Tab:
    sight: Sight

    def __init__(self, site: Site, guest: Guest, context: BrowserContext, page: Page) -> None:
        self.site, self.context, self.page = site, context, page
        self.cookies = CookieBridge(context, guest.jar)
        self.relay = Relay(site, guest, self.cookies)
        self.patience = site.crawler.settings.getfloat("FORUM_BROWSER_TIMEOUT")
        self.at: Address | None = None
        """Where it stands, if that is known."""
        self.ahead = False
        """It was turned to that page, which nobody has yet been given."""
        self.uses = 0

    @classmethod
    async def open(cls, browser: Browser, site: Site) -> Self:
        context = await browser.new_context(
            user_agent=site.crawler.settings["USER_AGENT"],
            viewport={"width": 1280, "height": 1600},
            timezone_id=site.timezone or "UTC",
            storage_state=site.storage,
            service_workers="block",
            accept_downloads=False,
            reduced_motion="reduce",
        )
        await context.add_init_script(_script())
        tab = cls(site, site.guest_for_tab(), context, await context.new_page())
        await context.route("**/*", tab.relay.handle)
        context.on("page", _close_popup)
        await tab.cookies.push()
        return tab

    async def close(self) -> None:
        self.relay.close()
        with suppress(Exception):
            async with asyncio.timeout(10):
                await self.context.close()

    async def load(self, url: str, *, replaying: bool = False, own: bool = False) -> None:
        self._act()
        # Only a new document makes the page's scripts start afresh.
        if "#" in url and self.page.url.partition("#")[0] == url.partition("#")[0]:
            await self.guarded(self.page.goto("about:blank"))
        self.relay.begin(replaying=replaying, own=own)
        opening = asyncio.ensure_future(self.page.goto(url, wait_until="commit", timeout=0))
        try:
            await self._outwait_network(opening)
        except Error as error:
            if not self.relay.failure and "ERR_" not in error.message:
                self._check_alive()
        finally:
            opening.cancel()
        await self.settle(expecting=True)
        if not self.sight.url.startswith("http"):
            raise PageError(url, "the browser could not open it")

    async def press(
        self, control: Control, *, replaying: bool = False, growing: bool = False
    ) -> bool:
        """False if the control has gone since it was seen."""
        if not await self._press(control, replaying, growing=growing):
            return False
        await self.settle()
        return True

    async def catch(self, control: Control, *, replaying: bool = False) -> str | bool:
        """As `press`, but a move to a URL is not made: the URL is returned."""
        if not await self._press(control, replaying, catching=True):
            return False
        if not (url := await self._call("caught")):
            await self.settle()
            url = await self._call("caught")
        return url or True

    async def scroll(self, *, replaying: bool = False) -> bool:
        """Until more rows show. False at the end of them."""
        self._act()
        self.relay.begin(pressed=True, replaying=replaying)
        await self._call("begin", {"growing": True})
        for _ in range(MAX_SCROLLS):
            moved = await self._call("scrollOn")
            await self.settle()
            if self.sight.grew or not moved:
                break
        return self.sight.grew

    async def settle(self, *, expecting: bool = False) -> None:
        """Wait until the page is at rest, and look. Raises what kept it from loading."""
        began = time.monotonic()
        while True:
            await self._rest()
            if self.relay.failure:
                raise self.relay.failure
            if (seen := await self._call("look")) is None:
                if time.monotonic() - began > self.patience:
                    raise TabLost("the page never stops loading")
                continue
            self.sight = sight = self._decode(seen)
            patience = 10 if sight.redirects and len(sight.text) < 500 else BARE_SECONDS
            waits = (expecting and sight.is_bare) or patience > BARE_SECONDS
            if not waits or self.relay.trouble or time.monotonic() - began > patience:
                return
            await asyncio.sleep(0.2)

    async def guarded(self, action: Awaitable[T]) -> T:
        try:
            async with asyncio.timeout(self.patience):
                return await action
        except TimeoutError:
            raise self._hung() from None

    def _act(self) -> None:
        self.at, self.ahead = None, False
        self.uses += 1

    async def _press(self, control: Control, replaying: bool, **manner: bool) -> bool:
        self._act()
        self.site.count("clicks")
        self.relay.begin(pressed=True, replaying=replaying)
        return await self._call("press", {"number": control.number, **manner}) is not False

    async def _rest(self) -> None:
        spent = 0.0
        while spent < RESTLESS_SECONDS:
            unanswered = await self.relay.idle()
            count, began = self.relay.count, time.monotonic()
            if self.relay.failure:
                return
            if await self._call("isAtRest", unanswered) and self.relay.count == count:
                return
            spent += min(time.monotonic() - began, 0.25)

    async def _call(self, name: str, argument: object = None) -> Any:
        """None if the document was replaced meanwhile."""
        call = asyncio.ensure_future(
            self.page.evaluate(f"window.__forumspider?.{name}({json.dumps(argument)})")
        )
        try:
            return await self._outwait_network(call)
        except Error as error:
            self._check_alive(error.message)
            if "navigat" in error.message or "context" in error.message:
                return None
            raise TabLost("its scripts keep the browser from reading it") from error
        finally:
            call.cancel()

    async def _outwait_network(self, action: "asyncio.Future[T]") -> T:
        """Time spent waiting for the host's pace is not the page's fault."""
        left = self.patience
        while not (await asyncio.wait([action], timeout=0.5))[0]:
            left -= 0 if self.relay.is_waiting else 0.5
            if left <= 0:
                raise self._hung()
        return action.result()

    def _decode(self, seen: str) -> Sight:
        limit = 4 * self.site.crawler.settings.getint("DOWNLOAD_MAXSIZE")
        if limit and len(seen) > limit:
            raise PageError(self.page.url, "too large once rendered (DOWNLOAD_MAXSIZE)")
        try:
            return msgspec.json.decode(seen, type=Sight)
        except (msgspec.DecodeError, TypeError) as error:
            raise TabLost("its scripts keep the browser from reading it") from error

    def _check_alive(self, message: str = "") -> None:
        if self.page.is_closed() or "crashed" in message or "closed" in message:
            raise TabLost("the browser crashed on it")

    def _hung(self) -> TabLost:
        return TabLost(f"it hangs the browser for over {self.patience:g} s (FORUM_BROWSER_TIMEOUT)")


async def _close_popup(page: Page) -> None:
    with suppress(Error):
        await page.close()


@cache
def _script() -> str:
    folder = files("forumspider.browser") / "scripts"
    parts = [(folder / f"{name}.js").read_text("utf-8") for name in ("watch", "controls", "page")]
    fragment = f"const ROUTE_FRAGMENT = new RegExp({json.dumps(ROUTE_FRAGMENT.pattern)});"
    return "\n".join(["(() => {", fragment, *parts, "})();"])
