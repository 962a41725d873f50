"""Tell early, from the forum's own counters, how much a visit has before it."""

import math

from forumspider.store.records import BoardRecord
from forumspider.visits.boards import BoardTree
from forumspider.visits.changes import stated_totals
from forumspider.visits.context import Context

_USUAL_POSTS_A_PAGE = 15
_USUAL_ROWS_A_PAGE = 25
_BOARDS_A_PAGE = 50
"""It goes through all the boards, so with more than these it skips some list pages."""


def estimate(context: Context, in_hand: int) -> None:
    tree, scope, report = context.ledger.boards, context.scope, context.report
    if report.pages_expected and report.list_pages % (1 + len(tree) // _BOARDS_A_PAGE):
        return
    boards = [board for board in tree if scope.reaches(board) and scope.wants(board)]
    threads, posts = _stated(tree, boards)
    threads = max(threads, sum(board.threads for board in boards))
    posts = max(posts, sum(board.posts for board in boards))
    done = report.threads if context.sweep else sum(board.threads_read for board in boards)
    # How many threads lie within a span shows only as their lists are read.
    unknown = context.span.bounded or context.frontier.selective
    left = in_hand if unknown else max(in_hand, threads - done)
    size = context.ledger.site.page_size or _USUAL_POSTS_A_PAGE
    pages_each = 1 + max(0, posts / max(threads, 1) - 2) / size
    lists = (left - in_hand) / _USUAL_ROWS_A_PAGE + sum(board.owed for board in boards)
    report.boards_known = len(boards)
    report.threads_expected = report.threads + left
    report.pages_expected = report.pages + math.ceil(left * pages_each + lists)


def _stated(tree: BoardTree, boards: list[BoardRecord]) -> tuple[int, int]:
    """The sum of the topmost rows, since most forums count sub-boards into their parents."""
    listed = {board.id for board in boards if board.listed}
    totals = [
        stated_totals(board.listed)
        for board in boards
        if not any(above.id in listed for above in tree.lineage(tree.get(board.parent_id)))
    ]
    return sum(total[0] or 0 for total in totals), sum(total[1] or 0 for total in totals)
