"""Addresses for pages that have no URL. Each spells the route that reaches its page.

`forum.aspx#!/thread/345/via-c-bh?_screen=2` is the second page of thread 345, in board 17, in
board 2. The page's own id stands first, and the boards on the way are spelt in letters, so that
the only number that looks like an identity is one.
"""

import re
from dataclasses import dataclass, replace
from typing import Literal, Self

from forumspider.urls import without_fragment

Place = Literal["board", "thread"]

_SCREEN = re.compile(r"[?&]_screen=(\d{1,6})$")
_CLICKED = re.compile(r"[#/]!/(board|thread)/(\d+)/via((?:-[a-j]+)*)$")
_LETTERS = str.maketrans("0123456789", "abcdefghij")
_DIGITS = str.maketrans("abcdefghij", "0123456789")


@dataclass(frozen=True)
class Address:
    url: str
    """Where the route starts."""
    clicks: tuple[str, ...] = ()
    """The ids of the rows to click, each on whichever page of its list it stands by then."""
    place: Place = "board"
    """What the last of them opens."""
    screen: int = 1
    """Counts the turns of a pager, "Load more" or scrolling that have no URL."""

    @classmethod
    def parse(cls, text: str) -> Self:
        text, screen = without_fragment(text), 1
        if turned := _SCREEN.search(text):
            text, screen = text[: turned.start()], max(1, int(turned[1]))
        if (clicked := _CLICKED.search(text)) is None:
            return cls(text, screen=screen)
        boards = clicked[3].translate(_DIGITS).split("-")[1:]
        place: Place = "thread" if clicked[1] == "thread" else "board"
        return cls(text[: clicked.start()], (*boards, clicked[2]), place, screen)

    def __str__(self) -> str:
        text = self.url
        if self.clicks:
            via = "".join(f"-{board}" for board in self.clicks[:-1]).translate(_LETTERS)
            text += f"{'/' if '#' in text else '#'}!/{self.place}/{self.clicks[-1]}/via{via}"
        if self.screen > 1:
            text += f"{'&' if '?' in text.rpartition('#')[2] else '?'}_screen={self.screen}"
        return text

    @property
    def is_url(self) -> bool:
        return not self.clicks and self.screen == 1

    @property
    def parent(self) -> "Address":
        """The first page of the list that has its row."""
        return Address(self.url, self.clicks[:-1])

    def child(self, place: Place, identity: str) -> "Address":
        return Address(self.url, (*self.clicks, identity), place)

    def at_screen(self, screen: int) -> Self:
        return replace(self, screen=screen)
