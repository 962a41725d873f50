"""A comparison as a page, and as a table for the terminal."""

from collections.abc import Callable

from forumspider.comparing.results import Comparison, Run
from forumspider.console.table import table_lines
from forumspider.console.text import counted, duration
from forumspider.reporting.markup import Content, Html, link, table, tag
from forumspider.reporting.page import page
from forumspider.reporting.plot import Line, line_chart, share_bar

COLUMNS: dict[str, Callable[[Run], str]] = {
    "Requests": lambda run: f"{run.requests:,}",
    "MB": lambda run: f"{run.bytes / 1e6:,.1f}",
    "Time": lambda run: (
        duration(run.seconds) if run.seconds >= 10 else f"{run.seconds:.1f} seconds"
    ),
    "Posts": lambda run: f"{run.posts:,}",
    "Coverage": lambda run: f"{run.coverage:.1%}",
}
SHARES: dict[str, Callable[[Run], str]] = {
    "Useful": lambda run: f"{run.useful:.0%}",
    "Duplicate": lambda run: f"{run.duplicate:.0%}",
    "Noisy": lambda run: f"{run.noisy:.0%}",
}
_SHARE_COLOURS = ("#009e73", "#a8afb8", "#d55e00")


def as_html(comparison: Comparison) -> str:
    runs = comparison.runs
    return page(
        f"Three crawls of {comparison.site}",
        tag("h1", "Three crawls of ", link(comparison.site)),
        tag("p", _terms(comparison), class_="note"),
        tag("p", verdict(comparison)),
        table(
            ["Crawl", *COLUMNS],
            ([run.name, *(cell(run) for cell in COLUMNS.values())] for run in runs),
        ),
        (tag("p", remark, class_="note") for remark in remarks(comparison)),
        tag("h2", "Posts found against requests made"),
        chart(comparison),
        tag("h2", "What the requests brought"),
        table(["Crawl", "", *map(_keyed, SHARES, _SHARE_COLOURS)], map(_shares, runs), words=2),
        tag(
            "p",
            "A useful page showed a post, thread or board that no page had before. A duplicate"
            " showed only known ones. The rest is noise: forms, profiles, print views, errors.",
            class_="note",
        ),
        _drops(runs),
    )


def as_text(comparison: Comparison) -> str:
    columns = COLUMNS | SHARES
    rows = [["", *columns]]
    rows += ([run.name, *(cell(run) for cell in columns.values())] for run in comparison.runs)
    return "\n".join([*table_lines(rows), "", verdict(comparison), *remarks(comparison)])


def chart(comparison: Comparison, **size: int) -> Html:
    lines = [Line(run.name, run.curve) for run in reversed(comparison.runs)]
    return line_chart(lines, "Requests", "Posts", **size)


def verdict(comparison: Comparison) -> str:
    plain, filtered, boards = comparison.runs
    return (
        f"Board crawling found {counted(boards.posts, 'post')} in"
        f" {counted(boards.requests, 'request')}. Breadth-first found {plain.posts:,} in"
        f" {plain.requests:,}, and with the URL filters {filtered.posts:,} in"
        f" {filtered.requests:,}."
    )


def remarks(comparison: Comparison) -> list[str]:
    lines = [
        f"{run.name}: {run.message or 'the budget ran out before it had finished.'}"
        for run in comparison.runs
        if not run.finished
    ]
    if not any(run.finished for run in comparison.runs):
        lines.append(
            f"The forum may hold more than the {comparison.posts:,} posts that count here."
        )
    return lines


def _terms(comparison: Comparison) -> str:
    return (
        f"{comparison.made_at:%Y-%m-%d %H:%M} UTC. Each crawl could make"
        f" {counted(comparison.budget, 'request')}. They shared a cache, so the site answered"
        f" {comparison.downloads:,} in all; each time is estimated for that crawl alone. Coverage"
        f" is of the {counted(comparison.posts, 'post')} that any of them stored."
    )


def _keyed(name: str, colour: str) -> Content:
    return tag("span", "■ ", style=f"color: {colour}"), name


def _shares(run: Run) -> list[Content]:
    bar = share_bar((run.useful, run.duplicate, run.noisy), _SHARE_COLOURS, "The shares as a bar")
    return [run.name, bar, *(cell(run) for cell in SHARES.values())]


def _drops(runs: list[Run]) -> Content:
    names = sorted({name for run in runs for name in run.drops})
    rows = (
        [*name.split("/", 1), *(f"{run.drops.get(name, 0):,}" for run in runs)] for name in names
    )
    heads = ["Filter", "Reason", *(run.name for run in runs)]
    return (tag("h2", "Links that were dropped"), table(heads, rows, words=2)) if names else None
