"""What a forum holds, and what its members can do to it. It knows nothing of pages."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random

from tests.support.forum import words

NOON = datetime(2024, 3, 14, 12, tzinfo=UTC)
ANYONE = object()


@dataclass(eq=False, slots=True)
class Member:
    id: int
    name: str
    joined: datetime | None = None
    """None for a guest, who has a name but no profile."""
    signature: str = ""
    posts: int = 0


@dataclass(eq=False, slots=True)
class Post:
    id: int
    thread: Thread = field(repr=False)
    author: Member | None
    """None where the account is gone, and no name is shown."""
    at: datetime
    written: str | None = None
    """None for generated prose, and "" for a post that is only a picture."""
    quoted: Post | None = field(default=None, repr=False)
    parent: Post | None = field(default=None, repr=False)
    """The post that this one answers, as threaded themes show it."""
    edits: int = 0
    edited_at: datetime | None = None

    @property
    def text(self) -> str:
        return words.prose(self.id, self.edits) if self.written is None else self.written

    @property
    def name(self) -> str | None:
        return self.author and self.author.name

    @property
    def quote(self) -> str | None:
        """The quoted words. They are fixed, whatever becomes of the quoted post."""
        return self.quoted and " ".join(words.prose(self.quoted.id).split()[:5])


@dataclass(eq=False, slots=True)
class Thread:
    id: int
    board: Board = field(repr=False)
    title: str
    posts: list[Post] = field(default_factory=list, repr=False)
    pinned: bool = False

    @property
    def last(self) -> Post:
        return self.posts[-1]


@dataclass(eq=False, slots=True)
class Board:
    id: int
    name: str
    parent: Board | None = field(default=None, repr=False)
    category: bool = False
    """A heading over boards, with no threads of its own."""
    children: list[Board] = field(default_factory=list, repr=False)
    threads: list[Thread] = field(default_factory=list, repr=False)
    stubs: dict[Thread, datetime] = field(default_factory=dict, repr=False)
    """Threads that were moved away, and when."""

    def family(self) -> Iterator[Board]:
        yield self
        for child in self.children:
            yield from child.family()

    def path(self) -> list[Board]:
        return [*self.parent.path(), self] if self.parent else [self]


class Forum:
    """Change it through its methods only: they raise `revision`, on which pages cache lists."""

    def __init__(self, seed=0, now=NOON, name="The Tinkers' Yard"):
        self.name = name
        self.now = now
        self.tick = timedelta(minutes=1)
        """How far the clock moves on before each new post."""
        self.rng = Random(seed)
        self.revision = 0
        self.boards: dict[int, Board] = {}
        self.threads: dict[int, Thread] = {}
        self.posts: dict[int, Post] = {}
        self._board_ids, self._thread_ids, self._post_ids = count(2), count(101), count(5001)
        self.members = [self._member(number) for number in range(24)]

    @property
    def top(self) -> list[Board]:
        return [board for board in self.boards.values() if board.parent is None]

    @property
    def open_boards(self) -> list[Board]:
        return [board for board in self.boards.values() if not board.category]

    def advance(self, **span) -> None:
        self.now += timedelta(**span)

    def add_board(self, name=None, parent=None, *, category=False) -> Board:
        name = name or words.board_name(len(self.boards))
        board = Board(next(self._board_ids), name, parent, category)
        if parent:
            parent.children.append(board)
        self.boards[board.id] = board
        self.revision += 1
        return board

    def new_thread(self, board, title=None, *, replies=0, pinned=False, **opening) -> Thread:
        """`opening` is as for `reply`."""
        thread = Thread(next(self._thread_ids), board, title or words.title(self.rng), [], pinned)
        self.reply(thread, **opening)
        board.threads.append(thread)
        self.threads[thread.id] = thread
        self.revision += 1
        for _ in range(replies):
            self.reply(thread)
        return thread

    def reply(self, thread, text=None, *, author=ANYONE, quoted=None, parent=None, at=None) -> Post:
        if at is None:
            at = self.now = self.now + self.tick
        if author is ANYONE:
            author = self.rng.choice(self.members)
        if author:
            author.posts += 1
        post = Post(next(self._post_ids), thread, author, at, text, quoted, parent or quoted)
        thread.posts.append(post)
        self.posts[post.id] = post
        self.revision += 1
        return post

    def edit(self, post, text=None) -> None:
        post.written, post.edited_at = text, self.now
        post.edits += 1
        self.revision += 1

    def delete(self, post) -> None:
        """A thread goes with its only post."""
        if post.thread.posts == [post]:
            self.delete_thread(post.thread)
            return
        post.thread.posts.remove(post)
        del self.posts[post.id]
        self.revision += 1

    def delete_thread(self, thread) -> None:
        thread.board.threads.remove(thread)
        del self.threads[thread.id]
        for board in self.boards.values():
            board.stubs.pop(thread, None)
        for post in thread.posts:
            del self.posts[post.id]
        self.revision += 1

    def move(self, thread, board, *, stub=False) -> None:
        thread.board.threads.remove(thread)
        if stub:
            thread.board.stubs[thread] = self.now
        board.stubs.pop(thread, None)
        board.threads.append(thread)
        thread.board = board
        self.revision += 1

    def rename(self, thread, title=None) -> None:
        thread.title = title or words.title(self.rng)
        self.revision += 1

    def pin(self, thread, pinned=True) -> None:
        thread.pinned = pinned
        self.revision += 1

    def _member(self, number) -> Member:
        joined = self.now - timedelta(days=self.rng.randint(500, 4000), minutes=number * 37)
        signature = words.sentence(self.rng, 4, 9) if number % 3 == 0 else ""
        return Member(number + 1, words.member_name(number), joined, signature)
