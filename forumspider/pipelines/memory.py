"""A visit's memory: Scrapy's item pipelines for writing, and the store behind them for reading."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import TypeVar

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from forumspider.pipelines.store import StorePipeline
from forumspider.store.protocols import Store
from forumspider.visits.ports import Lookup, PageItem

T = TypeVar("T")


class PipelineMemory:
    def __init__(self, crawler: Crawler, pipeline: StorePipeline) -> None:
        self._crawler = crawler
        self._pipeline = pipeline
        # Items wait here, not in their callers, so that none is lost with a cancelled one.
        self._waiting: deque[PageItem] = deque()
        self._sending = asyncio.Lock()

    async def recall(self, query: Callable[[Store], T]) -> T:
        if isinstance(query, Lookup):
            await self._send()
            unwritten = self._pipeline.unwritten()
            answer: T = await self._pipeline.call(query)
            if not query.is_outdated_by(answer, unwritten):
                return answer
        await self.flush()
        return await self._pipeline.call(query)

    async def record(self, item: PageItem) -> None:
        self._waiting.append(item)
        await self._send()

    async def flush(self) -> None:
        await self._send()
        await self._pipeline.flush()

    async def _send(self) -> None:
        """One at a time, as items would overtake each other in an asynchronous pipeline."""
        pipelines = self._crawler.engine.scraper.itemproc
        async with self._sending:
            while self._waiting:
                try:
                    await pipelines.process_item_async(self._waiting.popleft())
                except DropItem:
                    self._crawler.stats.inc_value("item_dropped_count")
