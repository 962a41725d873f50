"""Learn how a topic shows on a site, from the titles in the store and a few threads' posts."""

import msgspec

from forumspider.failures import PageError
from forumspider.store.records import ThreadRecord
from forumspider.topics.counsel import Counsel
from forumspider.topics.focus import Focus
from forumspider.topics.judging import NO_BOARD, Heading, Shelf
from forumspider.topics.sampling import Sampler
from forumspider.visits.context import Context

BY_TITLE = "off the topic, by its board and title"
BY_POSTS = "off the topic, by its first page"
_TITLES = 3000
_FEWEST_EACH, _MOST_EACH, _WITH_NO_BOARD = 50, 150, 500


def heading_of(thread: ThreadRecord) -> Heading:
    return Heading(thread.id, thread.board_id or NO_BOARD, thread.title, thread.listed.posts or 1)


class Study:
    def __init__(self, context: Context, counsel: Counsel, sampler: Sampler) -> None:
        self._context, self._counsel, self._sampler = context, counsel, sampler
        self._ledger, self._tree = context.ledger, context.ledger.boards
        saved = self._ledger.site.focus
        self.focus = msgspec.json.decode(saved, type=Focus) if saved else None

    def depth(self, board: str) -> int:
        """By so many titles is a board judged. A start page's list may hold every board's."""
        if board == NO_BOARD:
            return _WITH_NO_BOARD
        return min(_MOST_EACH, max(_FEWEST_EACH, _TITLES // len(self._tree)))

    @property
    def by_another_method(self) -> bool:
        return self.focus is not None and self.focus.method != self._counsel.method

    async def current(self) -> Focus:
        """Learned again when a board is new, or the site has outgrown the first sample."""
        old = self.focus
        if old and not self.by_another_method and not await self._has_outgrown(old):
            return old
        new = await self._learn()
        if old:
            await self._reopen(None if self.by_another_method else new.whole - old.whole)
        self.focus, self._ledger.site.focus = new, msgspec.json.encode(new).decode()
        await self._ledger.write()
        return new

    async def _has_outgrown(self, focus: Focus) -> bool:
        if not len(self._tree):
            may_double = 2 * focus.threads < _WITH_NO_BOARD
            return may_double and len(await self._ledger.threads()) > 2 * focus.threads
        sampled = {
            board.id: min(board.threads, self.depth(board.id))
            for board in self._tree
            if board.threads > 0
        }
        return not sampled.keys() <= focus.boards or sum(sampled.values()) > 2 * focus.threads

    async def _learn(self) -> Focus:
        outline, threads = await self._outline()
        headings = await self._counsel.ask(lambda panel: panel.worth_reading(outline))
        wanted = [threads[one.id] for one in headings if self._may_sample(threads[one.id])]
        excerpts = {
            thread.id: texts
            for thread, texts in zip(wanted, await self._sampler.texts(wanted), strict=True)
            if not isinstance(texts, PageError)
        }
        return Focus(
            method=self._counsel.method,
            lessons=await self._counsel.ask(lambda panel: panel.learn(outline, excerpts)),
            boards={shelf.id for shelf in outline.values() if shelf.headings},
            threads=len(threads),
        )

    def _may_sample(self, thread: ThreadRecord) -> bool:
        board, scope = self._tree.get(thread.board_id), self._context.scope
        return scope.reaches(board) and scope.wants(board)

    async def _outline(self) -> tuple[dict[str, Shelf], dict[str, ThreadRecord]]:
        """Ids are digests, so a board's first threads by id are a fair sample of it."""
        outline = {NO_BOARD: Shelf(NO_BOARD)} | {
            board.id: Shelf(board.id, board.name, board.description, board.parent_id)
            for board in self._tree
        }
        chosen: dict[str, ThreadRecord] = {}
        async for threads in self._ledger.every_thread():
            for thread in threads:
                shelf = outline[thread.board_id or NO_BOARD]
                if thread.alias_of is None and len(shelf.headings) < self.depth(shelf.id):
                    shelf.headings.append(heading_of(thread))
                    chosen[thread.id] = thread
        return outline, chosen

    async def _reopen(self, boards: set[str] | None) -> None:
        """What the topic skipped in these boards, or in all, is to be judged again."""
        if boards is not None and not boards:
            return
        async for threads in self._ledger.every_thread():
            skipped = [
                thread
                for thread in threads
                if thread.skipped in (BY_TITLE, BY_POSTS)
                if boards is None or heading_of(thread).board in boards
            ]
            for thread in skipped:
                thread.owed, thread.skipped = True, None
            await self._ledger.write(*skipped)
