"""The boards that the address and the `boards` argument let through."""

from forumspider.failures import BadArgument
from forumspider.pages.reader import Reader
from forumspider.store.records import BoardRecord
from forumspider.visits.boards import BoardTree
from forumspider.visits.options import suggestion

OUTSIDE_BOARDS = "outside `boards`"
BEFORE_SINCE = "older than `since`"


class Scope:
    def __init__(self, tree: BoardTree, reader: Reader, wanted: tuple[str, ...]) -> None:
        self._tree, self._wanted = tree, wanted
        self._names = _listed(",".join(wanted))
        self._keys = {word: (("/" in word) and reader.board_key(word)) or word for word in wanted}
        self.root: BoardRecord | None = None
        """The board that the address names. Unlike `boards`, it narrows this visit only."""

    @property
    def narrowed(self) -> bool:
        return bool(self._wanted or self.root)

    def reaches(self, board: BoardRecord | None) -> bool:
        return self.root is None or self._tree.is_within(board, self.root)

    def wants(self, board: BoardRecord | None) -> bool:
        return not self._wanted or any(map(self._is_named, self._tree.lineage(board)))

    def unfound(self) -> list[str]:
        """The words of `boards` that name no board known so far."""
        if not self._wanted:
            return []
        named = [board for board in self._tree if self._is_named(board)]
        return [
            word
            for word, key in self._keys.items()
            if not any(key in board.keys or _listed(word) in _listed(board.name) for board in named)
        ]

    def check(self) -> None:
        for word in self.unfound():
            names = tuple(board.name for board in self._tree)
            some = ", ".join(map(repr, names[:8])) or "none"
            hint = suggestion(word, names) or f"; name one of its boards ({some}), or clear boards."
            raise BadArgument(f"The forum has no board {word!r}{hint}")

    def _is_named(self, board: BoardRecord) -> bool:
        keys = self._keys.values()
        return _listed(board.name) in self._names or any(key in keys for key in board.keys)


def _listed(names: str) -> str:
    """Between commas, so that a name which holds commas is found in a list of names."""
    words = (" ".join(name.casefold().split()) for name in names.split(","))
    return f",{','.join(words)},"
