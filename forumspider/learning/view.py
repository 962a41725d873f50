"""A page as the learner sees it before it knows the site: its lists, its posts, and which it is."""

import re
from dataclasses import replace
from functools import cached_property

from forumspider.learning import hints
from forumspider.learning.chrome import has_own_times, prints_of
from forumspider.learning.headings import page_title
from forumspider.learning.hints import route_of
from forumspider.learning.list_finder import find_lists
from forumspider.learning.lists import LinkList
from forumspider.learning.outline import Node, Outline
from forumspider.learning.page_of_posts import PageOfPosts, posts_on
from forumspider.learning.post_author import Clues
from forumspider.learning.post_table import PostTable
from forumspider.learning.time_slots import rising
from forumspider.learning.url_patterns import is_vague
from forumspider.pages import titles
from forumspider.pages.document import Document
from forumspider.urls import SessionIds

_COUNT = re.compile(r"\W*\d[\d,.]*(?: \w+)?\W*|\w+: ?\d+")
_FIELDS = "input[type=text], input[type=password], select"


class View:
    def __init__(
        self, document: Document, sessions: SessionIds, clues: Clues | None = None
    ) -> None:
        self.document, self.sessions = document, sessions
        self.outline = Outline(document)
        self.heed(clues or Clues())

    def heed(self, clues: Clues) -> None:
        """A page may be met before any list leads to it."""
        if clues.excerpt and clues.excerpt.others.isdisjoint(prints_of(self.outline)):
            clues = replace(clues, elsewhere=clues.elsewhere - clues.excerpt.own)
        self.clues = clues
        for verdict in ("posts", "is_thread"):
            self.__dict__.pop(verdict, None)

    @cached_property
    def lists(self) -> list[LinkList]:
        lists = find_lists(self.outline, self.sessions)
        for found in lists if has_own_times(self.outline, self.clues.elsewhere) else ():
            found.compare_with(self.clues.elsewhere)
        return sorted(lists, key=lambda found: found.score, reverse=True)

    @cached_property
    def posts(self) -> PageOfPosts:
        return posts_on(self.outline, self.clues)

    @property
    def is_conversation(self) -> bool:
        return any(map(_is_conversation, self.posts.tables))

    @cached_property
    def is_thread(self) -> bool:
        if self.is_conversation:
            return True
        tables = self.posts.tables
        title, is_undated = page_title(self.outline), not any(table.time for table in tables)
        # Posts' subjects link like a list's titles do, but they repeat the page's own.
        rivals = [
            found
            for found in self.lists[:5]
            if found.appeal > 0.25
            if found.has_facts or (is_undated and found.appeal > 0.5 and len(found.entries) > 3)
            if len(found.entries) > 4 or found.entries[0].title not in title
            if any(map(str.isalpha, found.entries[0].title)) or len(found.entries) > 1
        ]
        return any(
            _is_post(table) and all(self._outranks(table, rival) for rival in rivals)
            for table in tables
        )

    def is_headed(self, title: str) -> bool:
        """It bears the title that a link to it showed, perhaps cut short."""
        stem = titles.stem(title)[:30]
        return stem in page_title(self.outline) or stem in self.outline.nodes[0].text

    def stands_apart(self, found: LinkList) -> bool:
        """The list is no part of what may be the page's posts."""
        rows = (row for posts in self.posts.tables[:1] for row in posts.table.records)
        records = [part for row in rows for part in row]
        return not any(part.holds(entry.anchor) for entry in found.entries for part in records)

    def _outranks(self, posts: PostTable, rival: LinkList) -> bool:
        """The posts are the page's subject, and the list is their trimmings or suggests others."""
        if _is_unseen(posts.body.first) and not _is_unseen(rival.entries[0].row):
            return False
        rows = [part for record in rival.records[:30] for part in record]
        slots = (posts.body, posts.time, posts.author and posts.author.slot)
        parts = [node for slot in slots if slot for node in slot.nodes.values()]
        if any(row.holds(part) or part.holds(row) for row in rows for part in parts):
            return _are_trimmings(rival, posts)
        if rival.is_aside or rival.score < 0.9:
            return True
        if len(posts.table.records) > 1 and posts.score > 8:
            return True
        # Threads that a thread's page suggests have URLs of the page's own shape.
        return rival.fits_page and posts.author is not None and posts.author.score >= 4


