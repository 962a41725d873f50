"""Learn the rules for posts from several thread pages, each of which proposes its own."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import structs

from forumspider.learning.outline import Node, Outline
from forumspider.learning.page_of_posts import (
    CONVINCING,
    PageOfPosts,
    located_records,
    nodes_of,
    with_opening,
)
from forumspider.learning.post_author import NAME_LENGTH, Clues
from forumspider.learning.posts import as_posts
from forumspider.learning.slots import Table
from forumspider.pages import fields
from forumspider.pages.dates.reader import ANY_TIME
from forumspider.pages.posts import Located, locate
from forumspider.pages.profile import PostRule

_NOT_WORDS, _NOT_LETTERS = re.compile(r"\W+"), re.compile(r"[\W\d]+")
_NAMED = re.compile(r"\w+\.[\w-]+")
_POOL = 80


Proposal = tuple[Outline, Clues, PageOfPosts]


def post_rules(pages: Sequence[Proposal]) -> list[PostRule]:
    """Each page proposes rules. Those that read best are refined on all the pages' posts."""
    trial = _Trial([outline for outline, _, _ in pages], {n for _, c, _ in pages for n in c.names})
    pages = _past_openings(pages)
    proposals = [rule for _, _, posts in pages for rule in posts.rules]
    # Of rules that read these pages equally well, the one that most propose is safest elsewhere.
    votes = Counter((rule.record, rule.body) for rule in proposals)
    ranked = sorted(dict.fromkeys(proposals), key=lambda rule: -votes[rule.record, rule.body])
    openings = [rule for rule in ranked if rule.opening]
    replies = [[rule] for rule in ranked if not rule.opening] or [[]]

    def merit(rules: list[PostRule]) -> float:
        """A rule that takes each post twice is worth more, but disagrees with the rows."""
        lengths = ((len(locate(page.document, rules)), clues.counts) for page, clues, _ in pages)
        counted = sum(not counts.isdisjoint((length, length - 1)) for length, counts in lengths)
        return trial.worth(rules) * (0.5 + counted / len(pages))

    # A short thread may propose a loose rule, which must then be better by far.
    sure = {own.rules[0] for _, _, own in pages if own.score >= CONVINCING}
    rules = max(
        (trial.with_opening(start, openings) for start in replies),
        key=lambda rules: merit(rules) * (0.7 if sure.isdisjoint(rules[:1]) else 1),
    )
    for index, rule in enumerate(rules):
        refined = [*rules[:index], trial.refined(rule, rules), *rules[index + 1 :]]
        # Leaving a signature out may make two short posts read alike, so a small loss is none.
        if merit(refined) >= 0.95 * merit(rules):
            rules = refined
        else:
            rules[index] = _with_trimmings(rule, refined[index])
    return [_like_replies(rule, rules[0]) if rule.opening else rule for rule in rules]


def _past_openings(pages: Sequence[Proposal]) -> Sequence[Proposal]:
    """An opening post may have its replies' frame, and buttons in the place of their words."""
    tables = {id(own): t for _, _, own in pages for t in own.tables[:1] if t.table.records[2:]}
    firsts = {key: table.body.texts.get(0) for key, table in tables.items()}
    if len(firsts) < 2 or len(set(firsts.values())) > 1 or not all(firsts.values()):
        return pages

    def again(outline: Outline, clues: Clues, own: PageOfPosts) -> PageOfPosts:
        first, *rest = tables[id(own)].table.records
        replies = as_posts([(outline, record) for record in rest], clues)
        if replies is None or not (replies.time and replies.author):
            return own
        return with_opening(outline, clues, replies, first[:1])

    return [(o, c, again(o, c, own) if id(own) in tables else own) for o, c, own in pages]


def with_more_pages(rules: list[PostRule], outlines: list[Outline]) -> list[PostRule]:
    """A few posts seldom show one member twice, and so do not tell what a signature is."""
    if not rules or rules[0].opening or rules[0].signature_after:
        return rules
    reply = _with_trimmings(rules[0], _Trial(outlines, set()).refined(rules[0], rules))
    return [reply, *(_like_replies(rule, reply) if rule.opening else rule for rule in rules[1:])]


def _with_trimmings(rule: PostRule, wider: PostRule) -> PostRule:
    """Adds what a rule that was learned from more posts knows of the same bodies."""
    if (wider.record, wider.body) != (rule.record, rule.body):
        return rule
    return structs.replace(
        rule,
        remove=tuple(dict.fromkeys((*rule.remove, *wider.remove))),
        labels=rule.labels or wider.labels,
        signature_after=rule.signature_after or wider.signature_after,
        quote=rule.quote or wider.quote,
        quote_above=rule.quote_above or wider.quote_above,
        typed_quotes=rule.typed_quotes or wider.typed_quotes,
        edit_note=rule.edit_note or wider.edit_note,
    )


