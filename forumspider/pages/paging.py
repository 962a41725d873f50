"""Find the page that follows this one, from the numbers that a pager's links show and carry."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import inf

from selectolax.lexbor import LexborNode

from forumspider.pages.directions import says_back, says_next
from forumspider.pages.pager_labels import (
    LABEL_LENGTH,
    PAGE_LABEL,
    counts_from_zero,
    numbers_beside,
    pager_around,
)
from forumspider.urls import target_of, without_fragment

_URL_NUMBER = re.compile(r"([A-Za-z_]*[^A-Za-z\d]{0,2})(\d{1,12})(?!\d)")
# The digits of an escape, or of a checksum that signs each link, count nothing.
_NO_NUMBER = re.compile(r"%[0-9A-Fa-f]{2}|(?<==)(?=\d*[a-f])[\da-f]{16,}\b")
_MORE = re.compile(r"\W*(?:more|mehr|plus|más|mais|altri|meer|ещ[её]|更多|もっと見る)\W*", re.I)
_RANGE = re.compile(r"\[?(\d{1,6})(\s?[-–]\s?\d{1,6})?\]?")
_FIRST_RANGE = re.compile(r"(?<![\d-])1\s?[-–]\s?\d*[05](?![\d-])")
_A_PAGE = re.compile(r"page|seite|p[aá]gina|страниц|[页頁]|ページ|페이지", re.IGNORECASE)
_ARROWS = re.compile(r"^\W*(?:>>|»»|››)\W*$")
# "Next thread" is often this thread's own URL with a direction added.
_NEIGHBOUR = re.compile(r"[=/,&;-](?:get)?(?:next|prev)[a-z_-]*(?:$|[&;/.])", re.IGNORECASE)

_COUNTER_NAME = re.compile(r"(?:page|pg|seite|pagina|(?:limit)?start|offset)\W?", re.IGNORECASE)

_SCRIPT = re.compile(r"([A-Za-z_]+)[\d-]*\.(?:php|aspx?|cgi|pl|jspa?)")
_WORD = re.compile(r"[A-Za-z]+")
_ACTION = re.compile(r"(?:rat(?:e|ing)|vote|karma|like|thanks?|quote|reply|report)\w*", re.I)
_SORTING = re.compile(r"\b(?:sort|order|tab)\w*[=/]\w+", re.IGNORECASE)

_CURSOR = re.compile(r"[?&](?:cursor|after|continuation)=[\w%-]{6}")


Numbers = Counter[tuple[str, int]]


@dataclass(slots=True)
class _Link:
    node: LexborNode
    url: str
    shown: int | None
    """The page number that the link displays, counted from 1."""
    added: Numbers
    dropped: Numbers
    """How the numbers in its URL differ from those in this page's."""


def pager_links(
    here: str, anchors: Iterable[LexborNode], address: Callable[[LexborNode], str | None]
) -> list[tuple[str, LexborNode]]:
    """Candidates for the next page, best first, each with its element.

    `address` gives an anchor's URL, or None if that cannot be a page of the same list or thread.
    """
    if not (links := _links(here, anchors, address)):
        return []
    if ranges := _by_range(links):
        return [(ranges[0].url, ranges[0].node)]
    # Whatever else leads where "1" does is the first page, though it may say "next".
    firsts = {link.url for link in links if link.shown == 1}
    counts = [link.added for link in links if link.shown == 1 and link.added]
    links = [
        link
        for link in links
        if link.shown == 1 or (link.url not in firsts and link.added not in counts)
    ]
    declared = [link for link in links if "next" in (link.node.attrs.get("rel") or "").split()]
    # The page's URL may count in another spelling than its links do.
    spelt = {number for link in links for _, number in link.dropped}
    own = next((n for link in links if (n := _later_page(link, links)) and n in spelt), 1)
    counter = _counter(links, own)
    if counter is None:
        found = [link for link in links if link.shown is None and says_next(link.node)]
        found = [link for link in found if _moves_on(link) and not _turns_back(link)]
        # Of two links that both say "show more", the upper one leads to what came before.
        lower = {_letters(link.node) or link.url: link for link in found}
        found = sorted(lower.values(), key=lambda link: _is_headline(link, here))
        # On an only page, "previous" and "next" may both lead to the page itself.
        back = {link.url for link in links if found and says_back(link.node)}
        found = found or _by_name(links) or _by_arrows(links) or _by_more(links, here)
        found = [link for link in found if link.url not in back]
    else:
        found = _following(links, counter, own)
        # The link to the last page may be declared as the next.
        beyond = (_position(found[0].added, counter) or 0) if found else inf
        declared = [link for link in declared if (_position(link.added, counter) or 0) <= beyond]
    best: dict[str, LexborNode] = {}
    found = [link for link in found if link.node.tag != "link"]
    for link in [*filter(_moves_on, declared), *found[:1]]:
        best.setdefault(link.url, link.node)
    return list(best.items())


