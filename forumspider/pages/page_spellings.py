"""Tell the pages of one list or thread by their pager, where no URL pattern foresaw them."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise

from selectolax.lexbor import LexborNode

from forumspider.pages.pager_labels import numbers_beside, page_number
from forumspider.urls import without_fragment

_TOKEN = re.compile(r"\d+|(?:[A-Za-z]|%[\dA-Fa-f]{2})+|.")
_PAGE_PART = re.compile(r"[-_/.,+]?(?:0[-_/.,])?(?:[A-Za-z]|%\w\w)*[-_/.,:]{0,2}\d+(?:/|\.\w+)?")
_FIRST_PAGE_PART = re.compile(r"(?:index)?(?:\.\w+|/)?")


def own_pages(
    here: str, anchors: Iterable[LexborNode], link: Callable[[LexborNode], str | None]
) -> set[str]:
    """Links that a pager numbers, and whose URLs differ from this one only as pages' do."""
    numbered = {
        without_fragment(url): number
        for anchor in anchors
        if (number := page_number(anchor)) and {number - 1, number + 1} & {*numbers_beside(anchor)}
        if (url := link(anchor))
    }
    first = next((url for url, n in numbered.items() if n == 1 and _extends(here, url)), here)
    others = {number for url, number in numbered.items() if url != here}
    return {
        url
        for url, number in numbered.items()
        if url == first or _extends(url, first) or _renumbers(url, here, number, others)
    }


def after_the_unlinked(anchors: Iterable[LexborNode]) -> LexborNode | None:
    """The link whose number follows the page's own, which is the one that leads nowhere."""
    numbered = [(anchor, number) for anchor in anchors if (number := page_number(anchor))]
    linked = {number for _, number in numbered}
    for anchor, number in numbered:
        if number - 1 not in linked and (number - 1, number) in pairwise(numbers_beside(anchor)):
            return anchor
    return None


def _extends(url: str, first: str) -> bool:
    """As /garden/seite/2 and /garden-2.html do."""
    added, dropped = _difference(url, first)
    return bool(_PAGE_PART.fullmatch(added) and _FIRST_PAGE_PART.fullmatch(dropped))


def _renumbers(url: str, here: str, shown: int, others: set[int]) -> bool:
    """It is this page's neighbour, by a number that counts pages or rows from 0 or 1.

    `others` are the numbers that lead to other pages, and so cannot be this one's.
    """
    new, old = _difference(url, here)
    if not all(number.isdecimal() and len(number) < 10 for number in (new, old)):
        return False
    step = int(new) - int(old)
    own = shown - 1 if step > 0 else shown + 1
    return own not in others and int(new) - (shown - 1) * abs(step) in (0, 1)


def _difference(one: str, other: str) -> tuple[str, str]:
    """What is left of each without the words and numbers that both begin and end with."""
    left, right = _TOKEN.findall(one), _TOKEN.findall(other)
    for _ in range(2):
        left, right = left[::-1], right[::-1]
        while left and right and left[-1] == right[-1]:
            del left[-1], right[-1]
    return "".join(left), "".join(right)
