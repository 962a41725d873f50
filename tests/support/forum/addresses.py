"""The ways in which a forum spells the address of a page."""

import re
from dataclasses import dataclass, field
from typing import ClassVar
from urllib.parse import parse_qsl

CONTENT = ("home", "index", "latest", "board", "thread", "post")
"""The kinds of page that a crawl has reason to fetch."""
NOISE = (
    *("jump", "print", "reply", "compose", "sorted", "member", "members", "article"),
    *("search", "help", "login", "logout"),
)


@dataclass(frozen=True)
class Place:
    kind: str
    id: int = 0
    page: int = 1
    slug: str = field(default="", compare=False)


class Addresses:
    """Targets are relative to the forum's folder. `size` is the rows on a page of that kind."""

    names: ClassVar[dict[str, str]]
    separator = "&"

    def spell(self, place: Place, size: int) -> str:
        raise NotImplementedError

    def read(self, target: str, sizes: dict[str, int]) -> Place | None:
        raise NotImplementedError

    def name(self, kind):
        return self.names.get(kind, kind)

    def kind(self, name):
        return next((kind for kind in CONTENT + NOISE if self.name(kind) == name), None)


class InPath(Addresses):
    """`talk/12-some-title/page-2`"""

    names: ClassVar = {"board": "room", "thread": "talk", "post": "message", "index": "community"}
    pattern = re.compile(r"(\w+)/(?:(\d+)[^/]*/)?(?:page-(\d+))?")

    def spell(self, place, size):
        if place.kind == "home" and place.page == 1:
            return ""
        item = f"{place.id}-{place.slug}".rstrip("-") + "/" if place.id else ""
        return f"{self.name(place.kind)}/{item}" + (f"page-{place.page}" if place.page > 1 else "")

    def read(self, target, sizes):
        if not (path := target.partition("?")[0]):
            return Place("home")
        found = self.pattern.fullmatch(path)
        kind = found and self.kind(found[1])
        return kind and Place(kind, int(found[2] or 0), max(1, int(found[3] or 1)))


class InQuery(Addresses):
    """`main.cgi?do=read&no=12&skip=20`: one script, and offsets for pages."""

    names: ClassVar = {"board": "list", "thread": "read", "post": "msg"}

    def __init__(self, separator="&"):
        self.separator = separator

    def spell(self, place, size):
        if place == Place("home"):
            return "main.cgi"
        pairs = {"do": self.name(place.kind), "no": place.id, "skip": (place.page - 1) * size}
        return "main.cgi?" + self.separator.join(f"{k}={v}" for k, v in pairs.items() if v)

    def read(self, target, sizes):
        script, _, query = target.partition("?")
        values = dict(parse_qsl(query, separator=self.separator))
        kind = self.kind(values.get("do", "home"))
        number, skip = values.get("no", "0"), values.get("skip", "0")
        if script not in ("", "main.cgi") or not kind or not (number + skip).isdecimal():
            return None
        return Place(kind, int(number), int(skip) // sizes.get(kind, 1) + 1)


class InBareQuery(Addresses):
    """`discussion.php?12-Some-Title/p2`: a query string with no names in it."""

    names: ClassVar = {"board": "section", "thread": "discussion", "post": "note", "home": "start"}
    pattern = re.compile(r"(\w+)\.php(?:\?(\d*)[^/]*(?:/p(\d+))?)?")

    def spell(self, place, size):
        query = f"{place.id}-{place.slug.title()}".rstrip("-") if place.id else ""
        query += f"/p{place.page}" if place.page > 1 else ""
        return f"{self.name(place.kind)}.php?{query}".rstrip("?")

    def read(self, target, sizes):
        found = self.pattern.fullmatch(target or "start.php")
        kind = found and self.kind(found[1])
        return kind and Place(kind, int(found[2] or 0), max(1, int(found[3] or 1)))
