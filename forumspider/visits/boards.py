"""A site's boards as a tree, with a tally of what each is known to hold."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from forumspider.pages import titles
from forumspider.pages.records import BoardRow
from forumspider.store.records import BoardRecord, ThreadRecord
from forumspider.visits.changes import is_later, stated_totals
from forumspider.visits.ids import digest


class BoardTree:
    def __init__(self, boards: Iterable[BoardRecord]) -> None:
        self.by_id = {board.id: board for board in boards}
        self.by_key = {key: board for board in self.by_id.values() for key in board.keys}
        self._children: defaultdict[str | None, dict[str, BoardRecord]] = defaultdict(dict)
        self._unsaved: dict[str, BoardRecord] = {}
        for board in self:
            self._children[board.parent_id][board.id] = board

    def __iter__(self) -> Iterator[BoardRecord]:
        return iter(list(self.by_id.values()))

    def __len__(self) -> int:
        return len(self.by_id)

    def get(self, board_id: str | None) -> BoardRecord | None:
        return self.by_id.get(board_id) if board_id else None

    def note(self, row: BoardRow, in_passing: bool = False) -> BoardRecord:
        """The board that a row names, made if it is new.

        A link `in_passing`, such as "Back" or "All sub-boards", replaces no name.
        Nor does one that only puts words before it, such as "Back to".
        """
        board = self.by_key.get(row.key)
        if board is None:
            board = BoardRecord(
                id=digest(row.key), keys=[row.key], name=row.title, url=row.url, route=row.route
            )
            self.by_id[board.id] = self.by_key[row.key] = board
            self._children[None][board.id] = board
            self.update(board, force=True)
        elif row.listing is not None or (
            board.listed is None
            and _is_a_name(row.title)
            and not row.title.endswith(f" {board.name}")
            and not (in_passing and _is_a_name(board.name))
        ):
            self.update(board, name=row.title, url=row.url, route=row.route)
        if row.description:
            self.update(board, description=row.description)
        return board

    def rekey(self, board: BoardRecord, key: str) -> None:
        self.by_key = {other: one for other, one in self.by_key.items() if one is not board}
        self.by_key[key] = board
        self.update(board, keys=[key])

    def update(self, board: BoardRecord, *, force: bool = False, **values: object) -> None:
        """Set fields; the board is written with the next batch if any of them changed."""
        for name, value in values.items():
            if getattr(board, name) != value:
                setattr(board, name, value)
                force = True
        if force:
            self._unsaved[board.id] = board

    def take_unsaved(self) -> list[BoardRecord]:
        unsaved = [replace(board) for board in self._unsaved.values()]
        self._unsaved.clear()
        return unsaved

    def adopt(self, parent: BoardRecord, child: BoardRecord) -> None:
        if child.parent_id != parent.id and not self.is_within(parent, child):
            del self._children[child.parent_id][child.id]
            self._children[parent.id][child.id] = child
            self.update(child, parent_id=parent.id)

    def children(self, board: BoardRecord) -> list[BoardRecord]:
        return list(self._children[board.id].values())

    def descendants(self, board: BoardRecord) -> list[BoardRecord]:
        found = self.children(board)
        for descendant in found:
            found += self.children(descendant)
        return found

    def lineage(self, board: BoardRecord | None) -> Iterator[BoardRecord]:
        """The board, its parent, and so on up."""
        while board is not None:
            yield board
            board = self.get(board.parent_id)

    def is_within(self, board: BoardRecord | None, ancestor: BoardRecord) -> bool:
        return any(above is ancestor for above in self.lineage(board))

    def note_overlap(self, one: BoardRecord, other: BoardRecord) -> None:
        for board, partner in ((one, other), (other, one)):
            if partner.id not in board.overlaps:
                self.update(board, overlaps=[*board.overlaps, partner.id])

    def gathers_from(self, board: BoardRecord, other: BoardRecord | None) -> bool:
        """A tab such as "All" or "Popular" shares threads with more boards than any of those do."""
        if other is None or board.listed is not None or other.id not in board.overlaps:
            return False
        return len(board.overlaps) > len(other.overlaps)

    def narrowest(self, thread: ThreadRecord) -> str | None:
        """Of the boards that list a thread, one that has not merely gathered it."""
        home = self.get(thread.board_id)
        for other in map(self.get, thread.elsewhere):
            if home and self.gathers_from(home, other):
                home = other
        return home.id if home else None

    def tally(self, thread: ThreadRecord, sign: int) -> None:
        """Count a thread out (-1) before its board or its size changes, and in (1) after."""
        if thread.alias_of is None and (board := self.get(thread.board_id)):
            posts = thread.post_count if thread.listed.posts is None else thread.listed.posts
            board.threads += sign
            board.posts += sign * posts
            board.threads_read += sign * (thread.read is not None)
            if sign > 0 and (board.last_at is None or is_later(thread.last_at, board.last_at)):
                board.last_at = thread.last_at
            self._unsaved[board.id] = board

    def totals(self, board: BoardRecord) -> tuple[int, int]:
        """The threads and posts known in a board and all below it."""
        boards = [board, *self.descendants(board)]
        return sum(one.threads for one in boards), sum(one.posts for one in boards)

    def missing(self, board: BoardRecord) -> tuple[int, int]:
        """How many more threads and posts its row states than are known."""
        threads, posts = stated_totals(board.listed)
        known, own = self.totals(board), (board.threads, board.posts)
        which, stated = (1, posts or 0) if threads is None else (0, threads)
        if not board.sums and abs(stated - own[which]) < abs(stated - known[which]):
            known = own
        return max(0, (threads or 0) - known[0]), max(0, (posts or 0) - known[1])

    def counts_sub_boards(self, board: BoardRecord) -> bool:
        """One of its row's numbers is a total that no sub-board could be missing from."""
        below = [one for one in self.descendants(board) if one.threads]
        if board.listed is None or not below:
            return False
        numbers = {*board.listed.counters, board.listed.threads, board.listed.posts}
        if board.threads and {board.threads, board.posts} & numbers:
            return False
        least = min(one.threads for one in below), min(one.posts for one in below)
        return any(
            number is not None and abs(number - total) * 2 < margin
            for number in numbers
            for total, margin in zip(self.totals(board), least, strict=True)
        )


def _is_a_name(title: str) -> bool:
    return any(map(str.isalpha, title)) and not titles.is_cut(title)
