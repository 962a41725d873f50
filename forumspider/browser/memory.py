"""What is remembered with a site about the browser's part in reading it."""

from typing import Literal, Self

import msgspec
from msgspec import Struct

from forumspider.browser.addresses import Place
from forumspider.browser.templates import Template

PageKind = Literal["home", "board", "thread"]
KINDS: tuple[PageKind, ...] = ("home", "board", "thread")


class Way(Struct, omit_defaults=True):
    """What clicking one kind of control does."""

    leads_to: Place | Literal["url", "menu", "nowhere"]
    url: str | None = None
    """Of a menu's entry."""
    template: Template | None = None
    confirmed: int = 0
    """On how many pages a click has borne the template out."""


class Rendering(Struct, omit_defaults=True):
    rendered: list[PageKind] = []
    settled: list[PageKind] = []
    """Kinds of page that were seen to turn by plain links."""
    trials: dict[PageKind, int] = {}
    """How often rendering was tried on a kind, and showed no more."""
    trusts_urls: bool = True
    """False where a URL that a click shows does not lead to the same page when it is opened."""
    framed: bool = False
    ways: dict[str, Way] = {}
    identities: dict[Place, str] = {}
    """The fact that tells one row from another; empty where only their titles do."""

    @classmethod
    def load(cls, text: str | None) -> Self:
        return msgspec.json.decode(text, type=cls) if text else cls()

    def saved(self) -> str | None:
        return None if self == Rendering() else msgspec.json.encode(self).decode()
