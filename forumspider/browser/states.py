"""The state graph of one visit: which states are known, and where each row was last seen."""

from collections import OrderedDict
from typing import Generic, TypeVar

from forumspider.browser.addresses import Address
from forumspider.browser.sight import Sight

K = TypeVar("K")
V = TypeVar("V")

MAX_ENTRIES = 100_000


class _Recent(OrderedDict[K, V], Generic[K, V]):
    def __setitem__(self, key: K, value: V) -> None:
        super().__setitem__(key, value)
        if len(self) > MAX_ENTRIES:
            self.popitem(last=False)


class StateGraph:
    """Pages are states, and actions are edges. Unless `enabled`, no route is cut short."""

    def __init__(self, enabled: bool = True) -> None:
        self.enabled = enabled
        self._states: _Recent[bytes, Address] = _Recent()
        self._edges: _Recent[Address, tuple[int, str]] = _Recent()

    def arrive(self, sight: Sight, address: Address) -> None:
        self._states[sight.state] = address

    def place_of(self, sight: Sight) -> Address | None:
        return self._states.get(sight.state)

    def repeats(self, sight: Sight, address: Address) -> bool:
        """A pager has come round to a page that it showed before."""
        known = self.place_of(sight)
        same_list = known is not None and known.at_screen(1) == address.at_screen(1)
        return same_list and known is not None and known.screen < address.screen

    def is_above(self, sight: Sight, address: Address) -> bool:
        """It is a page on the way to the address, as a breadcrumb leads to."""
        known = self.place_of(sight)
        return known is not None and known.clicks == address.clicks[: len(known.clicks)]

    def link(self, source: Address, title: str, target: Address) -> None:
        self._edges[target] = source.screen, title

    def screen_with(self, target: Address) -> int:
        """The page of its list on which a row stood."""
        return self._edges.get(target, (1, ""))[0] if self.enabled else 1

    def title_of(self, target: Address) -> str | None:
        return self._edges.get(target, (1, None))[1]
