"""Did I get everything? What is stored, set against what the forum says it has."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from forumspider.console.text import redact
from forumspider.corpus.naming import site_name
from forumspider.store.protocols import Store
from forumspider.store.queries import Tally
from forumspider.store.records import BoardRecord, RunRecord, SiteRecord
from forumspider.visits.changes import stated_totals


class Counts(Struct):
    """The five states count threads."""

    posts: int = 0
    deleted_posts: int = 0
    left_out_posts: int = 0
    """Seen but not kept: outside `since` and `until`, or forgotten."""
    downloaded: int = 0
    out_of_date: int = 0
    queued: int = 0
    failed: int = 0
    skipped: int = 0
    unreachable_threads: int = 0
    """Estimated, like `unreachable_posts`, from the forum's own counters."""
    unreachable_posts: int = 0

    @property
    def owed(self) -> int:
        """Threads that are still to be read."""
        return self.out_of_date + self.queued + self.failed

    def add(self, name: str, number: int) -> None:
        setattr(self, name, getattr(self, name) + number)


class Reason(Struct):
    state: str
    reason: str
    threads: int


class BoardStatus(Struct):
    id: str | None
    name: str
    url: str | None
    depth: int
    listed_through: bool
    """Its list of threads has been read to the end since it last changed."""
    stated_threads: int | None
    stated_posts: int | None
    skipped: str | None = None
    """Why its list is not read, nor owed."""
    failure: str | None = None
    counts: Counts = field(default_factory=Counts)
    reasons: list[Reason] = []

    @property
    def owed(self) -> bool:
        return not self.listed_through and not self.skipped


class SiteStatus(Struct):
    site: str
    name: str
    address: str
    arguments: dict[str, str]
    complete: bool
    """The last crawl ended well, and nothing within the site's scope is owed."""
    last_run: RunRecord | None
    counts: Counts
    reasons: list[Reason]
    boards: list[BoardStatus]


def site_status(store: Store, site: SiteRecord) -> SiteStatus:
    records = {board.id: board for board in store.boards(site.id)}
    tallies: dict[str | None, list[Tally]] = defaultdict(list)
    for tally in store.queries.tallies(site.id):
        tallies[tally.board_id if tally.board_id in records else None].append(tally)
    boards = [_board_status(b, depth, tallies[b.id]) for b, depth in _as_tree(records)]
    _estimate_unlisted(boards, tallies)
    if loose := tallies[None]:
        boards.append(_counted(BoardStatus(None, "(no board)", None, 0, True, None, None), loose))
    total = Counts()
    for board in boards:
        for name in Counts.__struct_fields__:
            total.add(name, getattr(board.counts, name))
    run = next(iter(store.runs(site.id, 1)), None)
    owed = total.owed or any(board.owed for board in boards)
    complete = not owed and run is not None and run.outcome == "complete" and not run.stopped
    reasons = _reasons([tally for group in tallies.values() for tally in group])
    arguments = _shown(site.arguments)
    run = replace(run, arguments=_shown(run.arguments)) if run else None
    return SiteStatus(
        site.id,
        site_name(site),
        redact(site.address),
        arguments,
        complete,
        run,
        total,
        reasons,
        boards,
    )


def _shown(arguments: dict[str, str]) -> dict[str, str]:
    """A profile is remembered as its file's whole text."""
    return {
        name: "(a file)" if name == "profile" and value != "learn" else redact(value)
        for name, value in arguments.items()
    }


def _as_tree(boards: dict[str, BoardRecord]) -> Iterator[tuple[BoardRecord, int]]:
    """Each board after its parent, with its depth. Boards that name each other count as roots."""
    children = defaultdict(list)
    by_name = sorted(boards.values(), key=lambda board: board.name.casefold(), reverse=True)
    for board in by_name:
        children[board.parent_id].append(board)
    waiting = [(board, 0) for board in sorted(by_name, key=lambda b: b.parent_id not in boards)]
    seen = set()
    while waiting:
        board, depth = waiting.pop()
        if board.id not in seen:
            seen.add(board.id)
            yield board, depth
            waiting += [(child, depth + 1) for child in children[board.id]]


def _board_status(board: BoardRecord, depth: int, tallies: Sequence[Tally]) -> BoardStatus:
    listed_through = not board.owed and not board.skipped
    status = BoardStatus(
        board.id, board.name, board.url, depth, listed_through, *stated_totals(board.listed)
    )
    status.skipped, status.failure = board.skipped, board.failure
    return _counted(status, tallies)


def _counted(status: BoardStatus, tallies: Sequence[Tally]) -> BoardStatus:
    counts = status.counts
    for tally in tallies:
        counts.add(tally.state, tally.threads)
        counts.posts += tally.posts
        counts.deleted_posts += tally.deleted
        counts.left_out_posts += max(tally.seen - tally.posts, 0)
        if tally.state == "downloaded":
            counts.unreachable_posts += tally.unseen
    status.reasons = _reasons(tallies)
    return status


def _reasons(tallies: Sequence[Tally]) -> list[Reason]:
    threads: Counter[tuple[str, str]] = Counter()
    for tally in tallies:
        if tally.reason:
            threads[tally.state, tally.reason] += tally.threads
    ranked = sorted(threads.items(), key=lambda item: (-item[1], item[0]))
    return [Reason(state, reason, count) for (state, reason), count in ranked]


def _estimate_unlisted(boards: list[BoardStatus], tallies: dict[str | None, list[Tally]]) -> None:
    """Adds what a board's counters state beyond all the threads that its list showed."""
    below: dict[int, tuple[int, int]] = {}
    for board in reversed(boards):
        threads = sum(tally.threads for tally in tallies[board.id])
        posts = sum(tally.seen + tally.unseen for tally in tallies[board.id])
        threads_below, posts_below = below.pop(board.depth + 1, (0, 0))
        more_threads = _excess(board.stated_threads, threads, threads_below)
        more_posts = _excess(board.stated_posts, posts, posts_below)
        if board.listed_through:
            board.counts.unreachable_threads += more_threads
            board.counts.unreachable_posts += more_posts
        beside = below.get(board.depth, (0, 0))
        below[board.depth] = (
            beside[0] + threads + more_threads + threads_below,
            beside[1] + posts + more_posts + posts_below,
        )


def _excess(stated: int | None, own: int, below: int) -> int:
    """Some forums count sub-boards into a board's totals, and some do not: take the closer fit."""
    if stated is None:
        return 0
    return max(min(stated - own, stated - own - below, key=abs), 0)
