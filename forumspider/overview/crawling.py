"""The sections on the crawl: whether it got everything, and what that cost."""

from collections.abc import Sequence

from forumspider.console.text import counted, duration
from forumspider.corpus.status import BoardStatus, Counts, SiteStatus
from forumspider.corpus.status_text import verdict
from forumspider.overview.parts import note, section, tiles
from forumspider.reporting.markup import Content, Html, table, tag
from forumspider.reporting.plot import GREY, colour, share_bar
from forumspider.store.records import RunRecord

RUNS_COUNTED = 100_000
_RUNS_SHOWN = _BOARDS_SHOWN = _REASONS_SHOWN = 10
_STATES = {
    "downloaded": colour(3),
    "out_of_date": colour(5),
    "queued": colour(1),
    "failed": colour(4),
    "skipped": GREY,
}


def completeness(status: SiteStatus) -> Html:
    counts, said = status.counts, verdict(status)
    reasons = [
        tag("li", f"{counted(one.threads, 'thread')} {one.state}: {one.reason}")
        for one in status.reasons[:_REASONS_SHOWN]
    ]
    lacking = sorted(filter(_lacks, status.boards), key=lambda board: -board.counts.owed)
    return section(
        "Completeness",
        tag("p", f"{said[0].upper()}{said[1:]}."),
        _threads_by_state(counts),
        tag("ul", reasons, class_="note") if reasons else None,
        _boards(lacking) if lacking else None,
    )


def _threads_by_state(counts: Counts) -> Content:
    numbers = {state: getattr(counts, state) for state in _STATES}
    if not (total := sum(numbers.values())):
        return None
    shares = [number / total for number in numbers.values()]
    legend = (
        tag("span", tag("i", style=f"background: {fill}"), f"{numbers[state]:,} {_said(state)}")
        for state, fill in _STATES.items()
    )
    chart = share_bar(shares, list(_STATES.values()), "Threads by state", width=896)
    return chart, tag("p", "Threads:", legend, class_="note legend")


def _boards(boards: Sequence[BoardStatus]) -> Content:
    rows = (
        (
            tag("bdi", board.name),
            board.skipped or board.failure or ("list to read" if board.owed else ""),
            f"{board.counts.posts:,}",
            f"{board.counts.owed:,}",
            f"{board.counts.unreachable_posts:,}",
        )
        for board in boards[:_BOARDS_SHOWN]
    )
    heads = ("Board with gaps", "", "Posts stored", "Threads to read", "Posts out of reach")
    more = len(boards) - _BOARDS_SHOWN
    rest = note(f"And {more:,} more, which forumspider status lists.") if more > 0 else None
    return table(heads, rows, words=2), rest


def _lacks(board: BoardStatus) -> bool:
    return bool(board.owed or board.skipped or board.counts.owed or board.counts.unreachable_posts)


def cost(runs: Sequence[RunRecord], watched: bool) -> Html:
    """`runs` are newest first. A reparse asks nothing of the forum, so it is left out."""
    runs = [run for run in runs if run.spider != "reparse"]
    polls = note("The polls of watch are not counted here.") if watched else None
    if not runs:
        return section("Crawl cost", note("No crawl is recorded."), polls)
    pages, posts, files = (
        sum(run.counts.get(name, 0) for run in runs) for name in ("pages", "new_posts", "files")
    )
    figures = [
        (f"{len(runs):,}", "Crawls"),
        (f"{pages:,}", "Pages fetched"),
        *([(f"{files:,}", "Files saved")] if files else []),
        (f"{posts / pages:,.1f}" if pages else "–", "New posts a page"),
        (duration(sum(_seconds(run) or 0 for run in runs)), "Time"),
    ]
    heads = ("Started (UTC)", "Spider", "Outcome", "Pages", "New posts", "Edited", "Time")
    shown = table(heads, map(_run, runs[:_RUNS_SHOWN]), words=3)
    return section("Crawl cost", tiles(*figures), shown, polls)


def _run(run: RunRecord) -> Sequence[Content]:
    outcome = "stopped early" if run.stopped else _said(run.outcome or "running, or killed")
    names = ("pages", "new_posts", "changed_posts")
    figures = (f"{run.counts[name]:,}" if name in run.counts else "" for name in names)
    seconds = _seconds(run)
    took = "" if seconds is None else duration(seconds)
    return f"{run.started_at:%Y-%m-%d %H:%M}", run.spider, outcome, *figures, took


def _seconds(run: RunRecord) -> float | None:
    return (run.finished_at - run.started_at).total_seconds() if run.finished_at else None


def _said(name: str) -> str:
    return name.replace("_", " ")
