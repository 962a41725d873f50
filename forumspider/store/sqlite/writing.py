"""Batches into rows, within the caller's transaction."""

from collections.abc import Mapping, Sequence
from sqlite3 import Connection

from msgspec import json

from forumspider.store.records import Batch, ThreadRecord
from forumspider.store.rows import Key, author_key, content_digest, thread_state, unseen_posts
from forumspider.store.sqlite.database import listed

_encode = json.Encoder().encode

# JSON is bound as bytes and cast, which spares decoding it only for SQLite to encode it again.
_POST = """
    INSERT INTO posts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, CAST(? AS TEXT))
    ON CONFLICT (site_id, id) DO UPDATE SET
        change = CASE digest WHEN excluded.digest THEN change ELSE excluded.change END,
        thread_id = excluded.thread_id, position = excluded.position,
        author_key = excluded.author_key, posted_at = excluded.posted_at,
        deleted = excluded.deleted, digest = excluded.digest, data = excluded.data"""

_OPENING_POSTS = """
    SELECT change, posts.site_id, thread_id, json_extract(threads.data, '$.title')
    FROM json_each(?) CROSS JOIN posts CROSS JOIN threads
    WHERE posts.site_id = json_extract(value, '$[0]') AND thread_id = json_extract(value, '$[1]')
    AND position = 1 AND threads.site_id = posts.site_id AND threads.id = thread_id"""


def write_batches(connection: Connection, batches: Sequence[Batch]) -> None:
    threads = {(batch.site_id, thread.id): thread for batch in batches for thread in batch.threads}
    _note_renames(connection, threads)
    _write_posts(connection, batches)
    _write_threads(connection, threads)
    boards = {(batch.site_id, board.id): board for batch in batches for board in batch.boards}
    connection.executemany(
        "REPLACE INTO boards VALUES (?, ?, CAST(? AS TEXT))",
        [(*key, _encode(board)) for key, board in boards.items()],
    )
    for batch in batches:
        if site := batch.site:
            connection.execute(
                "REPLACE INTO sites VALUES (?, CAST(? AS TEXT))", (site.id, _encode(site))
            )
            connection.executemany(
                "INSERT OR IGNORE INTO site_keys VALUES (?, ?)",
                [(key, site.id) for key in site.keys],
            )
        if batch.schedule is not None:
            connection.execute(
                "REPLACE INTO schedules VALUES (?, ?)", (batch.site_id, batch.schedule)
            )
        if run := batch.run:
            connection.execute(
                "REPLACE INTO runs VALUES (?, ?, ?, CAST(? AS TEXT))",
                (batch.site_id, run.id, run.started_at.timestamp(), _encode(run)),
            )


def _write_posts(connection: Connection, batches: Sequence[Batch]) -> None:
    posts = {(batch.site_id, post.id): post for batch in batches for post in batch.posts}
    if not posts:
        return
    first = _take_change_numbers(connection, len(posts))
    rows = (
        (
            change,
            site_id,
            post_id,
            post.thread_id,
            post.position,
            post.author and author_key(post.author),
            post.time and post.time.at.isoformat(),
            int(post.deleted_at is not None),
            content_digest(post),
            _encode(post),
        )
        for change, ((site_id, post_id), post) in enumerate(posts.items(), first)
    )
    connection.executemany(_POST, rows)


def _write_threads(connection: Connection, threads: Mapping[Key, ThreadRecord]) -> None:
    rows = (
        (
            *key,
            thread.board_id,
            int(thread.owed),
            *thread_state(thread),
            thread.post_count,
            unseen_posts(thread),
            _encode(thread),
        )
        for key, thread in threads.items()
    )
    connection.executemany(
        "REPLACE INTO threads VALUES (?, ?, ?, ?, ?, ?, ?, ?, CAST(? AS TEXT))", rows
    )
    connection.executemany(
        "INSERT OR IGNORE INTO thread_keys VALUES (?, ?, ?)",
        (
            (site_id, key, thread_id)
            for (site_id, thread_id), thread in threads.items()
            for key in thread.keys
        ),
    )


def _note_renames(connection: Connection, threads: Mapping[Key, ThreadRecord]) -> None:
    """A new title is a change to the opening post, which carries it in search and in exports."""
    for change, site_id, thread_id, title in connection.execute(
        _OPENING_POSTS, (listed(list(threads)),)
    ).fetchall():
        if title != threads[site_id, thread_id].title:
            renewed = _take_change_numbers(connection, 1)
            connection.execute("UPDATE posts SET change = ? WHERE change = ?", (renewed, change))


def _take_change_numbers(connection: Connection, count: int) -> int:
    """The first of so many new ones."""
    [(last,)] = connection.execute("SELECT last_change FROM meta")
    connection.execute("UPDATE meta SET last_change = ?", (last + count,))
    return int(last) + 1
