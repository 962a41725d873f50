"""A site's status for a terminal."""

from collections.abc import Iterator

from forumspider.console.table import table_lines
from forumspider.console.text import counted, printable, redact
from forumspider.corpus.status import BoardStatus, Counts, SiteStatus

_COLUMNS = {
    "posts": "Posts",
    "downloaded": "Downloaded",
    "out_of_date": "Out of date",
    "queued": "Queued",
    "failed": "Failed",
    "skipped": "Skipped",
    "unreachable_posts": "Out of reach",
}
_LONGEST_NAME = 36
_REASONS_SHOWN = 10

LEGEND = "Downloaded to Skipped count threads. Out of reach is posts, by the forum's own counters."


def site_lines(status: SiteStatus, *, boards: bool) -> Iterator[str]:
    lines = [f"{status.name}: {verdict(status)}", *(f"  {fact}" for fact in _facts(status))]
    if boards and status.boards:
        lines += ["", *_table(status)]
    return (printable(redact(line.replace("\n", " "))) for line in lines)


def verdict(status: SiteStatus) -> str:
    counts = status.counts
    stored = counted(counts.posts, "post")
    if status.complete:
        narrowed = counts.skipped or counts.left_out_posts or any(b.skipped for b in status.boards)
        said = f"complete{' within its scope' if narrowed else ''}, {stored}"
        missed = counts.unreachable_posts
        return f"{said}; about {missed:,} more out of reach" if missed else said
    lists = sum(board.owed for board in status.boards)
    owed = [counted(n, noun) for n, noun in ((counts.owed, "thread"), (lists, "board list")) if n]
    rest = f"; {' and '.join(owed)} to read" if owed else ""
    return f"not complete, {stored}{rest}"


def _facts(status: SiteStatus) -> Iterator[str]:
    counts = status.counts
    if run := status.last_run:
        outcome = (run.outcome or "still running, or killed").replace("_", " ")
        outcome = f"stopped early ({run.stopped})" if run.stopped else outcome
        when = f"{(run.finished_at or run.started_at).astimezone():%Y-%m-%d %H:%M}"
        yield f"Last crawl: {when}, {outcome}. {run.message}".rstrip()
    if status.arguments:
        yield "Arguments: " + " ".join(f"{k}={value}" for k, value in status.arguments.items())
    for reason in status.reasons[:_REASONS_SHOWN]:
        yield f"{counted(reason.threads, 'thread')} {reason.state}: {reason.reason}"
    if more := status.reasons[_REASONS_SHOWN:]:
        yield f"{counted(len(more), 'more reason')}: --json lists them all"
    if counts.left_out_posts:
        yield f"{counted(counts.left_out_posts, 'post')} left out: outside the dates, or forgotten"
    if counts.deleted_posts:
        yield f"{counted(counts.deleted_posts, 'post')} kept that the forum has since deleted"
    if counts.unreachable_threads:
        yield f"About {counted(counts.unreachable_threads, 'thread')} in no list that was read"


def _table(status: SiteStatus) -> list[str]:
    rows = [
        ["Board", *_COLUMNS.values(), ""],
        *([_name(board), *_cells(board.counts), _note(board)] for board in status.boards),
        ["All", *_cells(status.counts), ""],
    ]
    return [f"  {line}" for line in table_lines(rows, words=(0, len(_COLUMNS) + 1))]


def _name(board: BoardStatus) -> str:
    name = "  " * min(board.depth, 6) + " ".join(board.name.split())
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _note(board: BoardStatus) -> str:
    if board.skipped:
        return f"skipped: {board.skipped}"
    if board.failure:
        return f"failed: {board.failure}"
    return "list to read" if board.owed else ""


def _cells(counts: Counts) -> list[str]:
    return [f"{getattr(counts, name):,}" for name in _COLUMNS]
