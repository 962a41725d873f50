"""Rows whose title is plain text, and whose link is a button, an icon or an empty overlay."""

from collections import defaultdict
from collections.abc import Iterator

from forumspider.learning import hints
from forumspider.learning.link_rows import Entry, entries_of
from forumspider.learning.links import Link, place_of, site_links
from forumspider.learning.outline import HEADINGS, Node, Outline
from forumspider.urls import SessionIds
from forumspider.urls.actions import may_change_something
from forumspider.urls.wording import wording_of

_LEAST_ROWS, _LABEL_LENGTH, _TITLE_LENGTH, _HEAD_OF_ROW = 3, 25, 300, 40


def button_rows(outline: Outline, sessions: SessionIds) -> Iterator[list[Entry]]:
    for links in _buttons(outline, sessions):
        entries = entries_of(links)
        for entry in entries:
            entry.heading = _heading(outline, entry.row)
        titles = [entry.title for entry in entries if entry.heading]
        # The subjects of a thread's posts are all much the same, and their authors recur.
        if 2 * len({title.rpartition(": ")[2] for title in titles}) > len(links):
            yield [entry for entry in entries if entry.heading]


def _buttons(outline: Outline, sessions: SessionIds) -> list[list[Link]]:
    """Links under one label, to pages that no link names by a title."""
    groups: defaultdict[object, dict[str, Node]] = defaultdict(dict)
    named: defaultdict[str, set[str]] = defaultdict(set)
    paths: dict[int, int] = {}
    for anchor, url in site_links(outline, sessions):
        label = anchor.text if anchor.size else ""
        if any(map(str.isalpha, label)):
            named[label].add(url)
        if anchor.size <= _LABEL_LENGTH and "#" not in (anchor.href or ""):
            groups[label, place_of(anchor, paths)].setdefault(url, anchor)
    titled = {url for urls in named.values() if len(urls) < _LEAST_ROWS for url in urls}
    return [
        [(anchor, url) for url, anchor in group.items()]
        for group in groups.values()
        if len(group) >= _LEAST_ROWS and 2 * len(titled.intersection(group)) < len(group)
        if 2 * sum(_may_open_a_row(anchor, url) for url, anchor in group.items()) > len(group)
    ]


def _may_open_a_row(anchor: Node, url: str) -> bool:
    """Most buttons do something instead, and must not be fetched to see what."""
    acts = may_change_something(wording_of(url), anchor.text)
    return hints.is_harmless(url) and not (acts or hints.is_member(url))


def _heading(outline: Outline, row: Node) -> Node | None:
    nodes = outline.below(row)[:_HEAD_OF_ROW]
    plain = (n for n in nodes if n.own and n.size <= _TITLE_LENGTH and not (n.linked or n.dates))
    return next(filter(_is_title, plain), None)


def _is_title(node: Node) -> bool:
    frames = [node, *(frame for frame in node.ancestors() if frame.size == node.size)]
    if any(frame.href or hints.AUTHOR.search(frame.words) for frame in frames):
        return False
    return any(frame.tag in HEADINGS or hints.TITLE.search(frame.words) for frame in frames)
