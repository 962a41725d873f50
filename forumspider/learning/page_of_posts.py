"""Read one page as a thread: its replies, and an opening post in its own markup."""

from dataclasses import dataclass, replace

from forumspider.learning.lone_post import lone_post, namesake
from forumspider.learning.mining import Record
from forumspider.learning.outline import Outline
from forumspider.learning.post_author import Clues
from forumspider.learning.post_table import PostTable
from forumspider.learning.posts import is_aside, repeated_posts
from forumspider.learning.time_slots import moments
from forumspider.pages import fields
from forumspider.pages.posts import locate
from forumspider.pages.profile import PostRule

CONVINCING, _OPENING = 15, 2.5


@dataclass
class PageOfPosts:
    """One page, read as a thread on its own evidence."""

    rules: list[PostRule]
    tables: list[PostTable]

    @property
    def score(self) -> float:
        return sum(table.score for table in self.tables)


def posts_on(outline: Outline, clues: Clues) -> PageOfPosts:
    tables = repeated_posts(outline, clues)
    best = tables[0] if tables else None
    if best is not None and best.author and best.time and best.score >= CONVINCING:
        return with_opening(outline, clues, best)
    lone = lone_post(outline, clues)
    if lone is not None and (best is None or _is_better(lone, best)):
        if (other := namesake(lone, clues)) is None:
            return PageOfPosts([lone.rule(opening=True)], [lone])
        first, reply = sorted((lone, other), key=lambda post: post.body.first.order)
        return PageOfPosts([reply.rule(), first.rule(opening=True)], [lone, other])
    if best is not None and best.author and best.time:
        return with_opening(outline, clues, best)
    return PageOfPosts([best.rule()], [best]) if best else PageOfPosts([], [])


def _is_better(lone: PostTable, repeated: PostTable) -> bool:
    """A long opening post may outweigh its short replies, which are posts all the same."""
    is_signed = repeated.time and repeated.author and repeated.author.score >= 5
    has_words = any(node.flow > 20 for node in repeated.body.nodes.values())
    is_sound = (
        is_signed and has_words and repeated.body.support == 1 and not is_aside(repeated.body.first)
    )
    records = repeated.table.records
    is_first = len(records) > 2 and any(part.holds(lone.body.first) for part in records[0])
    if is_first and repeated.time and repeated.author:
        return False
    return lone.score > repeated.score and not (is_sound and repeated.score > 2)


def with_opening(
    outline: Outline, clues: Clues, replies: PostTable, impostors: Record = ()
) -> PageOfPosts:
    rule = replies.rule(impostors=impostors)
    if opening := _opening(outline, clues, rule, replies):
        return PageOfPosts([rule, opening.rule(opening=True)], [replies, opening])
    # An opening post may be built as its replies are, but have its time up by the title.
    first = next((record for _, record in located_records(outline, rule)), ())
    if first and not impostors and not any(part.dates for part in first):
        apart = with_opening(outline, clues, replies, first[:1])
        if apart.rules[1:]:
            return apart
    return PageOfPosts([rule], [replies])


def _opening(
    outline: Outline, clues: Clues, rule: PostRule, replies: PostTable
) -> PostTable | None:
    starts = [record[0] for _, record in located_records(outline, rule)]
    names = set(replies.author.names.values()) if replies.author else set()
    marks = replies.time.marks if replies.time else ()
    times = moments(replies.time, outline.dates).values() if replies.time else ()
    first = min(times, key=lambda time: time.timestamp, default=None)
    found = lone_post(
        outline,
        replace(clues, names=clues.names | names, time_marks=marks, first_replies=[first]),
        starts,
        replies.body.first,
        _OPENING,
    )
    if found is None or found.author is None or found.author.score < 3.5 or found.score < _OPENING:
        return None
    return found if _precedes(found, replies) else None


def _precedes(opening: PostTable, replies: PostTable) -> bool:
    """A thread's header names who wrote first or last, and when. A post of its own is earlier."""
    assert opening.time and replies.time and opening.author and replies.author
    dates = opening.outlines[0].dates
    start, later = moments(opening.time, dates).get(0), moments(replies.time, dates)
    first = min(later, key=lambda number: later[number].timestamp, default=None)
    if start is None or first is None or start.relative != later[first].relative:
        return not opening.body.first.dates and opening.body.first.flow > 60
    lead = later[first].timestamp - start.timestamp
    margin = max(start.precision, later[first].precision)
    is_same_member = opening.author.names.get(0) == replies.author.names.get(first)
    if is_same_member and abs(lead) < margin:
        return bool(opening.body.marks) and opening.body.marks[:1] == replies.body.marks[:1]
    return lead > -margin or opening.body.first.flow > 150


def located_records(outline: Outline, *rules: PostRule) -> list[tuple[Outline, Record]]:
    records = (nodes_of(outline, entry.record) for entry in locate(outline.document, rules))
    return [(outline, record) for record in records if record]


def nodes_of(outline: Outline, parts: fields.Record) -> Record:
    return tuple(node for raw in parts if (node := outline.by_id.get(raw.mem_id)))


def only_post_on(outline: Outline, clues: Clues) -> PageOfPosts:
    """For a page known to show one post, whatever else repeats on it."""
    lone = lone_post(outline, clues)
    return PageOfPosts([lone.rule(opening=True)], [lone]) if lone else PageOfPosts([], [])
