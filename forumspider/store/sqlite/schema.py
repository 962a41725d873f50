"""The file's format. Records are JSON in `data`; other columns exist only to be queried."""

APPLICATION_ID = 0x46537064

MIGRATIONS: list[list[str]] = [
    [
        """CREATE TABLE meta (
            id TEXT NOT NULL, last_change INTEGER NOT NULL, last_indexed INTEGER NOT NULL,
            forgettings INTEGER NOT NULL, secret TEXT)""",
        "INSERT INTO meta VALUES (lower(hex(randomblob(4))), 0, 0, 0, NULL)",
        "CREATE TABLE sites (id TEXT PRIMARY KEY, data TEXT NOT NULL)",
        """CREATE TABLE site_keys (
            key TEXT, site_id TEXT, PRIMARY KEY (key, site_id)) WITHOUT ROWID""",
        """CREATE TABLE boards (
            site_id TEXT, id TEXT, data TEXT NOT NULL, PRIMARY KEY (site_id, id))""",
        """CREATE TABLE threads (
            site_id TEXT, id TEXT, board_id TEXT, owed INTEGER NOT NULL, state TEXT NOT NULL,
            reason TEXT, seen INTEGER NOT NULL, unseen INTEGER NOT NULL, data TEXT NOT NULL,
            PRIMARY KEY (site_id, id))""",
        "CREATE INDEX threads_owed ON threads (site_id, id) WHERE owed",
        # Holds all that `status` and the board filter read, which spares them the wide rows.
        """CREATE INDEX threads_tallied
            ON threads (site_id, board_id, state, reason, id, seen, unseen)""",
        """CREATE TABLE thread_keys (
            site_id TEXT, key TEXT, thread_id TEXT, PRIMARY KEY (site_id, key, thread_id)
        ) WITHOUT ROWID""",
        # `change` is renewed whenever the content is, so it orders the posts by their last change.
        """CREATE TABLE posts (
            change INTEGER PRIMARY KEY, site_id TEXT NOT NULL, id TEXT NOT NULL,
            thread_id TEXT NOT NULL, position INTEGER NOT NULL, author_key TEXT, posted_at TEXT,
            deleted INTEGER NOT NULL, digest BLOB NOT NULL, data TEXT NOT NULL,
            UNIQUE (site_id, id))""",
        "CREATE INDEX posts_in_thread ON posts (site_id, thread_id, position)",
        "CREATE INDEX posts_deleted ON posts (site_id, thread_id) WHERE deleted",
        """CREATE TABLE runs (
            site_id TEXT, id TEXT, started_at REAL NOT NULL, data TEXT NOT NULL,
            PRIMARY KEY (site_id, id))""",
        "CREATE INDEX runs_by_time ON runs (site_id, started_at)",
        "CREATE TABLE schedules (site_id TEXT PRIMARY KEY, schedule TEXT NOT NULL)",
        """CREATE TABLE leases (
            host TEXT PRIMARY KEY, token INTEGER NOT NULL, expires_at REAL NOT NULL,
            holder BLOB)""",
        """CREATE TABLE forgotten (
            scope TEXT, mark TEXT, PRIMARY KEY (scope, mark)) WITHOUT ROWID""",
    ],
    [
        "CREATE TABLE notes (kind TEXT, name TEXT, text TEXT NOT NULL, PRIMARY KEY (kind, name))",
        "CREATE INDEX threads_titled ON threads (json_extract(data, '$.title'), site_id)",
    ],
]
"""The statements that lead from each format to the next. Only ever append to this list."""

FORMAT = len(MIGRATIONS)
