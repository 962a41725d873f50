"""A spider that fetches as a crawl does, for a command that wants one answer."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from typing import Any, Generic, TypeVar

from scrapy import Spider
from scrapy.settings import BaseSettings

from forumspider.console.log import calm_down
from forumspider.failures import CrawlError

T = TypeVar("T")


class Errand(Spider, ABC, Generic[T]):
    result: T | CrawlError | None = None
    """None if it crashed or was interrupted."""

    @abstractmethod
    async def carry_out(self) -> T:
        """Raises CrawlError."""

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        calm_down(settings)

    async def start(self) -> AsyncIterator[Any]:
        try:
            self.result = await self.carry_out()
        except CrawlError as error:
            self.result = error
        return
        yield
