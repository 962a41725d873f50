"""The axes that hold for a whole site: its language, addresses, class names and times."""

from dataclasses import replace
from random import Random
from zlib import crc32

from tests.support.forum import languages
from tests.support.forum.addresses import InBareQuery, InPath, InQuery, Place

UTILITIES = ("p-2", "m-1", "flex", "grow", "gap-3", "text-xs", "shadow", "w-auto", "bold", "block")


class ByNumber(InPath):
    """`talk/12/page-2`"""

    def spell(self, place, size):
        return super().spell(replace(place, slug=""), size)


class ByScript(InQuery):
    """`read.php?no=12&skip=20`: a script for each kind of page."""

    def spell(self, place, size):
        if place == Place("home"):
            return ""
        query = super().spell(place, size).partition("&")[2]
        return f"{self.name(place.kind)}.php?{query}".rstrip("?")

    def read(self, target, sizes):
        script, _, query = target.partition("?")
        return super().read(f"main.cgi?do={script.removesuffix('.php')}&{query}", sizes)


AXES = {
    "classes": {
        "telling": lambda name: name,
        "terse": lambda name: f"{name[0]}{crc32(name.encode()) % 97}",
        "utility": lambda name: " ".join(Random(name).sample(UTILITIES, 2)),
        "none": lambda name: "",
    },
    "addresses": {
        "scripts": ByScript(),
        "numbers": ByNumber(),
        "slugs": InPath(),
        "query": InQuery(),
        "bare": InBareQuery(),
    },
    "language": {
        "english": languages.ENGLISH,
        "american": languages.AMERICAN,
        "german": languages.GERMAN,
        "french": languages.FRENCH,
        "russian": languages.RUSSIAN,
        "japanese": languages.JAPANESE,
    },
    "time": {
        "iso": "{at:%Y-%m-%d %H:%M:%S}",
        "local": "{day} {clock}",
        "today": "{near_day}, {clock}",
        "split": "<span{c[date]}>{day}</span> <span{c[time]}>{clock}</span>",
        "tooltip": '<span title="{day} {clock}">{day}</span>',
        "element": '<time datetime="{at:%Y-%m-%dT%H:%M:%SZ}">{day}</time>',
        "ago_tooltip": '<abbr title="{at:%Y-%m-%d %H:%M}">{ago}</abbr>',
        "ago_epoch": '<span data-timestamp="{epoch}">{ago}</span>',
    },
    "posts_per_page": {"10": 10, "5": 5, "25": 25},
    "threads_per_page": {"12": 12, "20": 20},
    # Guests, authors with no name, and posts with no words.
    "oddities": {"no": False, "yes": True},
}
