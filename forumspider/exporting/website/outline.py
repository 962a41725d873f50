"""The sites, boards and threads of an export, and the pages that they get."""

from dataclasses import dataclass, field
from hashlib import blake2b

from forumspider.corpus.posts import PlacedPost
from forumspider.pages.moment import Moment
from forumspider.store.records import BoardRecord, PostRecord

POSTS_A_PAGE = 100
THREADS_A_PAGE = 200
NO_BOARD = "Other threads"


def code(*ids: str) -> str:
    """For a file or an anchor. A forum's own ids may hold anything."""
    return blake2b("\0".join(ids).encode(errors="replace"), digest_size=8).hexdigest()


def anchor(post: PostRecord) -> str:
    return f"p-{code(post.id)}"


def page_file(name: str, number: int = 1) -> str:
    return f"{name}.html" if number == 1 else f"{name}-{number}.html"


@dataclass(slots=True)
class Thread:
    name: str
    """Of its first page's file."""
    title: str
    url: str
    starter: str | None
    posts: int = 0
    last_at: Moment | None = None


@dataclass(eq=False)
class Board:
    name: str
    title: str
    description: str = ""
    url: str = ""
    parent: "Board | None" = None
    threads: list[Thread] = field(default_factory=list)

    @property
    def posts(self) -> int:
        return sum(thread.posts for thread in self.threads)

    @property
    def lineage(self) -> list["Board"]:
        """From the top down to itself."""
        line = [self]
        while (parent := line[0].parent) and parent not in line:
            line.insert(0, parent)
        return line


class Site:
    def __init__(self, site_id: str, records: list[BoardRecord], *, masked: bool) -> None:
        """With `masked`, a board is only a name, as its description may name its moderators."""
        self.id, self._masked = site_id, masked
        self._records = {record.id: record for record in records}
        self._ids = {record.name: record.id for record in records}
        self._boards: dict[str, Board] = {}
        self.threads: dict[str, tuple[Board, Thread]] = {}

    @property
    def boards(self) -> list[Board]:
        """Those that hold something, or are above one that does; each after its parent."""
        return sorted(
            self._boards.values(),
            key=lambda board: [(one.title.casefold(), one.name) for one in board.lineage],
        )

    def add(self, placed: PlacedPost) -> Thread:
        record, post = placed.thread, placed.post
        if post.thread_id not in self.threads:
            board = self._board(record.board_id or self._ids.get(placed.board or "", ""))
            name = f"thread-{code(self.id, post.thread_id)}"
            starter = post.author if post.position == 1 else None
            board.threads.append(Thread(name, record.title or "(untitled)", record.url, starter))
            self.threads[post.thread_id] = board, board.threads[-1]
        thread = self.threads[post.thread_id][1]
        thread.posts += 1
        if post.time and (not thread.last_at or post.time.timestamp > thread.last_at.timestamp):
            thread.last_at = post.time
        return thread

    def _board(self, board_id: str) -> Board:
        record = self._records.get(board_id)
        board_id = board_id if record else ""
        if board_id not in self._boards:
            name = f"board-{code(self.id, board_id)}"
            board = self._boards[board_id] = Board(name, record.name if record else NO_BOARD)
            if record and not self._masked:
                board.description, board.url = record.description, record.url
            if record and record.parent_id in self._records:
                board.parent = self._board(record.parent_id)
        return self._boards[board_id]
