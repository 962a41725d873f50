"""Which board or thread a URL stands for."""

import re
from collections.abc import Sequence
from functools import lru_cache

from forumspider.pages.document import Document
from forumspider.pages.profile import Profile
from forumspider.urls import SessionIds, host_of, target_of


class Identity:
    def __init__(self, profile: Profile) -> None:
        self._root = profile.root
        self._threads = [re.compile(pattern) for pattern in profile.thread_id]
        self._boards = [re.compile(pattern) for pattern in profile.board_id]
        self.clean = SessionIds(profile.session_parameters).strip
        # Menus and breadcrumbs repeat the same links on every page.
        self._keys = lru_cache(maxsize=128)(self._find_keys)

    def thread_key(self, url: str) -> str | None:
        return self._keys(url)[0]

    def board_key(self, url: str) -> str | None:
        return self._keys(url)[1]

    def link(self, document: Document, href: str | None) -> str | None:
        """A link within the site, absolute and free of session ids."""
        url = document.link(href)
        return self.clean(url) if url and host_of(url) == host_of(document.url) else None

    def _find_keys(self, url: str) -> tuple[str | None, str | None]:
        target = self.clean(target_of(url))
        if not target.startswith(self._root):
            return None, None
        thread = _key(self._threads, target)
        # A thread's URL may hold its board's too.
        return thread, None if thread else _key(self._boards, target)


def _key(patterns: Sequence[re.Pattern[str]], target: str) -> str | None:
    for number, pattern in enumerate(patterns):
        if match := pattern.search(target):
            key = "/".join(filter(None, match.groups()))
            # Two URL shapes may number different things alike.
            return f"{number}:{key}" if number else key
    return None
