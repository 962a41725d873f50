"""Which URLs stand for a page that has been asked for already."""

from collections.abc import Sequence

from w3lib.url import canonicalize_url

from forumspider.filtering.parameters import IdleParameters
from forumspider.urls import SessionIds, host_of, target_of
from forumspider.urls.sessions import session_parameters

SAME_URL = "same URL"
_MOST_LOOKS = 20
"""For a session id in a page's links, after a parameter has made no difference."""


class Duplicates:
    def __init__(self) -> None:
        self.parameters = IdleParameters()
        self._session_names: list[str] = []
        self._sessions = SessionIds()
        self._owners: dict[int, str] = {}
        self._looks: dict[str, int] = {}

    def canonical(self, url: str) -> str:
        """For comparing only: the server may not understand it."""
        path, mark, query = target_of(self._sessions.strip(url)).partition("?")
        return canonicalize_url(f"http://{host_of(url)}{path}{mark}{query.replace(';', '&')}")

    def claim(self, key: str, owner: str) -> str | None:
        """The link that asked for this URL first, unless that is `owner`, as on a retry."""
        first = self._owners.setdefault(hash(key), owner)
        return None if first == owner else first

    def has_session(self, url: str) -> bool:
        return self._sessions.strip(url) != url

    def learn(self, url: str, kind: str, content: int, links: Sequence[str]) -> None:
        """A session id stands in most links, and also makes no difference to a page."""
        for name in self.parameters.learn(self.canonical(url), kind, content):
            self._looks[name] = self._looks.get(name, 0) + 1
            if self._looks[name] <= _MOST_LOOKS and name in session_parameters(links):
                self._session_names.append(name)
                self._sessions = SessionIds(self._session_names)
