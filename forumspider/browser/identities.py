"""Ids for rows that lead to no URL: the forum's own where one shows, or else from the title."""

from hashlib import blake2b

from forumspider.browser.addresses import Address
from forumspider.browser.sight import Control


class Identities:
    def __init__(self) -> None:
        self._rows: dict[str, dict[tuple[int, int], set[str]]] = {}
        """For each title of each list: the words of its rows, by page and turn on the page."""

    def of(self, rows: list[Control], fact: str, listing: Address) -> list[str]:
        turns: dict[str, int] = {}
        found = []
        for row in rows:
            if value := row.facts.get(fact):
                is_plain = value.isascii() and value.isdecimal() and len(value) < 13
                found.append(value if is_plain else _number(value))
            else:
                turns[row.text] = turns.get(row.text, -1) + 1
                found.append(self._by_title(row, listing, turns[row.text]))
        return found

    def _by_title(self, row: Control, listing: Address, turn: int) -> str:
        """Rows of one title are numbered as they are met. One that only moved keeps its number."""
        name = _number(f"{listing.clicks[-1:] or listing.url} {row.text}")
        twins = self._rows.setdefault(name, {})
        words, place = set(row.around.split()), (listing.screen, turn)
        elsewhere = (
            other
            for other, theirs in twins.items()
            if other[0] != listing.screen and len(words & theirs) >= 0.8 * len(words | theirs)
        )
        place = place if place in twins else next(elsewhere, place)
        twins[place] = words
        ordinal = list(twins).index(place)
        # The leading zero tells a visit that a new title gives a new id.
        return "0" + (_number(f"{name} {ordinal}") if ordinal else name)


def _number(text: str) -> str:
    return str(
        10**11 + int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) % (9 * 10**11)
    )
