"""Learn the rules for posts from one thread page or from several."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from forumspider.learning.lone_post import lone_post
from forumspider.learning.mining import Record
from forumspider.learning.outline import Node, Outline
from forumspider.learning.post_fields import Clues, moments
from forumspider.learning.posts import PostTable, as_posts, is_aside, repeated_posts
from forumspider.pages.posts import locate
from forumspider.pages.profile import PostRule

_DIGITS = re.compile(r"[\d\s]+")
_POOL, _CONVINCING = 80, 15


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
    if best is not None and best.author and best.time and best.score >= _CONVINCING:
        return _with_opening(outline, clues, best)
    lone = lone_post(outline, clues)
    if lone is not None and (best is None or _is_better(lone, best)):
        return PageOfPosts([lone.rule(opening=True)], [lone])
    if best is not None and best.author and best.time:
        return _with_opening(outline, clues, best)
    return PageOfPosts([best.rule()], [best]) if best else PageOfPosts([], [])


def _is_better(lone: PostTable, repeated: PostTable) -> bool:
    """A long opening post may outweigh its short replies, which are posts all the same."""
    is_signed = repeated.time and repeated.author and repeated.author.score >= 5
    is_sound = is_signed and repeated.body.support == 1 and not is_aside(repeated.body.first)
    return lone.score > repeated.score and not (is_sound and repeated.score > 2)


def _with_opening(outline: Outline, clues: Clues, replies: PostTable) -> PageOfPosts:
    rule = replies.rule()
    if (opening := _opening(outline, clues, rule, replies)) is None:
        return PageOfPosts([rule], [replies])
    return PageOfPosts([rule, opening.rule(opening=True)], [replies, opening])


def _opening(
    outline: Outline, clues: Clues, rule: PostRule, replies: PostTable
) -> PostTable | None:
    starts = [record[0] for _, record in located_records(outline, rule)]
    names = set(replies.author.names.values()) if replies.author else set()
    found = lone_post(outline, Clues(clues.names | names, clues.title), starts, replies.body.first)
    if found is None or found.author is None or found.score < 3:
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
        return bool(set(opening.body.marks) & set(replies.body.marks))
    return lead > -margin or opening.body.first.flow > 150


def located_records(outline: Outline, *rules: PostRule) -> list[tuple[Outline, Record]]:
    found: list[tuple[Outline, Record]] = []
    for entry in locate(outline.document, rules):
        parts: list[Node | None] = [outline.by_id.get(raw.mem_id) for raw in entry.record]
        if record := tuple(part for part in parts if part is not None):
            found.append((outline, record))
    return found


def only_post_on(outline: Outline, clues: Clues) -> PageOfPosts:
    """For a page known to show one post, whatever else repeats on it."""
    lone = lone_post(outline, clues)
    return PageOfPosts([lone.rule(opening=True)], [lone]) if lone else PageOfPosts([], [])


def post_rules(pages: Sequence[tuple[Outline, Clues, PageOfPosts]]) -> list[PostRule]:
    """Each page proposes rules. The one that reads most is refined on all the pages' posts."""
    outlines = [outline for outline, _, _ in pages]
    names = Clues({name for _, clues, _ in pages for name in clues.names})
    proposals = [rule for _, _, posts in pages for rule in posts.rules]
    rules: list[PostRule] = []
    for opening in (False, True):
        kind = [rule for rule in proposals if rule.opening == opening]
        best = max(kind, key=lambda rule: _gain(rule, rules, outlines), default=None)
        needed = 1 if not opening else min(2, len(outlines)) if not rules else 0.3 * len(outlines)
        if best is not None and _gain(best, rules, outlines) >= needed:
            rules.append(_refined(best, rules, outlines, names))
    return rules


def _gain(rule: PostRule, rules: list[PostRule], outlines: list[Outline]) -> int:
    """How many more posts the rule finds. Text that every thread shows is no post."""
    texts: Counter[str] = Counter()
    for outline in outlines:
        found = locate(outline.document, [*rules, rule])
        bodies = (entry.body.text()[:300] for entry in found if entry.rule is rule)
        texts.update(_DIGITS.sub("", text) if rule.opening else text for text in bodies)
    return len(texts) if len(texts) > 1 or texts.total() == 1 else 0


def _refined(
    rule: PostRule, rules: list[PostRule], outlines: list[Outline], clues: Clues
) -> PostRule:
    pooled = [found for outline in outlines for found in located_records(outline, rule)[:25]]
    table = as_posts(pooled[:_POOL], clues) if len(outlines) > 1 else None
    if table is None or (rule.time and not table.time) or (rule.author and not table.author):
        return rule
    refined = table.rule(rule.opening)
    return refined if _gain(refined, rules, outlines) >= _gain(rule, rules, outlines) else rule