def first_page(
    here: str, anchors: Iterable[LexborNode], address: Callable[[LexborNode], str | None]
) -> str | None:
    """Where "1" leads, if the pager shows that this is a later page."""
    links = _links(here, anchors, address)
    firsts = [link for link in links if link.shown == 1]
    is_later = any(_later_page(link, links) for link in firsts) or (firsts and _is_last(links))
    return firsts[0].url if is_later else None


def _is_last(links: list[_Link]) -> bool:
    """A thread may open at its end. The pager then leads back to a number, and not on."""
    numbered = {link.url for link in links if link.shown}
    leads_back = any(link.url in numbered and says_back(link.node) for link in links)
    return len(numbered) > 1 and leads_back and not any(says_next(link.node) for link in links)


def _later_page(first: _Link, links: list[_Link]) -> int | None:
    """The page's own number is the one that leads nowhere, right after its neighbour's."""
    if first.shown != 1:
        return None
    linked, shift = {link.shown for link in links}, counts_from_zero(first.node)
    steps = pairwise(number + shift for number in numbers_beside(first.node))
    return next((b for a, b in steps if b == a + 1 and a in linked and b not in linked), None)


def counts_pages(name: str) -> bool:
    return bool(_COUNTER_NAME.fullmatch(name))


def likeliest_id(url: str) -> str:
    """With no pattern to go by, the longest number that is not named as a page's."""
    found = _URL_NUMBER.findall(target_of(url))
    return max((digits for name, digits in found if not counts_pages(name)), key=len, default="")


@lru_cache(maxsize=16)
def _numbers(url: str) -> Numbers:
    found = _URL_NUMBER.findall(_NO_NUMBER.sub("%", target_of(url)))
    return Counter((label.lstrip("?&;"), int(digits)) for label, digits in found)


def _links(
    here: str, anchors: Iterable[LexborNode], address: Callable[[LexborNode], str | None]
) -> list[_Link]:
    links = []
    known: dict[str, tuple[Numbers, Numbers] | None] = {here: None}
    for node in anchors:
        text = node.text(strip=True, separator=" ").strip()
        if len(text) > LABEL_LENGTH or (url := address(node)) is None:
            continue
        url = without_fragment(url)
        # A pager stands above and below, and names the next page twice.
        if url not in known:
            is_apart = leads_elsewhere(url, here, text)
            known[url] = None if is_apart else _differences(_numbers(url), _numbers(here))
        if differences := known[url]:
            label = PAGE_LABEL.fullmatch(text)
            links.append(_Link(node, url, int(label[1]) if label else None, *differences))
    if any(link.shown in (0, 1) and counts_from_zero(link.node) for link in links):
        for link in links:
            link.shown = None if link.shown is None else link.shown + 1
    return links


def _differences(theirs: Numbers, own: Numbers) -> tuple[Numbers, Numbers]:
    """An id that only moved, to make room for the page's number before it, is no difference."""
    added, dropped = theirs - own, own - theirs
    for old in list(dropped) if added.total() > dropped.total() else ():
        if moved := [new for new in added if new[1] == old[1]]:
            added, dropped = added - Counter(moved[-1:]), dropped - Counter([old])
    return added, dropped


def leads_elsewhere(url: str, here: str, label: str = "") -> bool:
    """Stars to rate a thread by are numbered links too, and must never be followed."""
    if _NEIGHBOUR.search(url) and not (_NEIGHBOUR.search(here) or _A_PAGE.search(label)):
        return True
    scripts = {match[1] for match in map(_SCRIPT.search, (url, here)) if match}
    words = _WORD.findall(_SORTING.sub("", target_of(url)))
    added = set(words) - set(_WORD.findall(target_of(here)))
    return len(scripts - {"index"}) > 1 or any(map(_ACTION.fullmatch, added))


def _counter(links: list[_Link], own: int) -> str | None:
    """The label of the URL number that counts pages or rows, such as `start=`."""
    shown: defaultdict[str, dict[int, int]] = defaultdict(dict)
    firsts = [link for link in links if link.shown == 1]
    # What the first page's link adds too, such as the size of a page, counts nothing.
    fixed = {number for link in firsts for number in link.added}
    lost: set[str] = set()
    for link in links:
        if link.shown and link.shown > 1 and pager_around(link.node):
            lost |= dict(link.dropped.keys()).keys() - dict(link.added.keys())
            for label, number in link.added:
                if _fits(link.shown, number) and (label, number) not in fixed:
                    shown[label].setdefault(link.shown, number)
    # The first page's URL often has no number, so it tells by the one that it alone drops.
    for label in (label for link in firsts for label, _ in link.dropped):
        if label in shown or label not in lost:
            shown[label][1] = 0
    paged = {label for link in links if link.shown for label, _ in link.dropped}
    consistent = {
        label: pages
        for label, pages in shown.items()
        if (2 in pages or own + 1 in pages or label in paged) and _rises(pages)
    }
    return max(consistent, key=lambda label: len(consistent[label]), default=None)


