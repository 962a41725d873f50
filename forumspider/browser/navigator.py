"""Brings a tab to an address by the shortest way known, and turns pages."""

from forumspider.browser import controls
from forumspider.browser.addresses import Address
from forumspider.browser.linker import Linker
from forumspider.browser.memory import Rendering
from forumspider.browser.pool import THERE
from forumspider.browser.sight import Control
from forumspider.browser.states import StateGraph
from forumspider.browser.tab import Tab
from forumspider.failures import PageError
from forumspider.urls import without_fragment

TURNERS_TRIED = 3
MAX_SCREENS = 10_000
FRUITLESS_RETREATS = 3


class Astray(PageError):
    """A route did not lead to its page."""

    def __init__(self, address: Address, status: int | None = 404) -> None:
        super().__init__(str(address), "its route no longer leads to it", status)


class Navigator:
    def __init__(self, memory: Rendering, graph: StateGraph, linker: Linker) -> None:
        self._memory, self._graph, self._linker = memory, graph, linker
        self._fruitless_retreats = 0
        self._titled: set[str] = set()
        """The places whose pages repeat the title that was clicked."""
        self._doubted: Address | None = None

    def nearness(self, tab: Tab, goal: Address) -> int:
        at = tab.at
        if at is None or not self._graph.enabled:
            return 0
        if at == goal and tab.ahead:
            return THERE
        if not goal.clicks or at.url != goal.url:
            return -tab.ahead
        return 2 * (at.at_screen(1) == goal.parent) + (at.parent == goal.parent)

    async def reach(self, tab: Tab, goal: Address, *, fresh: bool, replaying: bool) -> None:
        """`fresh`: the last step asks the server. `replaying`: the others need not."""
        at = tab.at if self._graph.enabled else None
        if at == goal and (tab.ahead or not fresh):
            return
        last_replayed = replaying and not fresh
        if goal.screen > 1:
            if not (at and at.at_screen(1) == goal.at_screen(1) and at.screen < goal.screen):
                await self.reach(tab, goal.at_screen(1), fresh=False, replaying=replaying)
            await self._page_to(tab, goal, replaying, last_replayed)
        elif goal.clicks:
            row = await self._find_row(tab, goal, replaying)
            await self._enter(tab, row, goal, last_replayed)
        else:
            await self._load(tab, goal, last_replayed)

    async def turn(
        self, tab: Tab, *, replaying: bool = False, by_url: bool = False
    ) -> Address | None:
        """Go on to the next page, if there is one. `by_url`: its URL may stand for it."""
        here, origin = tab.at, tab.sight
        assert here is not None
        following = here.at_screen(here.screen + 1)
        for turner in controls.page_turners(origin, here.screen)[:TURNERS_TRIED]:
            control = tab.sight.counterpart(turner, origin)
            adds = controls.adds_rows(turner)
            if control and await tab.press(control, replaying=replaying, growing=adds):
                if adds and not tab.sight.grew:
                    _raise_trouble(tab)
                if tab.sight.state != origin.state:
                    if self._graph.repeats(tab.sight, following):
                        return None
                    is_direct = by_url and not adds and not turner.needs_parent
                    url = self._url_shown(tab, origin.url) if is_direct else None
                    return self._arrive(tab, Address(url) if url else following)
                _raise_trouble(tab)
        if origin.scrolls:
            if await tab.scroll(replaying=replaying):
                return self._arrive(tab, following)
            _raise_trouble(tab)
        tab.at = here
        return None

    def _url_shown(self, tab: Tab, before: str) -> str | None:
        url = tab.relay.framed_url or without_fragment(tab.sight.url)
        trusted = self._memory.trusts_urls and not tab.relay.posted
        return url if trusted and url != without_fragment(before) else None

    def _arrive(self, tab: Tab, address: Address) -> Address:
        tab.at = address
        self._graph.arrive(tab.sight, address)
        return address

    async def _load(self, tab: Tab, goal: Address, replaying: bool) -> None:
        await tab.load(goal.url, replaying=replaying)
        origin = tab.sight
        for menu in self._linker.closed_menus(origin):
            if opener := tab.sight.counterpart(menu, origin):
                await tab.press(opener, replaying=replaying)
        self._arrive(tab, goal)

    async def _page_to(self, tab: Tab, goal: Address, replaying: bool, last: bool) -> None:
        while tab.at and (screen := tab.at.screen) < goal.screen:
            far = controls.page_number(tab.sight, screen + 1, goal.screen)
            reached = int(far.text) if far else screen + 1
            replayed = last if reached == goal.screen else replaying
            before = tab.sight.state
            if far and await tab.press(far, replaying=replayed) and tab.sight.state != before:
                self._arrive(tab, goal.at_screen(reached))
                continue
            tab.at = goal.at_screen(screen)
            if not await self.turn(tab, replaying=replayed):
                raise Astray(goal)

    async def _find_row(self, tab: Tab, goal: Address, replaying: bool) -> Control:
        """Where it was last seen, or else on any page of its list: replies move rows about."""
        likely = goal.parent.at_screen(self._graph.screen_with(goal))
        await self._retreat(tab, goal, replaying)
        if likely.screen > 1:
            try:
                await self.reach(tab, likely, fresh=False, replaying=replaying)
                if row := self._row(tab, goal):
                    return row
            except Astray:
                pass
        await self.reach(tab, goal.parent, fresh=False, replaying=replaying)
        for _ in range(MAX_SCREENS):
            if row := self._row(tab, goal):
                return row
            if not await self.turn(tab, replaying=replaying):
                break
        raise Astray(goal)

    def _row(self, tab: Tab, goal: Address) -> Control | None:
        assert tab.at is not None
        rows = self._linker.rows(tab.sight, tab.at)
        return next((control for control, target in rows if target == goal), None)

    async def _retreat(self, tab: Tab, goal: Address, replaying: bool) -> None:
        """From a thread to its list by the page's own way back. The state tells where that led."""
        at = tab.at
        if not (self._graph.enabled and at and at.clicks and at.parent == goal.parent):
            return
        back = controls.way_back(tab.sight, self._graph.title_of(goal.parent))
        if back is None or self._fruitless_retreats >= FRUITLESS_RETREATS:
            return
        place = await tab.press(back, replaying=replaying) and self._graph.place_of(tab.sight)
        if place and place.at_screen(1) == goal.parent:
            tab.site.count("known_states")
            tab.at, self._fruitless_retreats = place, 0
        else:
            self._fruitless_retreats += 1

    async def _enter(self, tab: Tab, row: Control, goal: Address, replaying: bool) -> None:
        before = tab.sight.state
        pressed = await tab.press(row, replaying=replaying)
        if not pressed or tab.sight.state == before:
            raise tab.relay.trouble or Astray(goal, None)
        # A session that has ended answers with its front page.
        known = self._graph.place_of(tab.sight)
        if known and len(known.clicks) < len(goal.clicks):
            raise Astray(goal, None)
        if tab.sight.mentions(row.text):
            self._titled.add(goal.place)
        elif goal.place in self._titled and not tab.relay.trouble and self._doubted != goal:
            self._doubted = goal
            raise Astray(goal, None)
        self._arrive(tab, goal)


def _raise_trouble(tab: Tab) -> None:
    """A next page that failed to come is not the end of the list."""
    trouble = tab.relay.trouble
    if trouble and trouble.status not in (400, 404, 410):
        raise trouble
