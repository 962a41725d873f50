"""Find a post that has no siblings to compare it with: an only post, or one with its own markup."""

from collections.abc import Sequence
from itertools import islice
from math import sqrt

from forumspider.learning import hints
from forumspider.learning.chrome import is_chrome, is_shown
from forumspider.learning.headings import main_heading
from forumspider.learning.outline import HEADINGS, INLINE, Node, Outline
from forumspider.learning.post_author import NAME_LENGTH, Clues, choose_author
from forumspider.learning.post_table import PostTable
from forumspider.learning.posts import is_aside
from forumspider.learning.slots import Table
from forumspider.learning.time_slots import choose_time, is_after, moments
from forumspider.pages.moment import Moment

_BODIES, _FRAMES, _MAX_TRIMMINGS, _MAX_TIMES, _NEARBY = 4, 3, 350, 4, 30
_IMPRINT_LENGTH = 300
_NEVER = HEADINGS | {"a", "body", "button", "form", "label", "li", "p", "pre", "code", "ul", "ol"}


def lone_post(
    outline: Outline,
    clues: Clues,
    replies: Sequence[Node] = (),
    reply_body: Node | None = None,
    floor: float = 0,
) -> PostTable | None:
    """The post stands before `replies`. One that cannot score `floor` is not worth framing."""
    end = replies[0].order if replies else len(outline.nodes)
    heading = main_heading(outline, clues.title)
    ranked = sorted(
        (
            (_body_score(node, heading, reply_body), node.order)
            for node in outline.nodes[:end]
            if node.flow and node.end < end and node.tag not in _NEVER
        ),
        reverse=True,
    )
    own = (
        one for one in ranked if not is_chrome(outline, [outline.nodes[one[1]]], clues.elsewhere)
    )
    best: PostTable | None = None
    for score, order in islice(own, _BODIES):
        body = outline.nodes[order]
        if score < floor or (best and best.score >= score):
            break
        is_title = bool(clues.title) and clues.title in body.text[: len(clues.title) + 20]
        if is_title and body.size < len(clues.title) + 40:
            continue
        if not is_aside(body) and (table := _framed(outline, body, end, clues)) is not None:
            table.score *= score * (0.2 if _is_imprint(body) else 1)
            if best is None or table.score > best.score:
                best = table
    return best


def namesake(post: PostTable, clues: Clues) -> PostTable | None:
    """The one other post whose body has the same name: an only reply, or what that answers."""
    outline, body = post.outlines[0], post.body.first
    twins = [
        n for n in outline.nodes if n.size and n.marks[:1] == body.marks[:1] and n.tag == body.tag
    ]
    if not body.marks or len(twins) != 2:
        return None
    twin, frame = twins[twins[0] is body], post.table.records[0][0]
    other = _framed(
        outline, twin, frame.order if twin.order < frame.order else len(outline.nodes), clues
    )
    if other is None or other.author is None or other.time is None or is_aside(twin):
        return None
    is_apart = post.time is not None and other.time.first is not post.time.first
    return other if is_apart and not frame.holds(twin) else None


def _is_imprint(body: Node) -> bool:
    """A page's foot may outweigh a short post, and differ from page to page by its timer."""
    return body.size < _IMPRINT_LENGTH and bool(hints.IMPRINT.search(body.text))


def _body_score(node: Node, heading: Node | None, reply_body: Node | None) -> float:
    words = node.words or (node.parent.words if node.parent else "")
    like_replies = bool(reply_body and node.marks and set(node.marks) & set(reply_body.marks[:2]))
    score = (
        sqrt(min(node.flow, 3000))
        * (3 if like_replies else 1.5 if hints.BODY.search(words) else 1)
        * (0.4 if hints.NOT_BODY.search(node.words) else 1)
        * (0.5 if node.tag in INLINE or node.tag == "blockquote" else 1)
        * (0.7 if node.dates else 1)
        * (1 - 0.7 * node.linked / node.size)
        * (1 - node.depth / 1000)
    )
    if heading is None:
        return score
    return score * (
        0.1 if node.end < heading.order else 1 / (1 + abs(node.order - heading.end) / 200)
    )


def _framed(outline: Outline, body: Node, end: int, clues: Clues) -> PostTable | None:
    """The smallest frame around the body that also has a time and an author."""
    fallback, tried, seen = None, 0, (0, 0)
    for frame in (body, *body.ancestors()):
        around = (
            outline.nodes[frame.order : body.order]
            + outline.nodes[body.end + 1 : min(frame.end + 1, end)]
        )
        if tried == _FRAMES or len(around) > _MAX_TRIMMINGS:
            break
        # So many times are a list's, whose names would pass for the author's.
        if fallback and fallback.author and sum(node.dated for node in around) > _MAX_TIMES:
            break
        if not (body.dates if frame is body else frame.dated or any(n.dated for n in around)):
            continue
        if frame.parent and frame.parent.size == frame.size and not frame.marks:
            continue
        # A frame that adds neither a date nor a link can tell nothing new.
        if (signs := (frame.dates, frame.linked)) == seen:
            continue
        tried, seen = tried + 1, signs
        if table := _signed(outline, frame, body, end, clues):
            distance = 1 / (1 + len(around) / 400)
            table.score = distance * (min(table.author.score / 7, 1) if table.author else 0.25)
            # A frame that is too small may hold only the day on which the author joined.
            is_exact = _tells_its_hour(table, *clues.first_replies) and not _has_rival(
                table, outline, end, clues
            )
            table.score *= 1 if is_exact else 0.8
            if table.author and table.author.score >= 6 and is_exact:
                return table
            fallback = fallback if fallback and fallback.score >= table.score else table
    return fallback


def _tells_its_hour(post: PostTable, reply: Moment | None = None) -> bool:
    """A frame that is too wide may hold the time of the last reply."""
    read = moments(post.time, post.outlines[0].dates) if post.time else {}
    own = (moment for moment in read.values() if not is_after(moment, reply))
    return any(moment.precision <= 60 or moment.relative for moment in own)


def _has_rival(post: PostTable, outline: Outline, end: int, clues: Clues) -> bool:
    """Just outside the frame is a time in the replies' markup. This one is the author's own."""
    marks, frame = set(clues.time_marks), post.table.records[0][0]
    if not marks or (post.time and marks <= set(post.time.marks)):
        return False
    near = outline.nodes[max(frame.order - _NEARBY, 0) : min(frame.end + _NEARBY, end)]
    return any(node.dates and marks <= set(node.marks) and not frame.holds(node) for node in near)


def _signed(outline: Outline, frame: Node, body: Node, end: int, clues: Clues) -> PostTable | None:
    def is_trimming(node: Node) -> bool:
        if node.dated and is_shown(node, clues.elsewhere):
            return False
        # A name alone may stand in the list's row too, in the same markup.
        is_box = node.size > NAME_LENGTH and not node.holds(body)
        if is_box and is_chrome(outline, [node], clues.elsewhere):
            return False
        return node.order < end and (frame is body or node.parent is not body)

    table = Table([(frame,)], is_trimming)
    slot = next((slot for slot in table.slots if slot.first is body), None)
    time = choose_time(table, outline.dates, [0], clues.time_marks, replies=clues.first_replies)
    if slot is None or time is None:
        return None
    author = choose_author(table, time[0], outline.dates, clues, None if frame is body else slot)
    return PostTable(table, [outline], slot, author, time[0], 1)
