"""Typed values out of JSON and URLs."""

import re
from datetime import datetime
from typing import TypeVar
from urllib.parse import parse_qsl, urlencode

import msgspec

from forumspider.pages.moment import Moment
from forumspider.routes import Route
from forumspider.urls import without_fragment

T = TypeVar("T")

# A pair, or an escaped backslash, is matched only so as to be passed over.
_SURROGATE = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)


def decode(text: str, kind: type[T]) -> T:
    """Lax, as engines that keep everything in Redis or MySQL send numbers as strings."""
    if "\\ud" in text:
        # An excerpt that JavaScript cut in the middle of an emoji holds half a character.
        text = _SURROGATE.sub(lambda match: match[1] or "\\ufffd", text)
    return msgspec.json.decode(text, type=kind, strict=False)


def moment(at: datetime | None) -> Moment | None:
    """To the second, as the engines' pages have it."""
    if at is None:
        return None
    at = at.replace(microsecond=0)
    return Moment(at, 1, at.isoformat())


def edit_note(at: datetime | None, editor: str | None = None, reason: str | None = None) -> str:
    note = f"Edited {at.replace(microsecond=0).isoformat()}" if at else "Edited"
    return note + (f" by {editor}" if editor else "") + (f": {reason}" if reason else "")


def query_of(url: str) -> dict[str, str]:
    return dict(parse_qsl(without_fragment(url).partition("?")[2]))


def number_in(url: str, parameter: str, default: int) -> int:
    value = query_of(url).get(parameter, "")
    return int(value) if value.isdecimal() and len(value) < 10 else default


def turned(url: str, parameter: str, number: int) -> list[Route]:
    """The same request for another page. An engine's own links may name a host it has left."""
    query = urlencode(query_of(url) | {parameter: str(number)}, safe="[],")
    return [Route(f"{without_fragment(url).partition('?')[0]}?{query}")]
