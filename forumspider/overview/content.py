"""The sections on what a forum's members wrote, and when."""

from collections import Counter
from collections.abc import Sequence

from forumspider.console.text import counted
from forumspider.overview.activity import Activity
from forumspider.overview.charts import WEEKDAYS, bar_chart, week_chart
from forumspider.overview.parts import bar, note, section, tiles
from forumspider.overview.timeline import Timeline
from forumspider.reporting.markup import Content, Html, link, table, tag
from forumspider.store.groups import in_groups
from forumspider.store.protocols import Store

TOP = 10


def totals(activity: Activity, boards: int) -> Html:
    return tiles(
        (f"{activity.posts:,}", "Posts"),
        (f"{len(activity.threads):,}", "Threads"),
        (f"{boards:,}", "Boards"),
        (f"{len(activity.authors):,}", "Authors"),
    )


def over_time(activity: Activity, line: Timeline | None) -> Html:
    if line is None:
        return section("Activity over time", note("No post has a date."))
    busiest, most = max(line.bars, key=lambda one: one[1])
    facts = [f"Posts a {line.period}. The busiest: {busiest}, with {most:,}."]
    if activity.rough:
        facts.append(f"For {counted(activity.rough, 'post')} the date is only rough.")
    if activity.undated:
        facts.append(f"Not shown: {counted(activity.undated, 'undated post')}.")
    if line.strays:
        facts.append(f"Not shown: {counted(line.strays, 'post')} dated years from all others.")
    chart = bar_chart(line.bars, f"Posts a {line.period}")
    return section("Activity over time", chart, note(" ".join(facts)))


def hours_of_the_week(activity: Activity, zone: str | None) -> Html:
    title, timed = "Hours of the week", activity.hours.total()
    if not timed:
        return section(title, note("No post shows the hour at which it was written."))
    [((day, hour), most)] = activity.hours.most_common(1)
    clock = "UTC" if activity.in_utc == timed else zone or "the forum's own time"
    facts = f"In {clock}. The busiest: {WEEKDAYS[day]} from {hour:02}:00, with {most:,}."
    if timed < activity.posts:
        facts += f" Not shown: {counted(activity.posts - timed, 'post')} with no known hour."
    return section(title, week_chart(activity.hours), note(facts))


class Places:
    """The boards and threads in which the counted posts are."""

    def __init__(self, store: Store, site_id: str, activity: Activity) -> None:
        self._store, self._site_id, self._activity = store, site_id, activity
        self._boards = {board.id: board for board in store.boards(site_id)}
        self._posts: Counter[str | None] = Counter()
        self._threads: Counter[str | None] = Counter()
        for ids in in_groups(activity.threads, 500):
            threads = store.queries.threads_by_id(site_id, ids)
            for thread_id in ids:
                board_id = threads[thread_id].board_id if thread_id in threads else None
                self._posts[board_id] += activity.threads[thread_id]
                self._threads[board_id] += 1

    @property
    def boards(self) -> int:
        return len(self._posts.keys() & self._boards.keys())

    def busiest_boards(self) -> Html | None:
        if not self.boards:
            return None
        top, total = self._posts.most_common(TOP), self._activity.posts
        rows = (
            (
                self._board(board_id),
                bar(posts / top[0][1]),
                f"{posts:,}",
                f"{posts / total:.0%}",
                f"{self._threads[board_id]:,}",
            )
            for board_id, posts in top
        )
        heads = ("Board", "", "Posts", "Share", "Threads")
        return section("Busiest boards", table(heads, rows, words=2))

    def busiest_threads(self) -> Html:
        top = self._activity.threads.most_common(TOP)
        threads = self._store.queries.threads_by_id(self._site_id, [one for one, _ in top])
        rows: Sequence[Sequence[Content]] = [
            (
                tag("bdi", link(thread.url, thread.title)),
                self._board(thread.board_id),
                f"{posts:,}",
                str(self._activity.latest.get(thread_id, "")),
            )
            for thread_id, posts in top
            if (thread := threads.get(thread_id))
        ]
        heads = ("Thread", "Board", "Posts", "Latest")
        return section("Busiest threads", table(heads, rows, words=2))

    def _board(self, board_id: str | None) -> Content:
        board = self._boards.get(board_id or "")
        return tag("bdi", link(board.url, board.name)) if board else "(no board)"
