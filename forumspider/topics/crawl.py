"""The focused crawl: the top of every list and its threads, then the rest of the promising."""

from collections.abc import Sequence
from dataclasses import replace

from forumspider.pages.records import BoardRow
from forumspider.store.records import ListState
from forumspider.topics.counsel import Counsel
from forumspider.topics.focus import Focus
from forumspider.topics.frontier import DeepFrontier, TopicFrontier
from forumspider.topics.judging import NO_BOARD, Model
from forumspider.topics.triage import Triage
from forumspider.visits.context import Context
from forumspider.visits.crawl import BoardCrawl
from forumspider.visits.frontier import Frontier

_MOST_NAMED = 8


class TopicCrawl:
    def __init__(self, context: Context, subjects: Sequence[str], model: Model | None) -> None:
        self._context, self._tree = context, context.ledger.boards
        self._counsel = Counsel(subjects, model)
        self._triage = Triage(context, self._counsel)

    async def run(self, entry: BoardRow | None) -> None:
        inner, triage = self._context.frontier, self._triage
        try:
            await self._crawl(TopicFrontier(inner, triage), entry)
            if triage.study.focus and (lists := self._reopen_promising(triage.study.focus)):
                await self._crawl(DeepFrontier(inner, triage, lists), entry)
        finally:
            self._counsel.dismiss()
            self._tell()

    async def _crawl(self, frontier: Frontier, entry: BoardRow | None) -> None:
        await BoardCrawl(replace(self._context, frontier=frontier)).run(entry)

    def _reopen_promising(self, focus: Focus) -> set[str]:
        """The lists that were left before they were judged are owed again."""
        site, scope = self._context.ledger.site, self._context.scope
        reopened = set()
        for board in self._tree:
            if board.paging.left and focus.is_promising(board.id) and scope.reaches(board):
                self._tree.update(board, paging=ListState(), owed=True, skipped=None)
                reopened.add(board.id)
        if focus.is_promising(NO_BOARD) and any(state.left for state in site.lists.values()):
            site.lists = {key: state for key, state in site.lists.items() if not state.left}
            reopened.add(NO_BOARD)
        return reopened

    def _tell(self) -> None:
        report, triage = self._context.report, self._triage
        # Both passes count a list that they both read.
        report.boards_read = list(dict.fromkeys(report.boards_read))
        report.boards = len(report.boards_read)
        if triage.study.focus is None or not (judged := triage.taken + triage.skipped):
            return
        note = f"Threads on the topic: {triage.taken:,} of the {judged:,} that were judged"
        whole = triage.study.focus.whole
        if names := sorted(repr(board.name) for board in self._tree if board.id in whole):
            more = " and more" if len(names) > _MOST_NAMED else ""
            note += f"; boards taken whole: {', '.join(names[:_MOST_NAMED])}{more}"
        if not triage.taken and not any(board.threads_read for board in self._tree):
            note += "; try other words, in the forum's own language"
        report.notes.append(f"{note}.")
