"""A route in, an ordinary document out, in which whatever leads on has become a link."""

from datetime import UTC, datetime
from functools import partial

from forumspider.browser.addresses import Address
from forumspider.browser.clicks import Clicks
from forumspider.browser.controls import links_onward, page_turners
from forumspider.browser.linker import Linker
from forumspider.browser.memory import Rendering
from forumspider.browser.navigator import Astray, Navigator
from forumspider.browser.pool import pool_of
from forumspider.browser.site import Site
from forumspider.browser.states import StateGraph
from forumspider.browser.steps import follow
from forumspider.browser.tab import Tab, TabLost
from forumspider.failures import PageError
from forumspider.pages.document import Document
from forumspider.pages.nesting import excess
from forumspider.routes import Route
from forumspider.urls import without_fragment

_SHORT_PAGE = 400


class Renderer:
    def __init__(self, site: Site, memory: Rendering) -> None:
        self._site, self._memory = site, memory
        self._pool = pool_of(site.crawler)
        self._graph = StateGraph(site.crawler.settings.getbool("FORUM_BROWSER_STATES"))
        self._linker = Linker(memory, self._graph)
        self._navigator = Navigator(memory, self._graph, self._linker)

    async def render(self, route: Route) -> Document:
        """A route that goes astray, or loses its tab, is replayed once more from its start."""
        goal = Address.parse(route.url)
        try:
            return await self._attempt(route, goal, afresh=False)
        except (Astray, TabLost):
            self._site.count("replays")
        try:
            return await self._attempt(route, goal, afresh=True)
        except TabLost as error:
            raise PageError(route.url, str(error)) from error

    async def _attempt(self, route: Route, goal: Address, afresh: bool) -> Document:
        nearness = partial(self._navigator.nearness, goal=goal)
        in_session = bool(goal.clicks) and self._site.sets_cookies
        replaying = self._graph.enabled and not afresh and not in_session
        async with self._pool.tab(self._site, nearness) as tab:
            if afresh:
                tab.at = None
            if route.steps:
                await follow(tab, route)
                return self._document(
                    tab, without_fragment(tab.sight.url), tab.sight.with_links({})
                )
            await self._navigator.reach(tab, goal, fresh=True, replaying=replaying)
            tab.ahead = False
            return await self._read(tab, goal, replaying)

    async def _read(self, tab: Tab, goal: Address, replaying: bool) -> Document:
        _check(tab, goal)
        here = goal
        if goal.is_url and self._memory.trusts_urls:
            here = tab.at = Address(without_fragment(tab.sight.url))
            self._graph.arrive(tab.sight, here)

        async def restore() -> None:
            tab.at = None
            await self._navigator.reach(tab, here, fresh=False, replaying=replaying)

        menus = len(self._linker.closed_menus(tab.sight))
        clicks = Clicks(tab, self._memory.trusts_urls, restore)
        links = await self._linker.links(clicks, here)
        if len(self._linker.closed_menus(clicks.origin)) > menus:
            await restore()
            return await self._read(tab, here, replaying)
        sight, following = clicks.origin, None
        may_turn = sight.scrolls or page_turners(sight, here.screen)
        if may_turn and not (here.is_url and links_onward(sight)):
            await clicks.finish()
            following = await self._look_ahead(tab, here)
        html = sight.with_links(links, str(following) if following else None)
        return self._document(tab, str(here), html)

    async def _look_ahead(self, tab: Tab, here: Address) -> Address | None:
        """Only trying tells if there is a next page. The tab then waits on it."""
        try:
            following = await self._navigator.turn(tab, by_url=here.is_url)
        except PageError:
            # This page is whole. The next one fails again when it is asked for, and stays owed.
            return here.at_screen(here.screen + 1)
        tab.ahead = following is not None
        return following

    def _document(self, tab: Tab, url: str, html: str) -> Document:
        if limit := excess(html):
            raise PageError(url, f"refused: {limit}")
        self._site.count("pages")
        return Document(url, html, self._site.answered_at or datetime.now(UTC))


def _check(tab: Tab, goal: Address) -> None:
    """A page whose content was refused, or failed to come, is not an empty page."""
    trouble = tab.relay.trouble
    if trouble is None:
        return
    shows_little = len(tab.sight.text) < _SHORT_PAGE and not any(
        any(map(str.isdigit, control.around)) for control in tab.sight.controls
    )
    if shows_little or (trouble.status == 401 and tab.site.logged_in):
        raise PageError(str(goal), trouble.reason, trouble.status, trouble.outcome)
