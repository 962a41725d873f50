"""Links that lead to a forum, up to its front page, or across to its boards."""

from collections.abc import Callable, Sequence

from forumspider.learning import hints
from forumspider.learning.headings import main_heading
from forumspider.learning.hints import is_harmless, route_of
from forumspider.learning.links import link_groups, site_links
from forumspider.learning.outline import HEADINGS, Node
from forumspider.learning.posts import is_aside
from forumspider.learning.selectors import page_selectors
from forumspider.learning.url_patterns import compiled, identity_pattern, is_vague
from forumspider.learning.view import View
from forumspider.pages import fields
from forumspider.urls import host_of, target_of, without_fragment

Key = Callable[[str], str | None]

_TRAIL_ELEMENTS, _RIGHT_AFTER = 20, 8


def _ranked(scores: dict[str, float]) -> list[str]:
    return sorted(scores, key=lambda url: (-scores[url], len(url)))


def forum_links(view: View) -> tuple[list[str], list[str]]:
    """From a site's other pages to its forum: links that say so, and the rest of the menu."""
    document = view.document
    domain = host_of(document.url)
    named: dict[str, float] = {}
    menu: dict[str, float] = {}
    # The addresses of threads that a page teases may say "discussion" too.
    rows = [compiled(f.pattern).search for f in view.lists if f.times and r"(\d+)" in f.pattern]
    for anchor in view.outline.anchors:
        url = document.link(anchor.href)
        if not url or anchor.size > 30 or not is_harmless(url) or anchor.dates:
            continue
        url = view.sessions.strip(without_fragment(url))
        if host_of(url) != domain and not host_of(url).endswith(f".{domain}"):
            continue
        place = host_of(url).removesuffix(domain) + route_of(url)
        is_placed = hints.FORUM_LINK.search(place) and not any(row(target_of(url)) for row in rows)
        score = 2 * bool(hints.FORUM_LINK.search(anchor.text)) + bool(is_placed)
        if score:
            named[url] = max(named.get(url, 0), score - len(place) / 100)
        elif _in_menu(anchor) and anchor.size:
            menu.setdefault(url, -anchor.order)
    return _ranked(named), _ranked(menu)


def content_links(view: View) -> list[str]:
    """Links that head a part of the page, or else those that lead to pages below it."""
    links = [
        (anchor, url)
        for anchor, url in site_links(view.outline, view.sessions)
        if may_be_board(anchor, url) and not is_front_page(url) and not is_aside(anchor)
    ]
    heads = [url for anchor, url in links if _is_heading(anchor)]
    own = target_of(view.document.url).rstrip("/") + "/"
    return list(dict.fromkeys(heads or (url for _, url in links if target_of(url).startswith(own))))


def links_below(view: View, row: Node) -> list[str]:
    """The one link that stands alone right after a list's last row."""
    links = site_links(view.outline, view.sessions)
    near = [(a, url) for a, url in links if 0 < a.order - row.end < _RIGHT_AFTER and a.size]
    return [url for anchor, url in near[:1] if may_be_board(anchor, url) and not _in_menu(anchor)]


def _is_heading(anchor: Node) -> bool:
    return any(node.tag in HEADINGS for node in (anchor.parent, *anchor.children) if node)


def _in_menu(anchor: Node) -> bool:
    frames = list(anchor.ancestors())[:5]
    return any(
        f.tag in ("nav", "header") or (f.linked >= 0.8 * f.size > anchor.size) for f in frames
    )


