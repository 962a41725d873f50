"""Tell a blog or a news page from a forum."""

from forumspider.learning.descent import Descent
from forumspider.learning.lists import LinkList
from forumspider.learning.row_fields import RowFields
from forumspider.learning.time_slots import moments
from forumspider.learning.view import View

ARTICLE_LENGTH, _SHORT_ARTICLE = 110, 1500


def is_blog(descent: Descent) -> bool:
    """Articles with comments under them are not threads: their list tells of no replies."""
    if any(len(found.counters) + len(found.times) > 1 for _, found in descent.boards):
        return False  # A blog's categories state one count at most.
    if any(found.times and RowFields(found).distinct_names() > 1 for _, found in descent.boards):
        return False  # Nor do they say who wrote last.
    if any(_tells_the_last_reply(f, v) for _, f in descent.threads for v in descent.thread_pages):
        return False
    bodies = [table.body.first for view in descent.thread_pages for table in view.posts.tables]
    is_terse = all(found.prose <= ARTICLE_LENGTH for _, found in descent.threads)
    if descent.boards and is_terse and all(body.size < _SHORT_ARTICLE for body in bodies):
        return False
    rules = [rule for view in descent.thread_pages for rule in view.posts.rules]
    is_uniform = bool(rules) and not any(rule.opening for rule in rules)
    lists = [found for _, found in descent.threads]
    if is_uniform and all(found.prose <= ARTICLE_LENGTH for found in lists):
        return False
    # The text that a row teases is an article, unless it is the first of the like posts.
    firsts = [t.body.first for v in descent.thread_pages for t in v.posts.tables[:1]]
    teased = (one.text[:50] in f.outline.nodes[0].text for one in firsts for f in lists)
    if is_uniform and any(teased):
        return False
    return all(_lists_articles(found) for found in lists)


def _tells_the_last_reply(found: LinkList, thread: View) -> bool:
    """The thread's row has that time, where an article's would have its own."""
    rows = {n for n, entry in enumerate(found.entries) if entry.title == thread.clues.title}
    listed = [read[number] for _, read in found.times for number in rows & read.keys()]
    replies = [t.time for t in thread.posts.tables if t.time and t.table.records[1:]]
    dates = thread.outline.dates
    last = max((m.timestamp for time in replies for m in moments(time, dates).values()), default=0)
    is_main = not found.is_aside and found.prose > ARTICLE_LENGTH
    return is_main and any(m.precision <= 60 and m.timestamp == last for m in listed)


def is_editorial(view: View) -> bool:
    if any(len(found.counters) > 1 and found.times for found in view.lists[1:3]):
        return False  # A box of teasers outweighs the index beside it.
    return not view.lists or not view.lists[0].counters or view.lists[0].prose > ARTICLE_LENGTH


def _lists_articles(found: LinkList) -> bool:
    fields = RowFields(found)
    if fields.is_threaded() or len(list(fields.columns())) > 1:
        return False
    writers = fields.distinct_names()
    return (
        not found.has_facts
        or (found.prose > ARTICLE_LENGTH and writers <= 2)
        or (not found.counters and writers <= 1 and len(found.entries) > 2)
    )
