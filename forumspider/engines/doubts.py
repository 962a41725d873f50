"""Signs that a site's theme has departed from the markup that a shipped profile expects."""

import re
from collections.abc import Iterable, Sequence

from selectolax.lexbor import LexborNode

from forumspider.engines.reading import Reading
from forumspider.pages import fields
from forumspider.pages.dates import DateReader
from forumspider.pages.document import Document
from forumspider.pages.identity import Identity
from forumspider.pages.moment import Moment
from forumspider.pages.posts import locate
from forumspider.pages.profile import RowRule
from forumspider.pages.records import Post

_NEARLY_ALL = 0.85
_PAGED = re.compile(r"(?:page|start)\W?\d")
_DIGITS = re.compile(r"\d+")


def doubt_about(reading: Reading) -> str | None:
    """What is amiss, if anything is, as the end of a sentence."""
    page = reading.page
    if not page.posts and (page.type == "other" or Identity(reading.profile).thread_key(page.url)):
        return "it finds no posts or rows"
    onward = (link.attrs.get("href") or "" for link in reading.document.tree.css("a[rel=next]"))
    # Some engines mark the next thread so too, but with no page number.
    if not page.next and any(map(_PAGED.search, onward)):
        return "it misses the next page"
    return _about_posts(reading) if page.posts else _about_rows(reading)


def worth(reading: Reading) -> int:
    """How much was read, for comparing two readings of one page."""
    page, dates = reading.page, DateReader(reading.profile.dates)
    posts = sum(1 + bool(post.author) + _is_dated(post, dates) for post in page.posts)
    rows = len(page.threads) + sum(1 for board in page.boards if board.listing)
    return posts + rows + bool(page.next)


def _about_posts(reading: Reading) -> str | None:
    posts, dates = reading.page.posts, DateReader(reading.profile.dates)
    present = {
        "a body": sum(bool(post.body.html) for post in posts),
        "an author": sum(bool(post.author) for post in posts),
        "a time": sum(_is_dated(post, dates) for post in posts),
    }
    for part, count in present.items():
        if count < _NEARLY_ALL * len(posts):
            return f"only {count} of {len(posts)} posts have {part}"
    located = locate(reading.document, reading.profile.posts)
    read = [part for entry in located for part in entry.record]
    selector = ", ".join(rule.record for rule in reading.profile.posts)
    alike = [*reading.document.tree.css(selector), *_alike(entry.record[0] for entry in located)]
    shapes, known = {_shape(node) for node in read}, {node.mem_id for node in read}
    for node in alike:
        is_unread = _shape(node) in shapes and not fields.is_within(node, known)
        if is_unread and _DIGITS.search(node.text()):
            return "it leaves out an element that looks like a post"
    return None


def _is_dated(post: Post, dates: DateReader) -> bool:
    """With no time of fetching, "yesterday" is found but cannot be read."""
    return bool(post.time or (post.time_text and dates.find(post.time_text)))


def _about_rows(reading: Reading) -> str | None:
    document, profile, page = reading.document, reading.profile, reading.page
    identity = Identity(profile)
    known = {row.key for row in page.threads} | {row.key for row in page.boards} | {page.key}
    rules = profile.threads if page.threads else profile.boards
    key_of = identity.thread_key if page.threads else identity.board_key
    matched = [node for rule in rules for node in document.tree.css(rule.row)]
    for node in _alike(matched):
        anchors = node.css("a[href]")
        links = filter(None, (identity.link(document, a.attrs.get("href")) for a in anchors))
        keys = set(filter(None, map(key_of, links)))
        if keys and not keys & known:
            return "it leaves out an element that looks like a row"
    return _about_addresses(document, identity, rules)


def _about_addresses(
    document: Document, identity: Identity, rules: Sequence[RowRule]
) -> str | None:
    """A board or two may be links to other pages. More have addresses that the site rewrote."""
    titles = (row.css_first(rule.link) for rule in rules for row in document.tree.css(rule.row))
    urls = {identity.link(document, title.attrs.get("href")) for title in titles if title}
    strange = sum(not (identity.board_key(u) or identity.thread_key(u)) for u in urls if u)
    if strange > max(2, len(urls) / 10):
        return f"{strange} of {len(urls)} rows have addresses of a form that it does not know"
    return None


def about_listings(reading: Reading) -> str | None:
    """Updates rest on what the rows state, so a crawl asks more of them than one page does."""
    profile, page = reading.profile, reading.page
    threads = [row.listing for row in page.threads]
    if 2 * sum(listing.posts is not None for listing in threads) < len(threads):
        return "the threads' rows state no counts"
    if _mostly_undated([listing.last_at for listing in threads]):
        return "the threads' rows state no times"
    boards = [row.listing for row in page.boards if row.listing]
    busy = [one.last_at for one in boards if one.posts != 0 and set(one.counters) != {0}]
    if any(rule.last_time for rule in profile.boards) and not threads and _mostly_undated(busy):
        return "the boards' rows state no times"
    return None


def _mostly_undated(times: Sequence[Moment | None]) -> bool:
    return 2 * times.count(None) > len(times)


def _shape(node: LexborNode) -> tuple[str | None, str]:
    """An advert may borrow a post's classes, but not the form of its id."""
    first_class = (node.attrs.get("class") or "").strip().partition(" ")[0]
    return node.tag, _DIGITS.sub("0", f"{node.id or ''} {first_class}")


def _alike(records: Iterable[LexborNode]) -> list[LexborNode]:
    """The other elements of the same shape that stand beside these."""
    nodes = list(records)
    known, shapes = {node.mem_id for node in nodes}, {_shape(node) for node in nodes}
    parents = {parent.mem_id: parent for node in nodes if (parent := node.parent) is not None}
    return [
        sibling
        for parent in parents.values()
        for sibling in parent.iter()
        if sibling.is_element_node and sibling.mem_id not in known and _shape(sibling) in shapes
    ]
