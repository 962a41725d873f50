"""Sort the owed threads: those to read, best first, those to look into, and those to skip."""

from collections.abc import AsyncIterator, Iterator, Sequence
from typing import NamedTuple

from forumspider.failures import PageError
from forumspider.store.records import ThreadRecord
from forumspider.topics.counsel import Counsel
from forumspider.topics.judging import Call
from forumspider.topics.sampling import Sampler
from forumspider.topics.study import BY_POSTS, BY_TITLE, Study, heading_of
from forumspider.visits.context import Context
from forumspider.visits.fetching import is_missing
from forumspider.visits.report import Miss

_BATCH = 50


class Candidate(NamedTuple):
    relevance: float
    key: str


class Triage:
    def __init__(self, context: Context, counsel: Counsel) -> None:
        self._context, self._ledger, self._counsel = context, context.ledger, counsel
        self._sampler = Sampler(context)
        self.study = Study(context, counsel, self._sampler)
        self._retries = context.frontier.retries
        self._dealt_with: set[str] = set()
        self.taken = self.skipped = 0

    def is_outside_boards(self, thread: ThreadRecord) -> bool:
        """It will be skipped for that reason, unjudged."""
        board = self._ledger.boards.get(thread.board_id)
        return board is not None and not self._context.scope.wants(board)

    async def shortlist(self) -> AsyncIterator[list[str]]:
        sure, unsure = await self._sort_owed()
        for batch in _best_first(sure, _BATCH):
            yield [candidate.key for candidate in batch]
        for batch in _best_first(unsure, self._context.width):
            if keys := await self._look_into(batch):
                yield keys

    async def _sort_owed(self) -> tuple[list[Candidate], list[Candidate]]:
        if self.study.by_another_method or await self._any_unjudged():
            await self.study.current()
        sure: list[Candidate] = []
        unsure: list[Candidate] = []
        async for threads in self._waiting():
            unsure += await self._judge([one for one in threads if one.relevance is None])
            sure += (Candidate(t.relevance, t.keys[0]) for t in threads if t.relevance is not None)
            self._dealt_with.update(thread.id for thread in threads if thread.owed)
        return sure, unsure

    async def _any_unjudged(self) -> bool:
        async for threads in self._waiting():
            if any(thread.relevance is None for thread in threads):
                return True
        return False

    async def _waiting(self) -> AsyncIterator[list[ThreadRecord]]:
        after = ""
        while threads := await self._ledger.threads(owed=True, after=after):
            self._context.fetcher.check()
            after = threads[-1].id
            yield list(filter(self._is_due, threads))

    def _is_due(self, thread: ThreadRecord) -> bool:
        if thread.id in self._dealt_with or self.is_outside_boards(thread):
            return False
        waits = thread.failure and thread.relevance is None and not self._retries
        return self._context.scope.reaches(self._ledger.boards.get(thread.board_id)) and not waits

    async def _judge(self, threads: list[ThreadRecord]) -> list[Candidate]:
        """Returns those whose titles leave them in doubt."""
        if not threads or (focus := self.study.focus) is None:
            return []
        headings = list(map(heading_of, threads))
        verdicts = await self._counsel.ask(lambda panel: panel.by_titles(focus, headings))
        unsure = []
        for thread, verdict in zip(threads, verdicts, strict=True):
            if verdict.call is Call.ON:
                self._take(thread, verdict.relevance)
            elif verdict.call is Call.OFF:
                await self._skip(thread, BY_TITLE)
            elif thread.skipped == BY_POSTS:
                # A reply has made it owed again, but its first page is as it was.
                await self._skip(thread, BY_POSTS)
            else:
                unsure.append(Candidate(verdict.relevance, thread.keys[0]))
        await self._ledger.write(*threads)
        return unsure

    async def _look_into(self, batch: Sequence[Candidate]) -> list[str]:
        relevance = {key: score for score, key in batch}
        found = await self._ledger.threads_by_key(list(relevance))
        excerpts = await self._sampler.texts(list(found.values()))
        for (key, thread), texts in zip(found.items(), excerpts, strict=True):
            if isinstance(texts, PageError):
                self._fail(thread, texts)
            elif await self._is_on_topic(thread, texts):
                self._take(thread, relevance[key])
            else:
                await self._skip(thread, BY_POSTS)
        await self._ledger.write(*found.values())
        return [key for key, thread in found.items() if thread.relevance is not None]

    async def _is_on_topic(self, thread: ThreadRecord, texts: list[str]) -> bool:
        focus, heading = self.study.focus, heading_of(thread)
        assert focus is not None
        return await self._counsel.ask(lambda panel: panel.by_posts(focus, heading, texts))

    def _take(self, thread: ThreadRecord, relevance: float) -> None:
        thread.relevance, thread.skipped, thread.failure = round(relevance, 3), None, None
        self.taken += 1

    async def _skip(self, thread: ThreadRecord, reason: str) -> None:
        thread.owed, thread.skipped, thread.failure = False, reason, None
        self.skipped += 1
        await self._sampler.release(thread)

    def _fail(self, thread: ThreadRecord, error: PageError) -> None:
        if is_missing(error):
            thread.owed, thread.skipped = False, BY_TITLE
        else:
            thread.failure = error.reason
            self._context.report.failed.append(Miss(error.url, error.reason))


def _best_first(candidates: list[Candidate], size: int) -> Iterator[list[Candidate]]:
    candidates.sort(reverse=True)
    return (candidates[start : start + size] for start in range(0, len(candidates), size))
