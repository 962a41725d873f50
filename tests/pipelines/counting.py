"""A pipeline to put into a crawl's process, which then prints a line for each write."""

from forumspider.pipelines import store
from forumspider.store.sqlite.store import SqliteStore


class Untimed:
    """Turns the timer off, so that the count is the same on a slow machine."""

    def __init__(self):
        write = SqliteStore.write
        SqliteStore.write = lambda *arguments: print("write") or write(*arguments)
        store.BATCH_SECONDS = 3600