def trail(view: View) -> list[tuple[Node, str]]:
    """The breadcrumb: a short run of links near the heading, which climbs towards the top."""
    outline = view.outline
    links = [(a, url) for a, url in site_links(outline, view.sessions) if is_harmless(url)]
    heading = main_heading(outline, view.clues.title)
    content = heading.order if heading else len(outline.nodes) // 3
    frames: dict[int, list[tuple[Node, str]]] = {}
    for anchor, url in links:
        for frame in list(anchor.ancestors())[:4]:
            frames.setdefault(frame.order, []).append((anchor, url))

    def score(order: int) -> float:
        frame, run = outline.nodes[order], frames[order]
        if len(run) > 8 or frame.size > 400 or frame.dates:
            return -99
        words = " ".join(node.words for node in (frame, run[0][0], frame.parent) if node)
        text = frame.text
        return (
            4 * bool(hints.BREADCRUMB.search(words))
            + 2 * bool(hints.TRAIL_MARK.search(text))
            + 2 * bool(view.clues.title and view.clues.title[:20] in text)
            + 1.5 * (len(target_of(run[0][1])) < len(target_of(run[-1][1])))
            + 1.0 * (len(run) > 1)
            + 1.0 * any(hints.BOARD_URL.search(route_of(url)) for _, url in run[1:])
            - 3.0 * any(hints.is_member(url) for _, url in run)
            - 4.0 * any(anchor.own.isdecimal() and anchor.size < 4 for anchor, _ in run)
            - 4.0 * all(url.startswith(f"{outline.document.url}?") for _, url in run)
            - 4.0 * (order > content and all(_is_heading(anchor) for anchor, _ in run))
            - abs(order - content) / 40
        )

    best = max(frames, key=score, default=None)
    return frames[best] if best is not None and score(best) > 0.5 else []


def is_front_page(url: str) -> bool:
    return hints.FRONT_PAGE.sub("", target_of(url)) == "/"


def is_same_page(one: str, other: str) -> bool:
    """A folder and its `index.php` are."""
    return len({hints.FRONT_PAGE.sub("", target_of(url)) for url in (one, other)}) == 1


def may_be_board(anchor: Node, url: str) -> bool:
    is_worded = 1 < anchor.size <= 60 and any(map(str.isalpha, anchor.text))
    return is_worded and not anchor.dates and not hints.is_member(url) and is_harmless(url)


def board_menu(view: View) -> list[tuple[Node, str]]:
    """One link from each menu whose links share a shape, as boards' do."""
    menus = []
    here = view.sessions.strip(without_fragment(view.document.url))
    for group in link_groups(view.outline, view.sessions):
        links = [link for link in group if may_be_board(*link) and not is_front_page(link[1])]
        urls = {url: None for _, url in links}
        # Of two boards, one is the page itself.
        is_pair = len(urls) == 1 and _stands_beside(links[0][0], view)
        page = "http://site/" if is_pair else view.document.url
        pattern = identity_pattern([*urls, here] if is_pair else urls, page, nested=True)
        alike = [link for link in links if pattern and compiled(pattern).search(target_of(link[1]))]
        has_own = bool(is_pair and pattern and compiled(pattern).search(target_of(here)))
        if alike and len({url for _, url in alike}) + has_own > 1 and _in_menu(alike[0][0]):
            is_named = bool(hints.BOARD_URL.search(route_of(alike[0][1])))
            menus.append((is_named, r"\d" in (pattern or ""), -alike[0][0].order, alike[0]))
    return [menu[-1] for menu in sorted(menus, key=lambda menu: menu[:3], reverse=True)]


def _stands_beside(anchor: Node, view: View) -> bool:
    """The link is in a list with one to the page itself, and the list is no breadcrumb."""
    frame = next((node for node in anchor.ancestors() if node.size > anchor.size), None)
    if frame is None or _is_marked_as_trail(frame):
        return False
    urls = (view.document.link(node.href) for node in view.outline.below(frame) if node.href)
    here = target_of(view.sessions.strip(view.document.url))
    return any(url and target_of(view.sessions.strip(url)) == here for url in urls)


def _is_marked_as_trail(frame: Node) -> bool:
    words = " ".join(node.words for node in (frame, frame.parent) if node)
    return bool(hints.BREADCRUMB.search(words)) or any(mark in frame.text for mark in "»›>→")


def lists_the_menu(selector: str, thread: View, listing: View, board_key: Key) -> bool:
    """What passes for a thread's trail is the menu of all boards, the same on a board's page."""
    keys = set(_boards(thread, selector, board_key))
    first, *others = thread.outline.select(selector)
    frame = next((n for n in first.ancestors() if all(map(n.holds, others))), first)
    is_whole = len(keys) > 1 and keys == boards_on(listing, board_key)
    return is_whole and not _is_marked_as_trail(frame)


