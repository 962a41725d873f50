"""Run visits in this process, against a real store."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

from msgspec.structs import replace

from forumspider.opening import open_site
from forumspider.store import open_store
from forumspider.store.feed import feed_record
from forumspider.store.records import PostRecord
from forumspider.visits.ports import Lookup, Ports
from forumspider.visits.report import Report
from forumspider.visits.visit import Visit
from tests.visits.plain import PlainSite, open_plain


class QueuedMemory:
    """Writes in batches, and lets other tasks run at random, as a remote store does."""

    def __init__(self, store, seed):
        self.store, self.rng = store, Random(seed)
        self.queue, self.feed = [], []
        self.written = self.recalled_posts = 0

    async def recall(self, query):
        queued = [item.batch for item in self.queue]
        if not isinstance(query, Lookup) or query.is_outdated_by(query(self.store), queued):
            self.flush()
        answer = query(self.store)
        if isinstance(answer, list):
            self.recalled_posts += sum(isinstance(one, PostRecord) for one in answer)
        for _ in range(self.rng.randrange(4)):
            await asyncio.sleep(0)
        return answer

    async def record(self, item):
        self.queue.append(item)
        if len(self.queue) > 20:
            self.flush()
        if self.rng.random() < 0.3:
            await asyncio.sleep(0)

    def flush(self):
        items, self.queue = self.queue, []
        if items:
            self.store.write([item.batch for item in items])
        self.written += len(items)
        self.feed += [record for item in items for record in item.changed]

    def crash(self):
        """What is queued is lost, or written only in part, as with no transactions."""
        unwritten = [{"site": None, "run": None}, {"boards": []}, {"threads": []}, {"posts": []}]
        lost = {k: v for part in unwritten[: self.rng.randint(1, 4)] for k, v in part.items()}
        self.store.write([replace(item.batch, **lost) for item in self.queue])
        self.queue, self.flush = [], lambda: None


@dataclass
class Result:
    report: Report
    feed: list
    requests: list
    memory: QueuedMemory


class Bench:
    """`fetch` is a PlainSite, or the test forum's Fetcher for the real reader."""

    def __init__(self, fetch, url=None, seed=0, model=None):
        self._folder = TemporaryDirectory()
        url = url or f"sqlite:///{self._folder.name}/forum.db"
        self.fetch, self.store, self.seed = fetch, open_store(url), seed
        self.rates, self.model = [], model

    def visit(self, *, frontier=None, pages=None, killed_after=None, width=4, **arguments):
        """`pages` stops it gently after so many; `killed_after` counts turns of the event loop."""
        fetch, self.seed = self.fetch, self.seed + 1
        plain = isinstance(fetch, PlainSite)
        forum = fetch.forum if plain else fetch.site.forum
        memory, start = QueuedMemory(self.store, self.seed), len(fetch.log)

        turns = count(1)

        async def limited(route):
            if next(turns) == pages:
                visit.stop("the page limit")
            return await fetch(route)

        ports = Ports(
            limited, memory, lambda: forum.now, self.rates.append, width, model=self.model
        )
        visit = self.running = Visit({"site": fetch.url} | arguments, ports, frontier)
        with patch("forumspider.visits.arrival.open_site", open_plain if plain else open_site):
            asyncio.run(self._run(visit, memory, killed_after))
        memory.flush()
        return Result(visit.report, memory.feed, fetch.log[start:], memory)

    async def _run(self, visit, memory, killed_after):
        task = asyncio.create_task(visit.run())
        if killed_after is not None:
            for _ in range(killed_after):
                await asyncio.sleep(0)
            if not task.done():
                memory.crash()
                task.cancel()
        with suppress(asyncio.CancelledError):
            await asyncio.wait_for(task, 300)

    @property
    def site(self):
        (site,) = self.store.sites()
        return site

    def threads(self):
        threads = self.store.threads(self.site.id, limit=10**6)
        return [thread for thread in threads if thread.alias_of is None]

    def posts(self):
        site = self.site.id
        return [post for thread in self.threads() for post in self.store.posts(site, thread.id)]

    def export(self):
        site = self.site.id
        names = {board.id: board.name for board in self.store.boards(site)}
        return [
            feed_record(site, names.get(thread.board_id), thread, post)
            for thread in self.threads()
            for post in self.store.posts(site, thread.id)
        ]
