"""Find the heading that names a page."""

from collections.abc import Sequence

from forumspider.learning.outline import HEADINGS, Node, Outline
from forumspider.learning.selectors import page_selectors
from forumspider.pages import titles
from forumspider.pages.fields import text_of


def page_title(outline: Outline) -> str:
    node = outline.document.tree.css_first("head title")
    return "" if node is None else text_of(node)


def main_heading(outline: Outline, title: str = "") -> Node | None:
    """The heading whose words the browser's tab, or the link that led here, repeats."""
    title = title or page_title(outline)
    best: tuple[float, Node] | None = None
    for node in outline.nodes:
        if node.tag in HEADINGS and 0 < node.size <= 300:
            text = node.text
            echoed = text in title or (len(text) > 20 and text[-20:] in title)
            score = echoed * (10 + min(len(text), 80) + 20 * title.startswith(text[:20]))
            score += {"h1": 8, "h2": 1}.get(node.tag, 0)
            if score > 1 and (best is None or score > best[0]):
                best = score, node
    return best and best[1]


def title_selector(
    samples: Sequence[tuple[Outline, str]], posts: Sequence[Node] = ()
) -> str | None:
    """Finds, on each page, the title that the link to it showed, or the whole of a cut one."""

    def fits(text: str, title: str) -> bool:
        is_same = text in (title, titles.without_label(title))
        return is_same or titles.is_cut_from(title, text) or titles.is_marked(title, text)

    outline, title = samples[0]
    nodes = [n for n in outline.nodes if n.own and n.size <= 300 and fits(n.text, title)]
    # A post's subject reads as the title on a first page, but not on later ones.
    nodes = [node for node in nodes if not any(post.holds(node) for post in posts)]
    nodes.sort(key=lambda node: not any(n.tag in HEADINGS for n in (node, node.parent) if n))
    for node in nodes[:5]:
        for selector in page_selectors(node):
            found = [(page.document.tree.css_first(selector), want) for page, want in samples]
            if all(raw is not None and fits(text_of(raw), want) for raw, want in found):
                return selector
    return None
