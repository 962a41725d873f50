"""Which element of a post is a quote, where neither its tag nor its class says so."""

from collections import Counter
from collections.abc import Collection, Sequence

from forumspider.learning.outline import Node, attribute_marks
from forumspider.learning.selectors import steps
from forumspider.learning.trimmings import is_last
from forumspider.pages.fields import following
from forumspider.pages.furniture import introduces_quote

_ECHO_LENGTH = 20


def quote_selector(
    bodies: Sequence[Node], signatures: list[tuple[str, ...]], names: Collection[str]
) -> str | None:
    """The kind of element in which posts repeat the words of earlier ones, or name their author."""
    earlier: list[str] = []
    quoting: Counter[str] = Counter()
    others: Counter[str] = Counter()
    for body in bodies:
        pending = list(body.children)
        for node in pending:
            if node.tag in ("blockquote", "pre", "code", "a") or not node.size:
                continue
            if node.marks and node.marks in signatures:
                continue
            if introduces_quote(node.text) and (box := _next_box(node)):
                quoting[steps(box.tag, box.marks)[0]] += 2
                continue
            if node.size < 20:
                continue
            marks = node.marks or _style_marks(node)
            is_box = marks or node.tag in ("fieldset", "table")
            if not is_box or node.tag == "p" or node.size >= body.size:
                pending.extend(node.children)
            elif node.raw.css_first("blockquote, pre, code") is None:
                tail, head = node.text.rstrip(".…")[-40:], _head(node)
                is_credited = len(head) < min(80, node.size) and any(n in head for n in names)
                is_echo = any(tail in text for text in earlier)
                # A signature closes a post, and repeats earlier words too.
                kind = quoting if (is_echo or is_credited) and not is_last(node) else others
                kind[steps(node.tag, marks)[0]] += 1
        earlier = [*earlier[-40:], body.text[:3000]]
    found = [step for step, count in quoting.most_common() if count > others[step]]
    return found[0] if found else None


def quote_above(bodies: Sequence[Node]) -> str | None:
    """The words in a box right above some bodies, which are mostly those of an earlier post."""
    boxes: Counter[str] = Counter()
    echoes: Counter[tuple[str, str]] = Counter()
    for turn, body in enumerate(bodies):
        box = body.previous
        if box is None or not box.marks or box.is_hidden:
            continue
        boxes[name := steps(box.tag, box.marks)[0]] += 1
        parts = [box]
        for part in parts:
            parts += part.children
        words = max(parts, key=lambda part: part.flow)
        earlier = (other.text[:3000] for other in bodies[max(turn - 41, 0) : turn])
        if words.flow >= _ECHO_LENGTH and any(words.text[:_ECHO_LENGTH] in t for t in earlier):
            echoes[name, "" if words is box else steps(words.tag, words.marks)[0]] += 1
    for (name, inner), count in echoes.most_common(1):
        # What most posts have there is their heading, whose words a quote's header may repeat.
        if boxes[name] < min(10 * count, 0.7 * len(bodies)):
            return f"{name} {inner}".rstrip()
    return None


def _style_marks(node: Node) -> tuple[str, ...]:
    return attribute_marks("style", node.attributes.get("style")) if node.tag == "div" else ()


def _head(box: Node) -> str:
    """The text of its first part, within however many wrappers."""
    while (first := next((child for child in box.children if child.size), None)) is not None:
        if first.size < box.size:
            return first.text
        box = first
    return ""


def _next_box(header: Node) -> Node | None:
    raw = following(header.raw)
    siblings = header.parent.children if header.parent else []
    return next((n for n in siblings if n.raw == raw and n.marks and n.tag == "div"), None)


def are_typed(bodies: Sequence[Node]) -> bool:
    """Lines that begin with ">" repeat earlier posts. Elsewhere they may be a shell's prompts."""
    echoes = 0
    for body in bodies:
        lines = (line for node in (body, *body.children) for line in node.own.split("\n"))
        if typed := [line.lstrip("> ")[:60] for line in lines if line[:1] == ">" and line[20:]]:
            page = [body, *body.ancestors()][-1].text.replace("> ", ">")
            echoes += any(page.count(line) > page.count(f">{line}") for line in typed)
    return echoes > 1
