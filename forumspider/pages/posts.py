"""Apply a profile's post rules to a thread page."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from forumspider.pages import fields, furniture, schema_org
from forumspider.pages.body import read_body
from forumspider.pages.dates import DateReader
from forumspider.pages.document import Document
from forumspider.pages.edit_notes import without_edit_note
from forumspider.pages.identity import Identity
from forumspider.pages.moment import Moment
from forumspider.pages.profile import PostRule, Profile
from forumspider.pages.records import Body, Link, Post, Quote
from forumspider.pages.stock_lines import without_stock_lines

OPENING_ID = "first"
"""For an opening post whose markup gives no id. Every page that repeats it then agrees."""


class Located(NamedTuple):
    rule: PostRule
    record: fields.Record
    body: LexborNode
    time: LexborNode | None
    quoted: LexborNode | None = None
    """Quoted words that stand before the body."""


def locate(document: Document, rules: Sequence[PostRule]) -> list[Located]:
    """Each post's elements, in page order. Where two rules find one body, the earlier wins."""
    found: dict[int, Located] = {}
    fruitful = 0
    for rule in rules:
        # A layout table may match too, and then shares its first body with the record proper.
        innermost: dict[int, Located] = {}
        replies = found.values() if rule.opening else ()
        taken = {part.mem_id for entry in replies for part in entry.record}
        for record in fields.records(document, rule.record, rule.span):
            body = fields.first(record, rule.body)
            if body is None or body.mem_id in found or (taken and fields.is_within(body, taken)):
                continue
            time = fields.first(record, rule.time)
            if (outer := innermost.get(body.mem_id)) and (answer := _answer(outer, record)):
                del innermost[body.mem_id]
                innermost[answer.mem_id] = outer._replace(body=answer, quoted=body)
                continue
            # An inner frame that leaves the time out is only a part of the record around it.
            if time is not None or (body.mem_id not in innermost and _passes_undated(record, rule)):
                innermost[body.mem_id] = Located(
                    rule, record, body, time, _quoted(record, rule, body)
                )
                if rule.opening:
                    break
        fruitful += bool(innermost)
        found.update(_without_frames(innermost))
    if fruitful < 2 or document.tree.root is None:
        return list(found.values())
    return [found[node.mem_id] for node in document.tree.root.traverse() if node.mem_id in found]


def _answer(outer: Located, inner: fields.Record) -> LexborNode | None:
    """A post may quote another in a post's own markup, between its heading and its words."""
    box = {part.mem_id for part in inner}
    author = fields.first(outer.record, fields.selector_of(outer.rule.author))
    if any(sign is None or fields.is_within(sign, box) for sign in (outer.time, author)):
        return None
    bodies = fields.every(outer.record, outer.rule.body)
    frames = {frame.mem_id for frame in fields.every(outer.record, outer.rule.record)}
    inside = frames - {part.mem_id for part in outer.record}
    return bodies[1] if len(bodies) == 2 and not fields.is_within(bodies[1], inside) else None


def _quoted(record: fields.Record, rule: PostRule, body: LexborNode) -> LexborNode | None:
    words = fields.first(record, rule.quote_above)
    return words if words is not None and fields.precedes(words, body) else None


def _without_frames(entries: dict[int, Located]) -> dict[int, Located]:
    """The page's own grid may match too. What it takes for a body holds a post, with its time."""
    last = {entry.time.mem_id: body for body, entry in entries.items() if entry.time}
    return {
        body: entry
        for body, entry in entries.items()
        if not entry.time
        or last[entry.time.mem_id] == body
        or not fields.is_within(entry.time, {body})
    }


def _passes_undated(record: fields.Record, rule: PostRule) -> bool:
    """An advert may borrow a post's frame, but it has neither a time nor an author."""
    author = fields.selector_of(rule.author)
    return not (rule.time or author) or fields.first(record, author) is not None


def _reactions(record: fields.Record, rule: PostRule) -> int | None:
    if rule.reactions is None or not (tallies := fields.every(record, rule.reactions.selector)):
        return None
    if not rule.reactors:
        counts = [fields.count([tally], rule.reactions) for tally in tallies]
        return None if None in counts else sum(filter(None, counts))
    names = fields.every(tallies, rule.reactors)
    # A name may hold a number too.
    return len(names) + _sum_of_numbers(tallies) - _sum_of_numbers(names)


def _sum_of_numbers(nodes: list[LexborNode]) -> int:
    return sum(number or 0 for node in nodes for number in fields.numbers(fields.spaced_text(node)))


def _without_adverts(posts: list[Post], unnumbered: set[int]) -> list[Post]:
    """Some borrow a whole frame. Of an id, a permalink, a time and words they lack two.

    `unnumbered` has the `id()` of each post whose rule knows of neither an id nor a permalink.
    """
    if any(post.time for post in posts):
        posts = [post for post in posts if post.time or says_something(post.body)]
    if any(post.native_id for post in posts):
        # One that follows a post may be drawn with that post's id.
        posts[1:] = [
            post
            for above, post in pairwise(posts)
            if post.native_id not in (None, above.native_id)
            or post.body.links
            or says_something(post.body)
        ]
    if sum(bool(post.native_id and post.url) for post in posts) < max(2, len(posts) / 2):
        return posts
    return posts[:1] + [p for p in posts[1:] if p.native_id or p.url or id(p) in unnumbered]


def says_something(body: Body) -> bool:
    return bool(body.text or body.quotes or body.images or body.attachments)


