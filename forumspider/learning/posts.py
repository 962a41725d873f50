"""Find the records on a thread's page that are its posts."""

from collections.abc import Sequence
from functools import partial
from itertools import islice, pairwise
from math import sqrt

from forumspider.learning import hints, post_body
from forumspider.learning.chrome import is_chrome
from forumspider.learning.mining import Record, around_namesakes, regions
from forumspider.learning.outline import INLINE, Node, Outline
from forumspider.learning.post_author import Clues, choose_author
from forumspider.learning.post_table import PostTable
from forumspider.learning.slots import Table
from forumspider.learning.time_slots import choose_time

_RECORDS_A_PAGE, _REGIONS_A_PAGE = 9, 6


def as_posts(
    found: Sequence[tuple[Outline, Record]], clues: Clues, others: Sequence[Node] = ()
) -> PostTable | None:
    """Try the records, which may come from several pages, as posts. `others` are not theirs."""
    outlines = list({id(outline): outline for outline, _ in found}.values())
    dates = outlines[0].dates
    records, foreign = [record for _, record in found], set(map(id, others))
    table = Table(records, lambda node: id(node) not in foreign) if others else _table(records)
    pages = [id(page) for page, _ in found]
    timed = partial(choose_time, table, dates, pages, clues.time_marks, replies=clues.first_replies)
    time, forward = timed() or (None, 0.5)
    author = choose_author(table, time, dates, clues)
    body = post_body.choose_body(table, time, author)
    if body is None:
        return None
    # Where posts are short, the whole frame may pass for the time, and with it a date in the words.
    if time and time is not body.slot and time.holds(body.slot):
        time, forward = timed(body.slot) or (time, forward)
    # A name inside the body is likelier a mention or a quote's header, unless the time is too.
    if author and body.slot.holds(author.slot):
        outside = choose_author(table, time, dates, clues, body.slot)
        is_heading = (
            body.slot.holds(time)
            and author.slot is not body.slot
            and (author.score >= 5 or outside is None)
        )
        is_sure = author.score >= 6 and author.slot.support == 1 and author.slot is not body.slot
        if not is_heading and not (is_sure and (outside is None or outside.score < 4)):
            author = outside
    root = table.roots[0]
    score = (
        body.prose
        * (time.support if time else 0.3)
        * (min(author.score / 6, 1.2) if author else 0.2)
        * (0.7 + 0.3 * forward)
        * (1.2 if hints.POST.search(root.words) else 1)
        * (0.3 if is_aside(root.first) else 1)
    )
    return PostTable(table, outlines, body.slot, author, time, score, forward)


def _table(records: list[Record]) -> Table:
    """A reply that nests in a post is a record of its own, and no part of that post."""
    starts = {id(record[0]) for record in records}
    model = records[0][0]
    nests = any(
        a[0].holds(b[0]) and a[0].raw.parser is b[0].raw.parser for a, b in pairwise(records)
    )
    if not nests:
        return Table(records)
    name = model.tag, model.marks[:1]
    return Table(
        records, lambda n: id(n) not in starts and not (n.marks and (n.tag, n.marks[:1]) == name)
    )


def is_aside(node: Node) -> bool:
    """In a column or a box beside the page's own content."""
    *boxes, page = [node, *node.ancestors()]
    return any(
        box.size < 0.85 * page.size
        if box.tag in ("aside", "footer", "dialog") or "modal" in box.words
        else 2 * box.size < page.size and bool(box.marks and hints.ASIDE.search(box.words))
        for box in boxes
    )


def repeated_posts(outline: Outline, clues: Clues) -> list[PostTable]:
    """Each repeated structure on the page that could be its posts, likeliest first."""
    found = regions(outline, lambda node: node.dates > 0)
    inner = [records for records in around_namesakes(outline) if not _is_known(records, found)]
    tables = _tables(outline, found + inner, clues)
    # Siblings keep their ids and headings, which frames found from the inside may leave out.
    starts = {id(records[0]) for records in inner}
    framed = {t.body.marks[:1] for t in tables if id(t.table.records[0]) not in starts and t.author}
    for table in tables:
        if id(table.table.records[0]) in starts and table.body.marks[:1] in framed:
            table.score *= 0.4
    if not any(table.author for table in tables):
        tables += _tables(outline, regions(outline, _is_worded), clues)
    for table in tables:
        if any(_comments_on(table, other) for other in tables):
            table.score /= 100
    return sorted(tables, key=lambda table: table.score, reverse=True)


def _is_worded(node: Node) -> bool:
    return node.size - node.linked > 20 and node.end > node.order + 2


def _is_known(inner: list[Record], found: list[list[Record]]) -> bool:
    """Some region has a record of its own around each of these."""
    first, last = inner[0][0], inner[-1][0]
    for records in found:
        if len(records) >= len(inner):
            holders = [r for r in records for part in r if part.holds(first) or part.holds(last)]
            if len(holders) > 1 and holders[0] is not holders[-1]:
                return True
    return False


def _comments_on(remarks: PostTable, posts: PostTable) -> bool:
    """Remarks hang under one of several longer posts, as under a question and its answers."""
    if remarks is posts or not (posts.time and posts.author and posts.body.support == 1):
        return False
    if posts.body.marks[:1] == remarks.body.marks[:1] or posts.score < 4:
        return False
    first, last = remarks.table.records[0][0], remarks.table.records[-1][0]
    for body in posts.body.nodes.values():
        frames = (frame for frame in body.ancestors() if frame.holds(first) and frame.holds(last))
        shared = next(frames, None)
        if shared and body.end < first.order and body.flow > 40:
            return sum(map(shared.holds, posts.body.nodes.values())) == 1 or any(
                part.holds(first) for record in posts.table.records for part in record
            )
    return False


def _is_same_region(records: list[Record], table: PostTable) -> bool:
    """They lie within the posts already found, one in each, so they are only parts of them."""
    if not (table.author and table.time and table.score > 25):
        return False
    pairs = list(zip(records, table.table.records, strict=False))
    return all(len(a) <= len(b) and any(part.holds(a[0]) for part in b) for a, b in pairs)


def _are_siblings(records: list[Record]) -> bool:
    return len({id(record[0].parent) for record in records}) == 1


def _tables(outline: Outline, found: list[list[Record]], clues: Clues) -> list[PostTable]:
    def bulk(records: list[Record]) -> float:
        return sum(sqrt(sum(n.size - n.linked for n in record)) for record in records)

    def is_own(records: list[Record]) -> bool:
        parts = (part for record in records[:_RECORDS_A_PAGE] for part in record)
        return not (is_chrome(outline, parts, clues.elsewhere) or clues.are_rows(records[:3]))

    # Records that are no siblings may share a class with a side box's rows.
    found = [
        own
        for records in found
        if (own := records if _are_siblings(records) else [r for r in records if is_own([r])])[1:]
    ]
    tables: list[PostTable] = []
    for records in islice(filter(is_own, sorted(found, key=bulk, reverse=True)), _REGIONS_A_PAGE):
        best = max(tables, key=lambda table: table.score, default=None)
        # The best so far may yet turn out to be remarks, if they are only a line or two each.
        if best and bulk(records) < best.score and best.body.tag not in INLINE:
            break
        if any(_is_same_region(records, table) for table in tables):
            continue
        sample = records[:_RECORDS_A_PAGE]
        if table := as_posts([(outline, record) for record in sample], clues):
            table.score *= len(records) / len(sample)
            table.total = len(records)
            tables.append(table)
    return tables
