"""Whether each board numbers its threads for itself, so that a number alone names none."""

import re
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from msgspec.structs import replace

from forumspider.learning.explorer import Explorer
from forumspider.learning.path_patterns import literal
from forumspider.learning.view import View
from forumspider.pages import titles
from forumspider.pages.profile import Profile
from forumspider.pages.profile_reader import ProfileReader
from forumspider.pages.records import ThreadRow
from forumspider.urls import target_of

_LISTS, _ROWS, _PROBES = 5, 50, 2
_NEAR, _NEAR_MISSES = 3, 42
"""So many numbers that lie so near another board's would include seven equal ones by chance."""


class _Thread(NamedTuple):
    number: int
    board: str
    row: ThreadRow


async def with_numbering(
    explorer: Explorer, profile: Profile, listing: View, index: View
) -> Profile:
    """Makes the board's part of a thread's URL a part of its identity, where it has to be."""
    reader = ProfileReader(profile)
    own, boards = reader.read_list(listing.document), reader.read_list(index.document).boards
    place = _place({board.key for board in boards} | {own.key or ""} - {""}, own.threads)
    if place is None:
        return profile
    ahead = f"^(?=.*?{place.pattern}).*?"
    apart = replace(
        profile, thread_id=tuple(ahead + p.removeprefix("^") for p in profile.thread_id)
    )
    lists = [explorer.url(listing), *(board.url for board in boards if board.key != own.key)]
    is_so = await _counts_by_board(explorer, ProfileReader(apart), place, lists[:_LISTS])
    return apart if is_so else profile


def _place(boards: set[str], rows: list[ThreadRow]) -> re.Pattern[str] | None:
    """Finds the board's id, if the URLs of most of the numbered threads have one."""
    targets = {target_of(row.url): row.key for row in rows if row.key.isdecimal()}
    model = next(reversed(targets), "")
    for board in sorted(boards):
        for match in re.finditer(rf"(?<![^\W_]){re.escape(board)}(?![^\W_])", model):
            before = model[: match.start()]
            parameter = re.search(r"(?<=[?&;])\w+=$", before)
            lead = f"[?&;]{parameter[0]}" if parameter else f"^{literal(before)}"
            place = re.compile(lead + (r"(\d+)" if board.isdecimal() else "([^/?&;]+)"))
            found = ((place.search(target), key) for target, key in targets.items())
            if 2 * sum(m[1] in boards - {key} for m, key in found if m) > max(len(rows), 2):
                return place
    return None


async def _counts_by_board(
    explorer: Explorer, reader: ProfileReader, place: re.Pattern[str], lists: Sequence[str]
) -> bool:
    """The reader's keys are a board's id and a number."""
    threads: list[_Thread] = []
    # The crawl needs these pages anyway.
    for url in lists:
        view = await explorer.view(url)
        known = {thread.row.key for thread in threads}
        for row in reader.read_list(view.document).threads[:_ROWS] if view else ():
            board, _, number = row.key.partition("/")
            if number.isdecimal() and row.key not in known:
                threads.append(_Thread(int(number), board, row))
        pairs = [(a, b) for a, b in combinations(threads, 2) if a.board != b.board]
        if any(a.number == b.number and not _are_one(a.row.title, b.row.title) for a, b in pairs):
            return True
        if sum(abs(a.number - b.number) <= _NEAR for a, b in pairs) >= _NEAR_MISSES:
            return False
    # If boards count for themselves, the one that has got furthest has the others' numbers too.
    fullest = max(((thread.number, thread.board) for thread in threads), default=(0, ""))[1]
    for thread in [thread for thread in threads if thread.board != fullest][:_PROBES]:
        view = await explorer.view(_moved(thread.row.url, place, fullest))
        if view is not None and reader.read_thread(view.document).posts:
            return not view.is_headed(thread.row.title)
    return False


def _are_one(title: str, other: str) -> bool:
    """One may be cut short, or say "Moved"."""
    shorter, longer = sorted((title, other), key=len)
    return titles.stem(shorter) in longer


def _moved(url: str, place: re.Pattern[str], board: str) -> str:
    """The same number in another board."""
    target = target_of(url)
    match = place.search(target)
    assert match
    return url.removesuffix(target) + target[: match.start(1)] + board + target[match.end(1) :]
