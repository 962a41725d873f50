"""The topic as a frontier policy, within the choices of another, such as a poll's."""

from collections.abc import AsyncIterator, Sequence

from forumspider.pages.records import Post
from forumspider.store.records import BoardRecord, ThreadRecord
from forumspider.topics.judging import NO_BOARD
from forumspider.topics.triage import Triage
from forumspider.visits.frontier import Frontier, Word

DISTANT = "its latest threads are far from the topic"


class TopicFrontier(Frontier):
    selective = True

    def __init__(self, inner: Frontier, triage: Triage) -> None:
        self._inner, self._triage, self._study = inner, triage, triage.study
        self.reads_starts, self.retries = inner.reads_starts, inner.retries
        self.rereads = inner.rereads

    def opens(self, board: BoardRecord, word: Word) -> bool:
        return self._inner.opens(board, word)

    def leaves(self, board: BoardRecord | None, rows: int) -> str | None:
        focus, board_id = self._study.focus, board.id if board else NO_BOARD
        promising = focus and focus.is_promising(board_id)
        return DISTANT if rows >= self._study.depth(board_id) and not promising else None

    def admits(self, thread: ThreadRecord) -> bool:
        return thread.relevance is not None or self._triage.is_outside_boards(thread)

    def shortlist(self) -> AsyncIterator[Sequence[str]]:
        return self._triage.shortlist()

    def skips(self, thread: ThreadRecord, board: BoardRecord | None) -> str | None:
        return self._inner.skips(thread, board)

    def rank(self, thread: ThreadRecord, board: BoardRecord | None) -> float:
        return -(thread.relevance or 0)

    def learn(self, thread: ThreadRecord, posts: Sequence[Post]) -> None:
        self._inner.learn(thread, posts)


class DeepFrontier(TopicFrontier):
    """For the second pass, down the long lists that proved promising."""

    def __init__(self, inner: Frontier, triage: Triage, boards: set[str]) -> None:
        super().__init__(inner, triage)
        self._boards = boards
        self.reads_starts, self.rereads = True, ()

    def opens(self, board: BoardRecord, word: Word) -> bool:
        return board.id in self._boards

    def admits(self, thread: ThreadRecord) -> bool:
        """One that failed in the first pass has been tried enough."""
        return super().admits(thread) and not thread.failure
