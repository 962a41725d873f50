"""A visit's memory: Scrapy's item pipelines for writing, and the store behind them for reading."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from forumspider.pipelines.store import StorePipeline
from forumspider.store.protocols import Store
from forumspider.visits.ports import PageItem

T = TypeVar("T")


class PipelineMemory:
    def __init__(self, crawler: Crawler, pipeline: StorePipeline) -> None:
        self._crawler = crawler
        self._pipeline = pipeline
        # Items would overtake each other in a user's asynchronous pipeline.
        self._in_line = asyncio.Lock()

    async def recall(self, query: Callable[[Store], T]) -> T:
        if self._in_line.locked():
            async with self._in_line:
                pass
        return await self._pipeline.ask(query)

    async def record(self, item: PageItem) -> None:
        async with self._in_line:
            try:
                await self._crawler.engine.scraper.itemproc.process_item_async(item)
            except DropItem:
                self._crawler.stats.inc_value("item_dropped_count")
