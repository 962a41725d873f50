"""A URL's shape, and how much more of each shape is worth fetching."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import Enum

from forumspider.urls import target_of

CREDIT = 8
"""A shape is closed after so many pages that brought nothing new."""
REWARD = 2
"""What a page that brings something new earns back."""
_VARIETY = 12
"""More words than this in one place of a URL are names, not kinds of page."""

_NUMBER = re.compile(r"\d+")
_NAME = re.compile(r"%|-[^\W\d].*-[^\W\d]|.{32}")
_SEPARATOR = re.compile(r"[&;]")


class Yield(Enum):
    """What a request brought. The value is why its shape is closed, if most brought that."""

    NEW = "new"
    COPY = "copy"
    """Posts or rows that other pages had shown."""
    SOFT_404 = "soft 404"
    """No posts or rows, and the very words of another such page."""
    NOTHING = "barren shape"


class Shapes:
    def __init__(self) -> None:
        self._words: defaultdict[str, set[str]] = defaultdict(set)

    def of(self, url: str) -> str:
        """As in `/topic/*/?page=0`."""
        path, _, query = target_of(url).partition("?")
        shape = ""
        for segment in path.split("/")[1:]:
            shape += f"/{self._word(shape, segment)}"
        pairs = set()
        for pair in _SEPARATOR.split(query) if query else ():
            name, _, value = pair.partition("=")
            name = self._word(f"{shape}?", name)
            pairs.add(f"{name}={self._word(f'{shape}?{name}', value)}")
        return f"{shape}?{'&'.join(sorted(pairs))}" if pairs else shape

    def _word(self, place: str, text: str) -> str:
        if _NAME.search(text):
            return "*"
        word, known = _NUMBER.sub("0", text), self._words[place]
        if len(known) < _VARIETY or word == "0" or word.endswith(".php"):
            known.add(word)
        return word if word in known else "*"


@dataclass(slots=True)
class Probation:
    """Lets ever fewer through, so that a wrong verdict is still found out."""

    refused: int = 0
    gap: int = 16

    def refuses(self) -> bool:
        self.refused += 1
        if self.refused < self.gap:
            return True
        self.refused, self.gap = 0, self.gap * 2
        return False


@dataclass(slots=True)
class Budget:
    credit: int = CREDIT
    waste: Counter[Yield] = field(default_factory=Counter)
    probation: Probation = field(default_factory=Probation)

    @property
    def closed_for(self) -> Yield | None:
        return None if self.credit else self.waste.most_common(1)[0][0]

    def count(self, result: Yield) -> None:
        if result is Yield.NEW:
            self.credit = min(2 * CREDIT, self.credit + REWARD)
        else:
            self.credit = max(0, self.credit - 1)
            self.waste[result] += 1
