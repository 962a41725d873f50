"""Learn which query parameters make no difference, from pages whose URLs differ in one alone."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from forumspider.filtering.shapes import Probation
from forumspider.pages.paging import counts_pages

PROOFS = 3
"""So many different pages must each have come twice."""


@dataclass(slots=True)
class _Evidence:
    contents: set[int] = field(default_factory=set)
    values: set[str] = field(default_factory=set)
    selects: bool = False
    """It once made a difference. Nothing outweighs that."""
    probation: Probation = field(default_factory=Probation)

    def add(self, content: int, other: int, *values: str) -> None:
        self.selects |= content != other
        if not self.selects and min(len(self.contents), len(self.values)) < PROOFS:
            self.contents.add(content)
            self.values.update(values)

    @property
    def is_idle(self) -> bool:
        return not self.selects and len(self.contents) >= PROOFS


class IdleParameters:
    """URLs are canonical ones. Evidence holds for one kind of page, as `id` may mean anything."""

    def __init__(self) -> None:
        self._contents: dict[int, int] = {}
        self._variants: dict[tuple[int, str], tuple[str, int]] = {}
        """By a URL without one parameter, and its name: the first value met, and its content."""
        self._names: defaultdict[int, list[str]] = defaultdict(list)
        self._evidence: defaultdict[tuple[str, str], _Evidence] = defaultdict(_Evidence)

    def learn(self, url: str, kind: str, content: int) -> list[str]:
        """Only from a page with posts or rows: all walls and errors look alike.

        Returns the parameters that made no difference to this page.
        """
        self._contents[hash(url)] = content
        idle = [
            name
            for name in self._names.get(hash(url), ())
            if self._weigh(kind, name, content, *self._variants[hash(url), name], None)
        ]
        for name, value, rest in _parameters(url):
            if (bare := self._contents.get(rest)) is not None:
                if self._weigh(kind, name, content, value, bare, None):
                    idle.append(name)
            elif (rest, name) not in self._variants:
                self._variants[rest, name] = value, content
                self._names[rest].append(name)
            elif self._weigh(kind, name, content, *self._variants[rest, name], value):
                idle.append(name)
        return idle

    def repeats(self, url: str, kind: str) -> bool:
        """A page was read whose URL differs from this one in an idle parameter alone."""
        for name, value, rest in _parameters(url):
            if rest in self._contents and self._refuses(kind, f"{name}={value}", 1):
                return True
            was_read = rest in self._contents or (rest, name) in self._variants
            # Every page past the end is the same, and yet the next thread's may be real.
            if was_read and not counts_pages(name) and self._refuses(kind, name, PROOFS):
                return True
        return False

    def _refuses(self, kind: str, rule: str, values: int) -> bool:
        evidence = self._evidence.get((kind, rule))
        if evidence is None or not evidence.is_idle or len(evidence.values) < values:
            return False
        return evidence.probation.refuses()

    def _weigh(
        self, kind: str, name: str, content: int, value: str, other: int, other_value: str | None
    ) -> bool:
        """`other_value` is None if one of the two URLs lacks the parameter."""
        values = (value,) if other_value is None else (value, other_value)
        self._evidence[kind, name].add(content, other, *values)
        if other_value is None and (not counts_pages(name) or value in ("0", "1")):
            self._evidence[kind, f"{name}={value}"].add(content, other, value)
        return not self._evidence[kind, name].selects


def _parameters(url: str) -> Iterator[tuple[str, str, int]]:
    """Each one's name and value, and a hash of the URL without it."""
    base, _, query = url.partition("?")
    pairs = query.split("&") if query else []
    for index, pair in enumerate(pairs):
        name, _, value = pair.partition("=")
        rest = "&".join(pairs[:index] + pairs[index + 1 :])
        yield name, value, hash(f"{base}?{rest}" if rest else base)
