"""Group a page's links by the role that they play in its markup."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, islice, product, takewhile

from forumspider.learning import hints
from forumspider.learning.outline import INLINE, Node, Outline
from forumspider.urls import SessionIds, host_of, target_of, without_fragment

Link = tuple[Node, str]

_NAMES = re.compile(r"[?&;]([\w-]+)=")
_LONG_RUN = 15
_WORD_BEFORE_ID = re.compile(r"[/=]([a-z]+)(?:/|[&;]\w+=)\d")


def site_links(outline: Outline, sessions: SessionIds) -> Iterator[Link]:
    """The page's links to other pages of the site, free of session ids."""
    document = outline.document
    host, here = host_of(document.url), sessions.strip(without_fragment(document.url))
    for anchor in outline.anchors:
        url = None if (anchor.href or "#")[0] == "#" else document.link(anchor.href)
        if url and host_of(url) == host and (url := sessions.strip(without_fragment(url))) != here:
            yield anchor, url


def link_groups(outline: Outline, sessions: SessionIds) -> list[list[Link]]:
    """Links with text, grouped by their place in the markup and the build of their URL."""
    groups: defaultdict[object, list[Link]] = defaultdict(list)
    turns: Counter[object] = Counter()
    paths: dict[int, int] = {}
    for anchor, url in site_links(outline, sessions):
        if not anchor.size or (anchor.size <= 3 and not any(map(str.isalpha, anchor.text))):
            continue
        # A link to a place on this very page is a permalink, whatever its address.
        fragment = (anchor.href or "").partition("#")[2]
        if fragment[-1:].isdigit() and fragment in outline.places:
            continue
        # A title may end like a file's name, but is not then shown as its address has it.
        if hints.FILE_URL.search(url) and url.endswith(f"/{anchor.own}"):
            continue
        block = _block_of(anchor)
        path, _, query = target_of(url).partition("?")
        # Scripts of one name may stand in different folders.
        last = path.rpartition("/")[2]
        script = (
            (path if "." in path[-5:] else "" if last[:1].isdecimal() else last) if query else ""
        )
        shape = script, tuple(_NAMES.findall(f"?{query}")[:2])
        kind = _path(block, paths), anchor.marks[:1], shape
        turns[block.order, kind] += 1
        groups[kind, min(turns[block.order, kind], 3)].append((anchor, url))
    return list(groups.values())


def place_of(anchor: Node, paths: dict[int, int]) -> object:
    """The same for links that stand alike in their rows. `paths` is a cache for one page."""
    return _path(_block_of(anchor), paths), anchor.marks[:1]


def _block_of(anchor: Node) -> Node:
    """A link that wraps a whole row is a block of its own."""
    parts = [child for child in anchor.children if child.size]
    if len(parts) > 1 and (anchor.dates or any(part.tag not in INLINE for part in parts)):
        return anchor
    return next((n for n in anchor.ancestors() if n.tag not in INLINE or _is_cell(n)), anchor)


def _is_cell(node: Node) -> bool:
    """A style sheet may set a long run of spans out as a table, with no element for a row."""
    run = node.parent if node.tag == "span" and node.marks else None
    return run is not None and len(run.children) > _LONG_RUN and run.dates > 2


def _path(node: Node, known: dict[int, int]) -> int:
    """One number for all the elements that the same tags and columns lead to."""
    if node.order not in known:
        parent = node.parent
        column = parent.children.index(node) if parent and node.tag == "td" else 0
        above = _path(parent, known) if parent else 0
        known[node.order] = hash((above, node.tag, node.marks[:1] if _is_cell(node) else column))
    return known[node.order]


def columns(group: list[Link]) -> list[list[Link]]:
    """The parts of a group that could each be one list's titles."""
    # Members' links between the titles may hide the runs until they are split off.
    return [again for run in _runs(group) for part in _split(run) for again in _runs(part)]


def _runs(group: list[Link]) -> list[list[Link]]:
    """Part a table of boards from the like table of threads below it, and both from a side box."""
    for kind, least in ((_word_before_id, 1), (_folders, 1), (_frame, 2)):
        runs = [list(run) for _, run in groupby(group, key=kind)]
        is_sorted = 1 < len(runs) == len({kind(run[0]) for run in runs}) <= 3
        if is_sorted and min(map(len, runs)) >= least and all(map(_are_apart, runs, runs[1:])):
            return runs
    return [group]


def _word_before_id(link: Link) -> object:
    match = _WORD_BEFORE_ID.search(target_of(link[1]))
    return match[1] if match else None


def _folders(link: Link) -> object:
    """Where addresses have no ids, a thread's is longer than a board's."""
    return _word_before_id(link) or target_of(link[1]).partition("?")[0].rstrip("/").count("/")


def _frame(link: Link) -> object:
    return _first_mark(_block_of(link[0]))


def _are_apart(run: list[Link], later: list[Link]) -> bool:
    """They stand in different tables or lists, not just in different rows of one."""
    last, first = run[-1][0], later[0][0]
    climb = list(takewhile(lambda node: not node.holds(first), last.ancestors()))
    is_boxed = len(run) > 1 and any(node.holds(run[0][0]) for node in climb)
    boxes = takewhile(lambda node: not node.holds(last), first.ancestors())
    is_boxed = is_boxed or (len(later) > 2 and any(node.holds(later[-1][0]) for node in boxes))
    return is_boxed or any(node.tag in ("table", "ul", "ol") for node in climb)


def _split(group: list[Link]) -> list[list[Link]]:
    """Part links that share a path but not a frame, such as a row's first and last column."""
    kinds: defaultdict[object, list[Link]] = defaultdict(list)
    # A grid gives all its columns one class, and only their places tell them apart.
    for trait, level in product((_first_mark, _place), (1, 2, 3)):
        kinds.clear()
        for anchor, url in group:
            kinds[trait([anchor, *islice(anchor.ancestors(), level)][-1])].append((anchor, url))
        is_few = trait is _first_mark or len(kinds) <= min(3, len(group) // 3)
        if len(kinds) > 1 and is_few and _interleave(list(kinds.values())):
            return list(kinds.values())
    # Members' names may be marked up just as titles are.
    kinds.clear()
    for anchor, url in group:
        kinds[hints.is_member(url)].append((anchor, url))
    parts = list(kinds.values())
    return parts if len(parts) > 1 and (min(map(len, parts)) > 2 or _interleave(parts)) else [group]


def _first_mark(node: Node) -> object:
    return node.marks[:1]


def _place(node: Node) -> object:
    return node.parent.children.index(node) if node.parent else 0


def _interleave(groups: list[list[Link]]) -> bool:
    """Two of the groups meet in rows, and are not just stripes on alternate rows."""
    one, other = sorted(groups, key=len)[-2:]
    first = one[0][0]
    meeting, second = next((n, a) for n in first.ancestors() for a, _ in other if n.holds(a))
    sides = [child for child in meeting.children if child.holds(first) or child.holds(second)]
    are_alike = sides[0].likeness(sides[-1]) >= 0.6
    if len(one) == 1:
        return not are_alike
    # A short section has just one row of each stripe.
    are_rows = are_alike and (sides[0].tag == "tr" or all(side.dates for side in sides))
    return not (are_rows or meeting.holds(one[-1][0]))
