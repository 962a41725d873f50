"""One tiny forum, written in each engine's stock markup: an index, a list and a thread."""

import asyncio
from datetime import UTC, datetime
from html import unescape
from pathlib import Path

from forumspider.failures import PageError
from forumspider.opening import open_site
from forumspider.pages.document import Document

FOLDER = Path(__file__).parents[1] / "engines" / "themes"
THEMES = sorted(path.stem for path in FOLDER.glob("*.html"))
ORIGIN = "http://forum.test"
NOW = datetime(2024, 4, 1, tzinfo=UTC)


class StockSite:
    """A Fetch. `changes` are pairs of texts, the first to be replaced by the second."""

    def __init__(self, theme, *changes):
        text = (FOLDER / f"{theme}.html").read_text(encoding="utf-8")
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        pages = (page.partition(" -->") for page in text.split("<!-- page ")[1:])
        self.pages = [Document(ORIGIN + unescape(url), html, NOW) for url, _, html in pages]
        self.index, self.list, self.thread = self.pages
        self.asked = set()

    async def __call__(self, route):
        self.asked.add(route.url)
        for page in self.pages:
            if page.url == route.url:
                return page
        raise PageError(route.url, "HTTP 404", 404)

    def open(self, page=None, **options):
        return asyncio.run(open_site((page or self.index).url, self, **options))
