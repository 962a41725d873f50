"""Try the controls of one page, going back to it whenever a click has left it."""

from collections.abc import Awaitable, Callable
from typing import Literal

from forumspider.browser.controls import menu_entries, title_groups
from forumspider.browser.memory import Way
from forumspider.browser.sight import Control, Sight
from forumspider.browser.tab import Tab
from forumspider.failures import PageError
from forumspider.learning.post_author import Clues
from forumspider.learning.view import View
from forumspider.pages.document import Document
from forumspider.urls import SessionIds, without_fragment


class Clicks:
    def __init__(self, tab: Tab, trusts_urls: bool, restore: Callable[[], Awaitable[None]]) -> None:
        self.tab, self.origin = tab, tab.sight
        self._trusts_urls, self._restore = trusts_urls, restore
        self._touched = self._left = False

    async def finish(self) -> None:
        """Even a click that was put off may have changed what the page's scripts believe."""
        if self._touched:
            await self._restore()
            self._touched = self._left = False

    async def url_behind(self, control: Control) -> str | None:
        tab = self.tab
        for _ in range(2):
            if self._left:
                await self.finish()
            self._touched = True
            found = tab.sight.counterpart(control, self.origin)
            act = tab.catch if self._trusts_urls and not control.needs_parent else tab.press
            before, self._left = tab.sight, True
            if found and (result := await act(found)):
                if isinstance(result, str):
                    self._left = tab.sight is not before and tab.sight.state != before.state
                    return without_fragment(result)
                self._left = tab.sight.state != before.state
                return None
        raise PageError(self.origin.url, "the page changes while it is read")

    async def way_of(self, control: Control) -> Way:
        try:
            if url := await self.url_behind(control):
                return Way("url", url)
        except PageError as error:
            if error.status not in (401, 403, 404, 410):
                raise
            return Way("nowhere")
        landing = self.tab.sight
        if landing.state == self.origin.state:
            if (trouble := self.tab.relay.trouble) and trouble.is_passing:
                raise trouble
            return Way("nowhere")
        return Way(_kind_of(landing, self.origin, control.text))


def _kind_of(
    landing: Sight, origin: Sight, title: str
) -> Literal["thread", "board", "menu", "nowhere"]:
    """A list counts only if it is the page's own, and not a sidebar that every page has."""
    earlier = {(control.signature, control.text) for control in origin.controls}
    new = {one.text for one in landing.controls if (one.signature, one.text) not in earlier}
    only_grew = set(origin.text.splitlines()) <= set(landing.text.splitlines())
    view = view_of(landing, title)
    if view.is_thread and not only_grew:
        return "thread"
    for found in view.lists[:2]:
        own = sum(entry.anchor.text in new for entry in found.entries)
        if found.has_facts and not found.is_aside and 2 * own > len(found.entries):
            return "board"
    if view.is_thread:
        return "thread"
    entries = {entry.text for group in menu_entries(landing) for entry in group}
    return "menu" if only_grew and len(entries & new) > 1 else "nowhere"


def view_of(sight: Sight, title: str = "") -> View:
    """The page as the learner would see it, if each of its titles led somewhere."""
    links = {
        control.number: f"/list{chr(97 + turn % 26)}/{1000 + control.number}"
        for turn, group in enumerate(title_groups(sight))
        for control in group
    }
    return View(Document(sight.url, sight.with_links(links)), SessionIds(), Clues(set(), title))
