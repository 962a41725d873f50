"""A poll as a visit's frontier, and what the visit saw as the scheduler's findings."""

from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

from forumspider.pages.moment import Moment
from forumspider.scheduling.polls import Findings, Poll
from forumspider.scheduling.state import SiteSchedule
from forumspider.store.protocols import CrawlState
from forumspider.store.records import BoardRecord
from forumspider.visits.frontier import Frontier, Word
from forumspider.visits.ports import Memory, PageItem
from forumspider.visits.report import Report
from forumspider.watching.post_times import post_times

T = TypeVar("T")

NO_BOARD = "-"
"""Stands for the threads that are in no board. Polling it means reading the start pages."""
MOST_TIMES = 2000
"""Of one board's new posts in one visit, so many are learned from."""


class PollFrontier(Frontier):
    def __init__(self, poll: Poll, state: SiteSchedule, *, retries: bool) -> None:
        self._poll, self._known = poll, state.boards
        self.reads_starts = poll.home or poll.board == NO_BOARD
        self.records_run = not state.boards
        self.rereads = [poll.reread] if poll.reread else []
        self.retries = retries
        self.words: dict[str, Word] = {}
        """For every board within the site's scope."""
        self.with_rows: set[str] = set()

    def opens(self, board: BoardRecord, word: Word) -> bool:
        self.words[board.id] = word
        if board.listed is not None:
            self.with_rows.add(board.id)
        if board.id == self._poll.board:
            return True
        if board.id not in self._known:
            return word is not Word.UNCHANGED
        waits = board.id in self._poll.deferred or (board.failure and not self.retries)
        return word is Word.CHANGED and not waits

    def said(self, word: Word) -> set[str]:
        return {board for board, said in self.words.items() if said is word}


class Tap:
    """A visit's memory, which notes the new posts that pass through it."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.times: defaultdict[str, list[Moment | None]] = defaultdict(list)
        self.threads: list[str] = []
        """The keys of the latest threads with new posts."""

    async def recall(self, query: Callable[[CrawlState], T]) -> T:
        return await self.memory.recall(query)

    async def record(self, item: PageItem) -> None:
        changed = {record["post_id"] for record in item.changed}
        if new := [post for post in item.batch.posts if post.id in changed and not post.versions]:
            thread = item.batch.threads[0]
            times = self.times[thread.board_id or NO_BOARD]
            times.extend(post.time for post in new[: MOST_TIMES - len(times)])
            self.threads = [*self.threads[-100:], thread.keys[0]]
        await self.memory.record(item)


def findings_of(
    poll: Poll, frontier: PollFrontier, tap: Tap, report: Report, state: SiteSchedule, now: float
) -> Findings:
    posts: dict[str, list[float]] = {board: [] for board in report.boards_read}
    for key, moments in tap.times.items():
        key = key if key in frontier.words else NO_BOARD
        if board := state.boards.get(key):
            vouched = key in state.reported and key not in poll.deferred and not board.doubted
            since = max(board.opened_at, state.home_read_at) if vouched else board.opened_at
            posts[key] = post_times(moments, since, now, state)
    findings = Findings(posts, threads=tap.threads)
    if not tap.threads:
        findings.reread_pages = report.pages - report.list_pages
    if poll.home:
        changed = frontier.said(Word.CHANGED)
        # A board that is owed counts as changed, whether or not any page shows its row.
        told = changed & (frontier.with_rows | state.reported)
        # A page that failed leaves its boards untold only for now.
        kept = state.reported if report.failed else frozenset()
        findings.reported = told | frontier.said(Word.UNCHANGED) | kept
        # A list of all threads on the home page brings posts with no word on their boards.
        findings.changed = changed | (tap.times.keys() - {poll.board})
        findings.home_pages = None if posts or report.failed else report.list_pages
    return findings
