"""The pages that a survey has looked at."""

from forumspider.failures import PageError
from forumspider.learning.post_author import Clues
from forumspider.learning.single_page import page_sessions
from forumspider.learning.view import View
from forumspider.pages.document import Document, Fetch
from forumspider.routes import Route
from forumspider.urls import SessionIds, host_of, without_fragment

_MAX_PAGES = 80


class Explorer:
    def __init__(self, fetch: Fetch, first: Document) -> None:
        self._fetch = fetch
        self.session_parameters = page_sessions(first)
        self.sessions = SessionIds(self.session_parameters)
        self.start = View(first, self.sessions)
        self._views: dict[str, View | None] = {self.url(self.start): self.start}
        self.refusals: list[PageError] = []

    def url(self, view: View) -> str:
        return without_fragment(self.sessions.strip(view.document.url))

    def seen(self, url: str) -> View | None:
        return self._views.get(url)

    def is_missing(self, url: str) -> bool:
        return any(error.url == url and error.status in (404, 410) for error in self.refusals)

    async def view(self, url: str, clues: Clues | None = None) -> View | None:
        """None if the page cannot be had, or the survey has looked at too many."""
        if url not in self._views and len(self._views) < _MAX_PAGES:
            self._views[url] = None
            try:
                document = await self._fetch(Route(url))
            except PageError as error:
                self.refusals.append(error)
                return None
            if host_of(document.url) == host_of(url):
                view = View(document, self.sessions, clues)
                self._views[url] = self._views.get(self.url(view)) or view
                self._views.setdefault(self.url(view), view)
        known = self._views.get(url)
        if known is not None and clues and not known.clues.names and known is not self.start:
            known.heed(clues)
        return known
