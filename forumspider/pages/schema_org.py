"""The posts that a page states for machines, as schema.org microdata or JSON-LD."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape, unescape

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from forumspider.pages.body import read_body
from forumspider.pages.dates import DateReader
from forumspider.pages.dates.attributes import exact_value
from forumspider.pages.dates.lexicon import DAY, MINUTE
from forumspider.pages.document import Document
from forumspider.pages.fields import text_of
from forumspider.pages.moment import Moment
from forumspider.pages.records import Post

SCRIPTS = "script[type='application/ld+json']"
OPENING_TYPES = ("DiscussionForumPosting", "Question")
TYPES = (*OPENING_TYPES, "Answer", "Comment")
ITEMS = ", ".join(f"[itemtype$='schema.org/{name}']" for name in TYPES)
TEXTS = ("articleBody", "text")
TIMES = ("datePublished", "dateCreated")

_MAX_DEPTH = 40
_OPENING_LETTERS = 60
_NOT_LETTERS = re.compile(r"[\W_]+")
_LAST_NUMBER = re.compile(r"(\d+)\D*$")
_MARKUP = re.compile(r"</[a-z]+>|<br\b|<img\b")


@dataclass(frozen=True)
class Statement:
    html: str
    author: str | None
    time: str | None
    url: str | None
    opening: bool


def stated_posts(document: Document, dates: DateReader) -> list[Post]:
    """For a page whose posts stand only in its JSON-LD."""
    posts = []
    for stated in _in_json_ld(document):
        node = LexborHTMLParser(stated.html).body
        if node is None or not stated.html.strip():
            continue
        time = _moment(stated.time, dates)
        body = read_body(node, document.link)
        url = document.link(stated.url)
        posts.append(Post(body, url=url, author=stated.author, time=time, time_text=stated.time))
    return posts


def fill(posts: list[Post], document: Document, dates: DateReader) -> None:
    """Give each post the author or the exact time that its markup lacks."""
    if not any(map(wants, posts)):
        return
    by_words: dict[str, list[Statement]] = {}
    by_number: dict[str | None, list[Statement]] = {}
    for stated in (*_in_json_ld(document), *_in_microdata(document)):
        by_words.setdefault(_first_words(stated.html), []).append(stated)
        if not stated.opening and (number := _LAST_NUMBER.search(stated.url or "")):
            by_number.setdefault(number[1], []).append(stated)
    words = [_first_words(post.body.html) for post in posts]
    repeated = {text for text, count in Counter(words).items() if count > 1 or not text}
    for post, text in zip(posts, words, strict=True):
        # Two members may both write "Thanks", and then only a number tells whose is whose.
        alike = by_words.get(text, [])
        if text in repeated:
            alike = [stated for stated in alike if text and stated.opening and post is posts[0]]
        for stated in by_number.get(post.native_id) or alike:
            post.author = post.author or stated.author
            post.time = _finer(post.time, _moment(stated.time, dates))


def wants(post: Post) -> int:
    """How many of an author, a time and its exactness the post lacks."""
    time = post.time
    inexact = time is None or time.relative or time.precision > MINUTE
    return (not post.author) + (time is None) + inexact


def _finer(shown: Moment | None, stated: Moment | None) -> Moment | None:
    if shown is None or stated is None:
        return shown or stated
    is_finer = stated.precision < shown.precision and (shown.relative or shown.precision > MINUTE)
    agrees = abs(stated.timestamp - shown.timestamp) <= shown.precision + DAY
    return replace(stated, text=shown.text) if is_finer and agrees else shown


def _moment(text: str | None, dates: DateReader) -> Moment | None:
    exact = exact_value("datetime", text or "")
    return exact if exact and exact.at.tzinfo else dates.read(text or "", None)


def _first_words(html: str) -> str:
    body = LexborHTMLParser(html).body
    return _NOT_LETTERS.sub("", "" if body is None else body.text())[:_OPENING_LETTERS]


def _in_json_ld(document: Document) -> list[Statement]:
    found: list[Statement] = []
    for script in document.tree.css(SCRIPTS):
        try:
            # Templates often leave a post's line breaks unescaped.
            found += _walk(json.loads(script.text(), strict=False), 0)
        except (ValueError, RecursionError):
            continue
    return list(dict.fromkeys(found))


def _walk(value: object, depth: int) -> Iterator[Statement]:
    if isinstance(value, dict):
        types = value.get("@type")
        names = {str(name) for name in (types if isinstance(types, list) else [types])}
        if not names.isdisjoint(TYPES):
            text = _string(value, *TEXTS) or ""
            author = _name(value.get("author"))
            yield Statement(
                html=text if _MARKUP.search(text) else escape(unescape(text)).replace("\n", "<br>"),
                author=author and unescape(author),
                time=_string(value, *TIMES),
                url=_string(value, "url", "@id"),
                opening=not names.isdisjoint(OPENING_TYPES),
            )
        value = list(value.values())
    if isinstance(value, list) and depth < _MAX_DEPTH:
        for part in value:
            yield from _walk(part, depth + 1)


def _string(item: dict[str, object], *names: str) -> str | None:
    values = (item.get(name) for name in names)
    return next((text.strip() for text in values if isinstance(text, str) and text.strip()), None)


def _name(author: object) -> str | None:
    if isinstance(author, list) and author:
        author = author[0]
    return _string(author if isinstance(author, dict) else {"name": author}, "name")


def _in_microdata(document: Document) -> Iterator[Statement]:
    for item in document.tree.css(f":is({ITEMS})"):
        own = _properties(item)
        text = next((own[name] for name in TEXTS if name in own), None)
        author = own.get("author")
        name = author and _properties(author).get("name", author)
        yield Statement(
            html="" if text is None else text.attrs.get("content") or text.inner_html or "",
            author=_value(name),
            time=next(filter(None, (_value(own.get(name)) for name in TIMES)), None),
            url=_value(own.get("url")) or item.attrs.get("itemid"),
            opening=(item.attrs.get("itemtype") or "").endswith(OPENING_TYPES),
        )


def _properties(item: LexborNode) -> dict[str, LexborNode]:
    """An item's own properties, not those of the items within it."""
    found: dict[str, LexborNode] = {}
    waiting = list(item.iter())[::-1]
    while waiting:
        node = waiting.pop()
        if node.is_element_node:
            attributes = node.attributes
            for name in (attributes.get("itemprop") or "").split():
                found.setdefault(name, node)
            if "itemscope" not in attributes:
                waiting += list(node.iter())[::-1]
    return found


def _value(node: LexborNode | None) -> str | None:
    if node is None:
        return None
    is_address = "url" in (node.attrs.get("itemprop") or "").split()
    names = ("content", "href") if is_address else ("content", "datetime")
    return next(filter(None, map(node.attrs.get, names)), None) or text_of(node) or None
