"""The FTS5 index. It is built on demand, since keeping it current would slow every crawl.

Entries are numbered by `posts.change`, so the entry of a post's earlier content joins no row.
"""

from collections.abc import Sequence

from msgspec import json

from forumspider.store.queries import (
    RANKED_AT_MOST,
    TITLE_WEIGHT,
    Matches,
    Progress,
    Selection,
    Term,
)
from forumspider.store.records import PostRecord
from forumspider.store.sqlite.database import Database
from forumspider.store.sqlite.selection import condition
from forumspider.store.words import words

_POSTS_A_STEP = 5000

_CREATE = (
    "CREATE VIRTUAL TABLE IF NOT EXISTS search USING fts5(title, text, content='', tokenize=ascii)",
    # Filtering a common word's matches by this is much quicker than by the wide rows of `posts`.
    """CREATE INDEX IF NOT EXISTS search_filters
        ON posts (change, deleted, site_id, thread_id, author_key, posted_at)""",
)

_UNINDEXED = """
    SELECT change, CASE position WHEN 1 THEN (
        SELECT json_extract(data, '$.title') FROM threads
        WHERE site_id = posts.site_id AND id = posts.thread_id
    ) END, json_extract(data, '$.body.text')
    FROM posts NOT INDEXED WHERE change > ? AND change <= ? ORDER BY change LIMIT ?"""


def update_index(database: Database, progress: Progress) -> None:
    """In short transactions, between which a running crawl gets its turn."""
    if not database.rows("SELECT 1 FROM sqlite_master WHERE name = 'search'"):
        with database.transaction() as connection:
            for statement in _CREATE:
                connection.execute(statement)
    [(first, last)] = database.rows("SELECT last_indexed, last_change FROM meta")
    while True:
        [seen] = database.rows("SELECT last_indexed, forgettings FROM meta")
        rows = database.rows(_UNINDEXED, (seen[0], last, _POSTS_A_STEP))
        if not rows:
            return
        entries = [(change, _spaced(title), _spaced(text)) for change, title, text in rows]
        with database.transaction() as connection:
            # Another search, or a `forget`, may have come in between.
            if connection.execute(
                "UPDATE meta SET last_indexed = ? WHERE last_indexed = ? AND forgettings = ?",
                (entries[-1][0], *seen),
            ).rowcount:
                connection.executemany(
                    "INSERT INTO search (rowid, title, text) VALUES (?, ?, ?)", entries
                )
        progress(entries[-1][0] - first, last - first)


def _spaced(text: str | None) -> str:
    """FTS5's ascii tokenizer does to ASCII what `words` does, and leaves the rest alone."""
    return (text or "") if not text or text.isascii() else " ".join(words(text))


def rank(database: Database, terms: Sequence[Term], selection: Selection, limit: int) -> Matches:
    where, values = condition(selection)
    match = " ".join(f'"{" ".join(term.words)}"{"*" if term.prefix else ""}' for term in terms)
    with database.snapshot() as connection:
        scores = connection.execute(
            f"""SELECT -bm25(search, {TITLE_WEIGHT}, 1), change
            FROM search CROSS JOIN posts INDEXED BY search_filters ON change = search.rowid
            WHERE search MATCH ? AND {where} ORDER BY search.rowid DESC LIMIT {RANKED_AT_MOST}""",
            (match, *values),
        ).fetchall()
        best = [
            (site_id, json.decode(data, type=PostRecord), score)
            for score, change in sorted(scores, reverse=True)[:limit]
            for site_id, data in connection.execute(
                "SELECT site_id, data FROM posts WHERE change = ?", (change,)
            )
        ]
    return Matches(best, len(scores))
