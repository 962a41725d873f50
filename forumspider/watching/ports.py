"""What watching needs from the spider that runs it."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Protocol, TypeVar

from forumspider.store.protocols import Store
from forumspider.visits.ports import PageItem, Ports
from forumspider.visits.report import Report
from forumspider.visits.visit import Visit

T = TypeVar("T")


class StoreMemory(Protocol):
    async def recall(self, query: Callable[[Store], T]) -> T: ...

    async def record(self, item: PageItem) -> None: ...


class Runner(Protocol):
    @property
    def memory(self) -> StoreMemory: ...

    def leased(self, address: str) -> AbstractAsyncContextManager[Ports]: ...

    async def attend(self, visit: Visit, *, quiet: bool = False) -> Report: ...