def _drop_shared_ids(posts: list[Post]) -> None:
    """An id that two different posts have is something else, and would merge them."""
    texts: dict[str | None, str] = {}
    if any(
        p.native_id and texts.setdefault(p.native_id, p.body.text) != p.body.text for p in posts
    ):
        for post in posts:
            post.native_id = post.native_id if post.native_id == OPENING_ID else None


def _drop_bumped_time(posts: list[Post]) -> None:
    """Beside an opening post in its own markup may stand the time of the last reply."""
    shown = posts[0].time if posts and posts[0].native_id == OPENING_ID else None
    replies = [post.time for post in posts[1:] if post.time]
    if shown and replies and all(bool(r.at.tzinfo) == bool(shown.at.tzinfo) for r in replies):
        leads = [(shown.timestamp - r.timestamp, shown.precision + r.precision) for r in replies]
        if any(a > slack for a, slack in leads) and all(a > -slack for a, slack in leads):
            posts[0].time = posts[0].time_text = None


class PostReader:
    def __init__(
        self,
        document: Document,
        identity: Identity,
        dates: DateReader,
        profile: Profile,
    ) -> None:
        self.document, self.identity, self.dates = document, identity, dates
        self.profile = profile

    def read(self, located: list[Located]) -> list[Post]:
        marked = [entry for entry in located if entry.body.tag != "script"]
        records = frozenset(part.mem_id for entry in marked for part in entry.record)
        found = [(entry.rule, post) for entry in marked if (post := self._post(entry, records))]
        unnumbered = {id(post) for rule, post in found if not (rule.id or rule.permalink)}
        posts = _without_adverts([post for _, post in found], unnumbered)
        _drop_shared_ids(posts)
        _drop_bumped_time(posts)
        if not any(entry.rule.schema_org for entry in located):
            return posts
        schema_org.fill(posts, self.document, self.dates)
        return posts or schema_org.stated_posts(self.document, self.dates)

    def _resolve(self, href: str | None) -> str | None:
        url = self.document.link(href)
        return url and self.identity.clean(url)

    def _post(self, entry: Located, records: frozenset[int]) -> Post | None:
        rule, record, node, shown, quoted = entry
        time = self._time(shown, node) if shown else None
        time_text = time.text if time else self._unread_time(shown) if shown else None
        native_id = fields.value(record, rule.id)
        author = fields.value(record, rule.author)
        if rule.time and not (time_text or time or native_id or (rule.opening and author)):
            return None
        body = read_body(node, self._resolve, rule, records)
        if quoted is not None and not body.quotes:
            body.quotes = [self._quote_above(quoted, node)]
        # Where a guest's name has no link, the time's link may be found in its place.
        if author and time and time.text:
            author = author.partition(time.text)[0].strip() or None
        if self.profile.stock_lines:
            body.text = without_stock_lines(body.text, self.profile.stock_lines)
        text, edit_note = without_edit_note(body.text, author)
        body.text = self._without_signature(text, author)
        if body.text != text and not edit_note:
            body.text, edit_note = without_edit_note(body.text, author)
        if rule.attachments:
            body.attachments = self._attachments(record, rule.attachments, body.attachments)
        return Post(
            body=body,
            native_id=native_id or (OPENING_ID if rule.opening else None),
            url=self._permalink(record, rule),
            author=author,
            time=time,
            time_text=time_text or None,
            reply_to=fields.value(record, rule.reply_to),
            reactions=_reactions(record, rule),
            edit_note=fields.value(record, rule.edit_note) or edit_note,
        )

    def _quote_above(self, words: LexborNode, body: LexborNode) -> Quote:
        box = words.parent or words
        is_boxed = not fields.is_within(body, {box.mem_id})
        header = fields.text_of(box).partition(fields.text_of(words))[0] if is_boxed else None
        quoted = read_body(words, self._resolve)
        return Quote(furniture.quoted_author(words, header), quoted.text, quoted.quotes)

    def _time(self, shown: LexborNode, body: LexborNode) -> Moment | None:
        """Where it is loose text beside the body, a date in the words must not pass for it."""
        now, frame = self.document.fetched_at, body.parent
        if frame is not None and frame.mem_id == shown.mem_id:
            parts = (part for part in shown.iter(include_text=True) if part.mem_id != body.mem_id)
            if loose := self.dates.read(" ".join(map(fields.text_of, parts)), now):
                return loose
        return self.dates.read_node(shown, now)

    def _without_signature(self, text: str, author: str | None) -> str:
        """One that no markup sets apart."""
        if line := self.profile.signature_line:
            words, found, _ = f"\n{text}\n".rpartition(f"\n{line}\n")
            if found:
                return words.strip()
        signature = self.profile.signatures.get(author or "")
        return text.removesuffix(f"\n{signature}").rstrip() if signature else text

    def _unread_time(self, node: LexborNode) -> str | None:
        text = fields.text_of(node)
        span = self.dates.find(text)
        return text[span[0] : span[1]] if span else text[:80]

    def _permalink(self, record: fields.Record, rule: PostRule) -> str | None:
        anchor = fields.first(record, rule.permalink)
        if anchor is not None and (url := self._resolve(anchor.attrs.get("href"))):
            return url
        return self._resolve(f"{self.document.url}#{record[0].id}") if record[0].id else None

    def _attachments(self, record: fields.Record, selector: str, known: list[Link]) -> list[Link]:
        links = {link.url: link for link in known}
        for node in fields.every(record, selector):
            if url := self._resolve(node.attrs.get("href") or node.attrs.get("src")):
                links.setdefault(
                    url, Link(url, fields.text_of(node) or node.attrs.get("alt") or "")
                )
        return list(links.values())