def _is_conversation(posts: PostTable) -> bool:
    """Beyond doubt, which saves looking for lists."""
    is_signed = posts.time and ((posts.author and posts.author.score >= 5) or posts.score > 100)
    dated = sum(node.dates > 0 for node in posts.body.nodes.values()) / len(posts.body.nodes)
    is_prose = posts.body.typical_size > 80 and dated < 0.6
    # Answers may be sorted by votes, but no list's excerpts are as long as they are.
    is_long = posts.body.typical_size > 500 and posts.score > 100
    # A sample of an index's rows rises in three steps of four once in 25 times.
    is_talk = posts.forward > 0.8 or is_long
    is_sure = is_signed and is_prose and is_talk and posts.score >= 25
    return bool(is_sure) and not _is_unseen(posts.body.first)


def _is_unseen(node: Node) -> bool:
    """A list may keep previews of its threads' posts for its tooltips."""
    return any(frame.is_hidden for frame in (node, *node.ancestors()))


def _is_post(posts: PostTable) -> bool:
    is_long = len(posts.table.records) > 1 and posts.body.typical_size > 150
    signs = (
        bool(posts.time) + bool(posts.author) + (posts.score > 20 or (is_long and not posts.time))
    )
    is_count = all(_COUNT.fullmatch(text) for text in posts.body.texts.values())
    is_form = not posts.time and any(part.raw.css_first(_FIELDS) for part in posts.table.records[0])
    return signs >= 2 and posts.score > 0.8 and not is_count and not is_form


def _are_trimmings(links: LinkList, posts: PostTable) -> bool:
    """The links are the posts' authors, their buttons, or something that one of them cites."""
    anchors = [entry.anchor for entry in links.entries]
    records, author = posts.table.records, posts.author
    bodies = posts.body.nodes.values()
    worded = sum(node.flow > 40 + node.linked and not node.dates for node in bodies) / len(bodies)
    if worded > 0.7 and posts.body.typical_size > 250 and links.appeal < 0.6:
        return True
    names = author.slot.nodes.values() if author else ()
    if any(anchor.holds(name) or name.holds(anchor) for anchor in anchors[:3] for name in names):
        is_member = bool(author and author.score >= 6 and not links.counters and links.appeal < 0.6)
        return is_member or (posts.forward > 0.8 and posts.score > 20)
    if len(records) == 1:
        is_cited = all(map(posts.body.first.holds, anchors)) and worded > 0
        return is_cited or (len(anchors) == 1 and (worded > 0 or not links.counters))
    if all(any(body.holds(anchor) for body in bodies) for anchor in anchors) and worded > 0.5:
        return True
    is_tabular = len(anchors) > 1.5 * len(records) and links.counters
    is_talk = (posts.forward > 0.7 and posts.score > 15) or links.appeal < 0.35
    return (worded > 0.5 and is_talk and not is_tabular) or 3 * len(anchors) <= posts.total


def lists_boards(found: LinkList) -> bool:
    """A guess from one page. A crawl does better: it follows a link and looks."""
    entries, here = found.entries[:20], route_of(found.outline.document.url)
    last_word = route_of(entries[0].url).rstrip("/").rpartition("/")[2]
    shape = found.pattern if not is_vague(found.pattern) else last_word
    rows = range(len(entries))
    evidence = (
        1.5 * bool(hints.BOARD_URL.search(shape))
        - 2.5 * bool(hints.THREAD_URL.search(shape))
        + 1.5 * sum(_names_a_thread(found, index) for index in rows) / len(entries)
        + 1.0 * (sum(len(entry.title.encode()) for entry in entries) / len(entries) < 20)
        - 1.5 * sum("?" in entry.title for entry in entries[:3])
        + 1.0 * (found.prose > 25)
        + 1.0 * (not found.times)
        # A thread's row tells who began it and when, besides who wrote last.
        - 1.0 * (len(found.times) > 1)
        - 1.0 * (_members_in(found, 0) > 1)
        + 1.0 * (not any(map(str.isdigit, here)) and here.count("/") < 3)
    )
    if len(entries) > 4 and found.times:
        series = ([read[n].timestamp for n in sorted(read)] for _, read in found.times)
        evidence += -3 if max(1 - rising(times) for times in series) > 0.85 else 1
    return evidence > 1


def _members_in(found: LinkList, index: int) -> int:
    links = (node.href for node in found.outline.below(found.entries[index].row) if node.size > 1)
    return sum(bool(link and hints.is_member(link)) for link in links)


def _names_a_thread(found: LinkList, index: int) -> bool:
    """A board's row often ends with the title of its latest thread."""
    entry = found.entries[index]
    others = found.outline.nodes[entry.anchor.end + 1 : entry.row.end + 1]
    return any(node.href and node.size > 20 and not node.dates for node in others)
