"""Tell early, from the forum's own counters, how much a visit has before it."""

import math

from forumspider.visits.changes import stated_totals
from forumspider.visits.context import Context

_USUAL_POSTS_A_PAGE = 15
_USUAL_ROWS_A_PAGE = 25


def estimate(context: Context, in_hand: int) -> None:
    tree, scope, report = context.ledger.boards, context.scope, context.report
    boards = [board for board in tree if scope.reaches(board) and scope.wants(board)]
    threads = posts = 0
    for board in boards:
        stated = stated_totals(board.listed)
        above = tree.lineage(tree.get(board.parent_id))
        if any(one.listed and scope.reaches(one) and scope.wants(one) for one in above):
            continue
        known = (0, 0) if context.sweep else tree.totals(board)
        threads += max(0, (stated[0] or 0) - known[0])
        posts += max(0, (stated[1] or 0) - known[1])
    if context.sweep:
        threads = max(0, threads - report.threads - in_hand)
    size = context.ledger.site.page_size or _USUAL_POSTS_A_PAGE
    # Most threads fit on one page; the posts beyond the first few fill further ones.
    further = max(0, posts - threads * size / 2) / size
    lists = threads / _USUAL_ROWS_A_PAGE + sum(board.owed for board in boards)
    report.boards_known = len(boards)
    report.threads_expected = report.threads + in_hand + threads
    report.pages_expected = report.pages + in_hand + threads + math.ceil(further + lists)