def _like_replies(opening: PostRule, reply: PostRule) -> PostRule:
    """A few opening posts show too little of how quotes and signatures are marked."""
    named = tuple(selector for selector in reply.remove if _NAMED.fullmatch(selector))
    return structs.replace(
        opening,
        labels=opening.labels or reply.labels,
        quote=opening.quote or reply.quote,
        typed_quotes=reply.typed_quotes,
        signature_after=opening.signature_after or reply.signature_after,
        remove=tuple(dict.fromkeys((*opening.remove, *named))),
        edit_note=opening.edit_note or (reply.edit_note if reply.edit_note in named else None),
    )


def _borrows_author(entry: Located, replies: set[int]) -> bool:
    """An opening post's frame may hold the replies, and so their authors."""
    name = fields.first(entry.record, fields.selector_of(entry.rule.author))
    return entry.rule.opening and name is not None and fields.is_within(name, replies)


@dataclass
class _Trial:
    """Judges rules by applying them to all the sample pages."""

    outlines: list[Outline]
    names: set[str]
    """Of members whom the threads' rows named."""

    def worth(self, rules: list[PostRule]) -> float:
        """Posts count for their words, once each, and for how well they are signed."""
        posts: dict[str, float] = {}
        known = 0
        ids: set[str | None] = set()
        stamps: set[object] = set()
        entries = [e for outline in self.outlines for e in locate(outline.document, rules)]
        replies = {part.mem_id for e in entries if not e.rule.opening for part in e.record}
        for entry in entries:
            rule, record = entry.rule, entry.record
            # "Showing 1 to 6 of 6 posts" differs between threads too, but only in its numbers.
            words = (_NOT_LETTERS if rule.opening else _NOT_WORDS).sub("", entry.body.text()[:400])
            author = None if _borrows_author(entry, replies) else fields.value(record, rule.author)
            known += author in self.names
            native_id = fields.value(record, rule.id)
            has_id = rule.opening or (native_id is not None and native_id not in ids)
            ids.add(native_id)
            # When a member joined or was last seen is the same beside each of their posts.
            stamp = rule.opening or author, entry.time and entry.time.html
            is_timed = (entry.time is not None) - 0.5 * (entry.time is not None and stamp in stamps)
            stamps.add(stamp)
            signs = (0 < len(author or "") <= NAME_LENGTH) + is_timed + 0.5 * has_id
            posts[words] = min(len(words) / 6, 1) * (1 + signs)
        return sum(posts.values()) * (1 + 0.5 * known / max(len(entries), 1))

    def with_opening(self, rules: list[PostRule], openings: list[PostRule]) -> list[PostRule]:
        """Text that every thread shows is no opening post, so it must differ between them."""
        best = max(([*rules, rule] for rule in openings), key=self.worth, default=rules)
        needed = 3.5 * (0.3 * len(self.outlines) + 0.5) if len(self.outlines) > 2 and rules else 0
        return best if self.worth(best) - self.worth(rules) > needed else rules

    def refined(self, rule: PostRule, rules: list[PostRule]) -> PostRule:
        if len(self.outlines) < 2:
            return rule
        pooled = [found for page in self.outlines for found in located_records(page, rule)[:25]]
        # An opening post's frame may hold the replies too.
        others = [other for other in rules if rule.opening and not other.opening]
        replies = [(o, entry) for o in self.outlines for entry in locate(o.document, others)]
        inner = [part for o, entry in replies for part in nodes_of(o, entry.record)]
        times = [(node,) for o, e in replies if e.time for node in nodes_of(o, [e.time])]
        first = {o: o.dates.read_node(e.time, ANY_TIME) for o, e in replies[::-1] if e.time}
        marks = Table(times).roots[0].marks if times else ()
        clues = Clues(self.names, time_marks=marks, first_replies=[first.get(o) for o, _ in pooled])
        table = as_posts(pooled[:_POOL], clues, inner) if pooled else None
        if table is None:
            return rule
        return table.rule(rule.opening, [] if rule.opening else self._around_openings(rules))

    def _around_openings(self, rules: list[PostRule]) -> list[Node]:
        """What the replies' rule must not come to match."""
        located = ((o, e) for o in self.outlines for e in locate(o.document, rules))
        bodies = (nodes_of(o, [e.body]) for o, e in located if e.rule.opening)
        return [frame for body in bodies for node in body for frame in node.ancestors()]
