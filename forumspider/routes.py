"""How to reach a page. What the page *is* is told by its key, never by its route."""

from typing import Literal

from msgspec import Struct


class Step(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One thing that a browser does on the way to a page."""

    action: Literal["click", "fill", "select", "scroll", "wait"]
    selector: str = ""
    value: str = ""


class Route(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A URL, a session and steps; most often just a URL."""

    url: str
    steps: tuple[Step, ...] = ()
    session: str | None = None
