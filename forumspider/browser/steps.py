"""Follow a route that a user wrote: to log in, or to pass a form or a consent wall."""

import asyncio
import time

from playwright.async_api import Error, Locator

from forumspider.browser.pool import pool_of
from forumspider.browser.site import Site
from forumspider.browser.tab import Tab, TabLost
from forumspider.failures import CrawlError, Outcome, PageError
from forumspider.routes import Route, Step

STEP_SECONDS = 10


async def follow(tab: Tab, route: Route) -> None:
    await tab.load(route.url, own=True)
    for number, step in enumerate(route.steps, 1):
        tab.relay.begin(pressed=True, own=True)
        try:
            await _take(tab, step)
        except Error:
            # Playwright's message may quote what was typed.
            reason = f"step {number} cannot {step.action} {step.selector!r}"
            raise PageError(route.url, reason, outcome=Outcome.LOGIN_NEEDED) from None
        await tab.settle()


async def log_in(site: Site, route: Route, name: str) -> None:
    """Leaves the session in the site's jar and storage. Raises CrawlError."""
    try:
        async with pool_of(site.crawler).tab(site) as tab:
            await follow(tab, route)
            refused = site.secrets and 'type="password"' in tab.sight.html
            if refused and not await _leaves_form(tab):
                raise PageError(route.url, "the form was shown again", None, Outcome.LOGIN_NEEDED)
            await tab.cookies.pull()
            storage = await tab.guarded(tab.context.storage_state(indexed_db=True))
            site.storage = {"cookies": [], "origins": storage["origins"]}
    except (TabLost, Error):
        raise CrawlError(
            Outcome.UNREACHABLE, "The browser failed at the login; try again."
        ) from None
    except PageError as error:
        if error.outcome is Outcome.BLOCKED and error.status is None:
            cure = "log in with your own browser, and give -a cookies=FILE"
            raise CrawlError(error.outcome, f"Could not log in ({error}); {cure}.") from None
        if error.outcome is not Outcome.LOGIN_NEEDED and error.status not in (400, 403, 404, 422):
            raise CrawlError(
                error.outcome, f"Could not log in ({error}); try again later."
            ) from None
        raise CrawlError(
            Outcome.LOGIN_NEEDED,
            f"Login needed: the route in {name} did not log in ({error.reason});"
            " check its steps, the name and the password.",
        ) from None


async def _leaves_form(tab: Tab) -> bool:
    await asyncio.sleep(1)
    await tab.settle()
    return 'type="password"' not in tab.sight.html


async def _take(tab: Tab, step: Step) -> None:
    limit = STEP_SECONDS * 1000
    if not step.selector:
        if step.action == "wait":
            await asyncio.sleep(float(step.value))
        else:
            await tab.guarded(
                tab.page.evaluate("scrollTo(0, document.documentElement.scrollHeight)")
            )
        return
    target = await _find(tab, step.selector)
    if step.action == "click":
        await target.click(timeout=limit, no_wait_after=True)
    elif step.action == "fill":
        await target.fill(step.value, timeout=limit)
    elif step.action == "select":
        await target.select_option(step.value, timeout=limit)
    elif step.action == "scroll":
        await target.scroll_into_view_if_needed(timeout=limit)


async def _find(tab: Tab, selector: str) -> Locator:
    """The first visible match, in any frame."""
    deadline = time.monotonic() + STEP_SECONDS
    while time.monotonic() < deadline:
        for frame in tab.page.frames:
            found = frame.locator(selector).filter(visible=True)
            if await tab.guarded(found.count()):
                return found.first
        await asyncio.sleep(0.1)
    raise Error("not found")
