"""Find signatures that no markup sets apart: closing words that a member repeats."""

import re
from collections import defaultdict
from collections.abc import Iterable

from forumspider.pages.records import Post

_RULE = re.compile(r"\n([-_=~*–—]{2,80})(?:\n|$)")
_MIN_LENGTH, _MAX_LENGTH, _MAX_MEMBERS = 8, 600, 5000


class Closings:
    def __init__(self) -> None:
        self._latest: dict[str, list[str]] = {}
        self._streak: dict[str, tuple[str, int]] = {}
        self._always: dict[str, bool] = {}

    @property
    def has_hint(self) -> bool:
        """Some member has ended all their posts alike, if only two."""
        return any(self._always.values())

    def signatures(self, posts: Iterable[Post]) -> dict[str, str]:
        """Of the members whose last three posts, these included, end alike."""
        found = {}
        for post in posts:
            name, lines = post.author, post.body.text[-2 * _MAX_LENGTH :].split("\n")
            if name is None or (name not in self._latest and len(self._latest) >= _MAX_MEMBERS):
                continue
            if lines == (earlier := self._latest.get(name, [])):
                continue
            self._latest[name] = lines
            closing = _shared_end(earlier, lines)
            known, count = self._streak.get(name, ("", 0))
            self._streak[name] = closing, count + 1 if closing == known else 1
            is_alike = _MIN_LENGTH <= len(closing) <= _MAX_LENGTH
            if earlier:
                self._always[name] = is_alike and self._always.get(name, True)
            if is_alike and self._streak[name][1] > 1:
                found[name] = closing
        return found


def dividing_line(posts: Iterable[Post]) -> str | None:
    """A rule drawn in characters, below which each member always says the same."""
    said: defaultdict[str, defaultdict[str | None, list[str]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for author, text in {(post.author, post.body.text) for post in posts}:
        if rules := list(_RULE.finditer(text)):
            said[rules[-1][1]][author].append(text[rules[-1].end() :].partition("\n")[0])
    for line, closings in said.items():
        repeated = [ones for ones in closings.values() if len(ones) > 1]
        if repeated and all(len(set(ones)) == 1 for ones in repeated):
            # One member's habit is no rule of the forum's.
            return line if len(closings) > 1 else None
    return None


def _shared_end(one: list[str], other: list[str]) -> str:
    """The last lines of both. The first of each is the member's own words."""
    shared = 0
    while shared < min(len(one), len(other)) - 1 and one[-1 - shared] == other[-1 - shared]:
        shared += 1
    return "\n".join(one[len(one) - shared :]).strip()
