"""What a tab shows at one moment, as `scripts/page.js` reports it."""

import re
from collections.abc import Mapping
from hashlib import blake2b
from html import escape

from msgspec import Struct

BARE_LENGTH = 120
"""A page with less text than this has yet to draw its content, or could not."""
_LEAD = re.compile(r'<a data-lead="(\d+)"')


class Pager(Struct):
    numbers: list[int]
    current: int | None


class Control(Struct):
    """Something that can be clicked."""

    number: int
    text: str
    link: bool
    """It is an ordinary link, which needs no browser."""
    signature: str
    """Its build, shared by its like in other rows."""
    kind: str
    """Its signature, and the build of its row and list."""
    frame: int
    at: int
    row: tuple[int, int]
    """Places in document order: of its row's parent, of its label, and of its row's ends."""
    around: str
    """The rest of its row's text."""
    prominence: float
    hints: str
    script: str
    usable: bool
    visible: bool
    aside: bool
    submits: bool
    pager: Pager | None
    facts: dict[str, str]
    old: bool
    """It was there before the page grew, and is left out of the HTML."""

    @property
    def needs_parent(self) -> bool:
        """It calls on its frameset, so a page that it leads to would not work alone."""
        return bool(re.search(r"\b(?:parent|top)\.(?!location)", self.script))

    def row_holds(self, other: "Control") -> bool:
        return self.row[0] <= other.at < self.row[1]


class Sight(Struct):
    url: str
    opening: str
    html: str
    """What follows `opening`, from within the head."""
    text: str
    """Without clocks, counters, adverts and tokens."""
    controls: list[Control]
    grew: bool
    """It has rows that it did not have before the last action."""
    scrolls: bool
    redirects: bool

    @property
    def state(self) -> bytes:
        return blake2b(self.text.encode(), digest_size=12).digest()

    @property
    def is_bare(self) -> bool:
        return len(self.text) < BARE_LENGTH and len(self.controls) < 3

    def mentions(self, title: str) -> bool:
        words, text = re.findall(r"[^\W\d]+", title), self.text
        return 4 * sum(word in text for word in words) >= 3 * len(words)

    def counterpart(self, control: Control, earlier: "Sight") -> Control | None:
        """The control that stands where another did in an earlier sight of the same page."""

        def twins(sight: "Sight") -> list[Control]:
            wanted = control.signature, control.text
            return [one for one in sight.controls if (one.signature, one.text) == wanted]

        ours, place = twins(self), twins(earlier).index(control)
        return ours[place] if place < len(ours) else None

    def with_links(self, links: Mapping[int, str], following: str | None = None) -> str:
        """The HTML, in which the numbered controls lead to the given addresses."""

        def anchor(mark: re.Match[str]) -> str:
            url = links.get(int(mark[1]))
            return f'<a href="{escape(url)}"' if url else "<a"

        declared = f'<link rel="next" href="{escape(following)}">' if following else ""
        return self.opening + declared + _LEAD.sub(anchor, self.html)
