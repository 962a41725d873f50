"""The arguments that `watch` has beyond those of a crawl."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from forumspider.failures import BadArgument
from forumspider.scheduling.units import DAY, HOUR, MINUTE
from forumspider.store.rows import author_key
from forumspider.visits.boards import BoardTree

NAMES = ("budget", "priority", "longest")
SMALLEST_BUDGET = 0.01
PRIORITIES = (0.01, 100)
_SPAN = re.compile(r"(\d+(?:\.\d+)?)\s*(s|sec|second|m|min|minute|h|hour|d|day)s?", re.IGNORECASE)
_UNITS = {"s": 1.0, "m": MINUTE, "h": HOUR, "d": DAY}
_PRIORITY = re.compile(r"\s*(.+?)\s*[=:]\s*([\d.]+)\s*(?:,|$)")


@dataclass(frozen=True)
class Wishes:
    budget: float | None = None
    """Requests an hour."""
    priority: dict[str, float] = field(default_factory=dict)
    """By board name, in lower case."""
    longest: float | None = None
    """Seconds."""

    @classmethod
    def parse(cls, arguments: Mapping[str, str]) -> "Wishes":
        budget, priority, longest = (str(arguments.get(name, "")).strip() for name in NAMES)
        return cls(
            parse_budget("budget", budget), _priorities(priority), parse_span("longest", longest)
        )

    def priorities(self, tree: BoardTree) -> dict[str, float]:
        """By board id. A sub-board has its parent's, unless it is named itself."""
        found = {}
        for board in tree:
            names = (author_key(above.name) for above in tree.lineage(board))
            if name := next((name for name in names if name in self.priority), None):
                found[board.id] = self.priority[name]
        return found

    def unfound(self, tree: BoardTree) -> list[str]:
        return sorted(self.priority.keys() - {author_key(board.name) for board in tree})


def parse_budget(name: str, value: str) -> float | None:
    if not value.strip():
        return None
    budget = _number(value)
    if not SMALLEST_BUDGET <= budget < math.inf:
        raise BadArgument(f"{name}={value!r} is no budget; give requests an hour, such as 60.")
    return budget


def _priorities(value: str) -> dict[str, float]:
    pairs = {author_key(name): _number(number) for name, number in _PRIORITY.findall(value)}
    least, most = PRIORITIES
    if _PRIORITY.sub("", value) or not all(least <= one <= most for one in pairs.values()):
        raise BadArgument(
            f"priority={value!r} is not understood; give boards with numbers from {least} to "
            f"{most}, as in priority='Support=3,Off topic=0.5'."
        )
    return pairs


def parse_span(name: str, value: str) -> float | None:
    if not value:
        return None
    match = _SPAN.fullmatch(value)
    if not match or not float(match[1]):
        raise BadArgument(f"{name}={value!r} is no span of time; give one such as 90m, 6h or 2d.")
    return float(match[1]) * _UNITS[match[2][0].lower()]


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