def menu_selector(view: View, board: str, pattern: str) -> str | None:
    """Which links name boards: all that have the shape, unless other pages have it too."""
    if not is_vague(pattern):
        return "a[href]"
    anchors = [anchor for anchor, url in site_links(view.outline, view.sessions) if url == board]
    for selector in (selector for anchor in anchors[:3] for selector in page_selectors(anchor)):
        urls = [view.document.link(node.href) or "" for node in view.outline.select(selector)]
        if len(set(urls)) > 1 and all(map(is_harmless, urls)):
            return selector
    return None


def upward_links(view: View, is_content: Callable[[str], bool]) -> list[str]:
    """Where the forum's front page may be, likeliest first."""
    here = target_of(view.document.url)
    crumbs = [url for _, url in trail(view)]
    scores: dict[str, float] = {}
    for anchor, url in site_links(view.outline, view.sessions):
        target = target_of(url)
        if (
            is_content(url)
            or not is_harmless(url)
            or anchor.size > 40
            or anchor.own.lstrip("#").isdigit()
        ):
            continue
        folder = hints.FRONT_PAGE.sub("", target)
        above = here.startswith(folder)
        named = bool(
            hints.FORUM_LINK.search(f"{anchor.text} {target.rstrip('/').rpartition('/')[2]}")
        )
        # The crumb next to the boards is nearer the forum than the site's own front page is.
        nearness = (crumbs.index(url) + 1) / 10 if url in crumbs else 0
        if score := 3 * (url in crumbs) + 2 * above + 1.5 * named:
            scores[url] = max(scores.get(url, 0), score + nearness + above * len(folder) / 100)
    return _ranked(scores)


def breadcrumb_selector(
    samples: Sequence[tuple[View, str | None]], board_key: Key, front: View
) -> str | None:
    """Finds each thread's trail, which holds the board that listed it, if one did.

    What names several boards on the `front` page too is a menu.
    """
    is_board = board_key(front.document.url) is not None
    view = samples[0][0]
    crumbs = [anchor for anchor, url in trail(view) if board_key(url)]
    others = [a for a, url in site_links(view.outline, view.sessions) if board_key(url)]
    listed = [
        a for a, url in site_links(view.outline, view.sessions) if board_key(url) == samples[0][1]
    ]
    anchors = [*crumbs[-1:], *(anchor for anchor in listed if anchor in others)][:4]
    for anchor in anchors:
        for selector in page_selectors(anchor):
            found = [(_boards(page, selector, board_key), board) for page, board in samples]
            may_go_on = anchor in crumbs and _ends_nearby(view, selector, board_key, anchor)
            # One link that closes every thread's trail is the site's, not a sub-board's.
            may_go_on &= len({tuple(keys[-1:]) for keys, _ in found}) > 1 or len(found) < 4
            if not all(_is_trail(keys, board, may_go_on) for keys, board in found):
                continue
            in_front = set(_boards(front, selector, board_key))
            if is_board or len(in_front) < 2 or in_front != set(found[0][0]):
                return selector
    return None


def boards_on(view: View, board_key: Key) -> set[str]:
    return set(_boards(view, "a[href]", board_key))


def _boards(view: View, selector: str, board_key: Key) -> list[str]:
    document = view.document
    anchors = [node for node in document.tree.css(selector) if fields.text_of(node)]
    urls = filter(None, (document.link(anchor.attrs.get("href")) for anchor in anchors))
    return [key for key in map(board_key, urls) if key]


def _ends_nearby(view: View, selector: str, board_key: Key, crumb: Node) -> bool:
    """Its last board is one of that crumb's trail, not a link further down that looks like one."""
    urls = ((node, view.document.link(node.href)) for node in view.outline.select(selector))
    boards = [(node, key) for node, url in urls if url and node.size and (key := board_key(url))]
    near = {key for node, key in boards if abs(node.order - crumb.order) < _TRAIL_ELEMENTS}
    return bool(boards) and boards[-1][1] in near


def _is_trail(keys: list[str], board: str | None, may_go_on: bool) -> bool:
    if not keys or len(set(keys)) > 6:
        return False
    # A list may show its sub-boards' threads, so a true trail may go on below it.
    return (
        (board is None and len(set(keys)) <= 3)
        or keys[-1] == board
        or (may_go_on and board in keys)
    )