def _fits(page: int, number: int) -> bool:
    """The URL's number is the page's, from 0 or 1, or the offset of the page's first row."""
    sizes = [divmod(offset, page - 1) for offset in (number, number - 1)]
    return number == page or any(rest == 0 and 0 < size <= 500 for size, rest in sizes)


def _rises(pages: dict[int, int]) -> bool:
    numbers = [pages[page] for page in sorted(pages)]
    return numbers == sorted(numbers)


def _position(numbers: Numbers, counter: str) -> int | None:
    return next((number for label, number in numbers if label == counter), None)


def _following(links: list[_Link], counter: str, own: int) -> list[_Link]:
    """The links that lead further on, nearest first."""
    plainest = min(len(link.added) for link in links if link.shown)
    behind = {link.url for link in links if link.shown and link.shown <= own}
    onward: list[tuple[int, bool, _Link]] = []
    for link in (link for link in links if link.url not in behind):
        there, here = _position(link.added, counter), _position(link.dropped, counter)
        if there is None or (here is not None and there <= here):
            continue
        if link.shown is None:
            if says_next(link.node) and len(link.added) <= plainest + 1:
                onward.append((there, True, link))
        elif _fits(link.shown, there):
            onward.append((there, False, link))
    return [link for *_, link in sorted(onward, key=lambda entry: entry[:2])]


def _by_name(links: list[_Link]) -> list[_Link]:
    """A pager of bare icons still calls its number `page` or `start`, and may add a page's size."""
    onward = [
        (len(link.added), number, index)
        for index, link in enumerate(links)
        for label, number in link.added
        if len(link.added) <= 2 and _COUNTER_NAME.fullmatch(label)
        if number > (_position(link.dropped, label) or 1)
    ]
    cursors = [link for link in links if _CURSOR.search(link.url) and not link.shown]
    # Of two cursors, the one that leads back stands first.
    return [links[index] for *_, index in sorted(onward)] or cursors[-1:]


def _by_arrows(links: list[_Link]) -> list[_Link]:
    """Beside a single arrow, a double one leads to the last page. Alone, it leads to the next."""
    onward = [
        (number, index)
        for index, link in enumerate(links)
        if len(link.added) == 1 and _ARROWS.search(link.node.text(strip=True))
        for label, number in link.added
        if number > (_position(link.dropped, label) or 1)
    ]
    return [links[index] for _, index in sorted(onward)]


def _by_more(links: list[_Link], here: str) -> list[_Link]:
    """A bare "More" may lead anywhere, so it must only add a number to this page's address."""
    path = here.partition("?")[0]
    near = (link for link in links if len(link.added) == 1 and link.url.startswith(path))
    return [link for link in near if _MORE.fullmatch(link.node.text()) and _moves_on(link)]


def _by_range(links: list[_Link]) -> list[_Link]:
    """Links such as "11-20", whose URLs have the first of those posts. The last may be "21"."""
    onward = [
        (number, index)
        for index, link in enumerate(links)
        if (shown := _RANGE.fullmatch(link.node.text(strip=True)))
        for label, number in link.added
        if int(shown[1]) - number in (0, 1) and number > (_position(link.dropped, label) or 1)
        if shown[2] or (number > 9 and link.node.parent and _has_ranges(link.node.parent))
    ]
    return [links[index] for _, index in sorted(onward)]


def _has_ranges(pager: LexborNode) -> bool:
    return bool(_FIRST_RANGE.match(pager.text(separator=" ").rpartition(":")[2].strip()))


def _letters(node: LexborNode) -> str:
    return "".join(filter(str.isalpha, node.text()))


def _is_headline(link: _Link, here: str) -> tuple[bool, bool]:
    """One in a side box may say "next" too. It has more words, and leads to another folder."""
    folder = here.partition("?")[0].rpartition("/")[0]
    return len(link.node.text().split()) > 3, not link.url.startswith(folder)


def _turns_back(link: _Link) -> bool:
    """In a thread, "‹ Older" is the page before. In a list it is the next, by its number."""
    is_lower = any(number < (_position(link.dropped, label) or 0) for label, number in link.added)
    return is_lower and link.node.text(strip=True).startswith(("‹", "«", "<", "←"))


def _moves_on(link: _Link) -> bool:
    """It carries a page number or a cursor, so it is not the first page in another guise."""
    return any(number for _, number in link.added) or bool(re.search(r"=[\w%-]{12,}", link.url))
