"""Read a few threads whole, to learn their posts and to check the list's counts against them."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from forumspider.learning.descent import clues_of
from forumspider.learning.explorer import Explorer
from forumspider.learning.link_rows import Entry
from forumspider.learning.lists import LinkList
from forumspider.learning.row_fields import RowFields
from forumspider.learning.view import View
from forumspider.pages.moment import Moment
from forumspider.pages.posts import says_something
from forumspider.pages.profile import Profile
from forumspider.pages.profile_reader import ProfileReader

_DAY = 86400
_ENOUGH_POSTS, _VARIED_POSTS, _ENOUGH_THREADS, _MAX_THREADS, _MAX_PAGES = 60, 45, 7, 14, 4


@dataclass
class Sample:
    number: int
    """Of its row in the list."""
    entry: Entry
    pages: list[View] = field(default_factory=list)
    total: int | None = None
    """Posts in the whole thread, if it was read to its end."""
    last_author: str | None = None
    times: list[Moment] = field(default_factory=list)


async def sample_threads(explorer: Explorer, found: LinkList) -> list[Sample]:
    samples: list[Sample] = []
    for turn, number in enumerate(_choose(found, explorer)):
        # A few short threads may show no quote, no signature and no guest.
        shown = sum(table.total for one in samples for table in one.pages[0].posts.tables)
        if turn >= _ENOUGH_THREADS and shown >= _VARIED_POSTS:
            break
        entry = found.entries[number]
        if view := await explorer.view(entry.url, clues_of(found, entry)):
            samples.append(Sample(number, entry, [view]))
    return samples


def _choose(found: LinkList, explorer: Explorer) -> list[int]:
    """Threads of different lengths: long ones to compare posts, and the shortest for its markup."""
    columns = RowFields(found).likely_replies()
    sizes = columns[0][1] if columns else {}
    seen = [n for n, entry in enumerate(found.entries) if explorer.seen(entry.url)]
    by_size = {size: number for number, size in sorted(sizes.items(), reverse=True)}
    moderate = sorted((size for size in by_size if size <= _ENOUGH_POSTS), reverse=True)
    varied = [by_size[size] for size in [*moderate[:4], *moderate[-1:]]]
    # A row with no number may be that of a thread with no replies.
    varied += [n for n in range(len(found.table.records)) if sizes and n not in sizes][-1:]
    # The top rows are the pinned and the newest, whose markup may differ.
    first = list(dict.fromkeys([*seen[:2], *varied, *range(len(found.entries))]))[:_ENOUGH_THREADS]
    longest = sorted(range(len(found.entries)), key=lambda number: -sizes.get(number, 0))
    return list(dict.fromkeys([*first, *longest]))[:_MAX_THREADS]


async def read_through(explorer: Explorer, profile: Profile, sample: Sample, stated: int) -> None:
    """Follow the thread's pages, unless it says that they are many."""
    reader = ProfileReader(profile)
    seen: set[object] = set()
    view: View | None = sample.pages[0]
    while view is not None:
        page = reader.read_thread(view.document)
        marks = {post.native_id or (post.author, post.body.html) for post in page.posts}
        sample.times += [post.time for post in page.posts if post.time]
        if not marks - seen or not page.next:
            sample.total = len(seen | marks) or None
            sample.last_author = page.posts[-1].author if marks - seen else None
            return
        seen |= marks
        if len(sample.pages) == _MAX_PAGES or stated > _MAX_PAGES * len(marks) * len(sample.pages):
            return
        if view := await explorer.view(page.next[0].url, view.clues):
            sample.pages.append(view)
        elif explorer.is_missing(page.next[0].url):
            sample.total = len(seen)


async def lengths_of(explorer: Explorer, profile: Profile, found: LinkList) -> dict[str, int]:
    """Of a few of the list's threads, by URL."""
    lengths = {}
    for entry in (found.entries[number] for number in _choose(found, explorer)[:_ENOUGH_THREADS]):
        view = await explorer.view(entry.url)
        page = ProfileReader(profile).read_thread(view.document) if view else None
        if page and page.posts and not page.next:
            lengths[entry.url] = len(page.posts)
    return lengths


def are_hollow(profile: Profile, samples: list[Sample]) -> bool:
    """Most posts have a frame and nothing in it, as when a script fills in their words."""
    reader = ProfileReader(profile)
    posts = [post for one in samples for post in reader.read_thread(one.pages[0].document).posts]
    return 2 * sum(says_something(post.body) for post in posts) < len(posts)


def with_counts(profile: Profile, fields: RowFields, samples: list[Sample]) -> Profile:
    """Adds the list's rule. Its counts also show up an opening post that is only a heading."""
    totals = {sample.number: sample.total for sample in samples if sample.total}
    count = fields.count_by(totals)
    replies = tuple(rule for rule in profile.posts if not rule.opening)
    if count is None and replies and replies != profile.posts:
        count = fields.count_by({number: total - 1 for number, total in totals.items()})
        profile = replace(profile, posts=replies) if count else profile
    rule = fields.thread_rule(count, {s.number: s.last_author for s in samples if s.last_author})
    if _lags_behind(replace(profile, threads=(rule,)), fields, samples):
        rule = replace(rule, last_time=None, last_author=None)
    return replace(profile, threads=(rule,))


def _lags_behind(profile: Profile, fields: RowFields, samples: list[Sample]) -> bool:
    """The rows' time is an early post's. Taken for the last, it would end updates too soon."""
    rows = ProfileReader(profile).read_list(fields.list.outline.document).threads
    stated = {row.url: row.listing.last_at for row in rows}
    stale = []
    for sample in samples:
        if (shown := stated.get(sample.entry.url)) and len(sample.times) > 1:
            first, *_, last = sorted(sample.times, key=lambda time: time.timestamp)
            # A day allows for a zone that only one states. Times rounded alike need no more.
            is_alike = shown.relative and last.relative
            margin = _DAY if is_alike else max(shown.precision + last.precision, _DAY)
            if last.timestamp - first.timestamp > margin:
                lag = last.timestamp - shown.timestamp
                is_first = abs(shown.timestamp - first.timestamp) < min(margin, lag)
                stale.append(is_first or lag > margin + shown.precision)
    return 2 * sum(stale) > len(stale)
