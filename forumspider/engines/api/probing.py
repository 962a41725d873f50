"""Find the best way in which a site lets itself be read.

The crawl wants the same pages next, so a way that works costs no request of its own.
"""

from forumspider.engines.api import is_refusal
from forumspider.engines.api.reader import JsonReader
from forumspider.engines.api.state import State
from forumspider.failures import PageError
from forumspider.pages.document import Document, Fetch
from forumspider.pages.records import BoardRow, ThreadRow
from forumspider.routes import Route

_TRIES = 3
"""One board or thread may be closed to guests while the API is open."""


async def find_way(
    engine: type[JsonReader], home: str, address: str, fetch: Fetch
) -> JsonReader | None:
    probe = _Probe(fetch)
    for way in engine.WAYS:
        reader = engine(State(engine.NAME, home, way))
        if await probe.works(reader, address):
            return reader
    return None


class _Probe:
    def __init__(self, fetch: Fetch) -> None:
        self._fetch = fetch
        self._answers: dict[Route, Document | None] = {}

    async def works(self, reader: JsonReader, address: str) -> bool:
        """Its start pages, a board's list and a thread can all be had."""
        boards: list[BoardRow] = []
        threads: list[ThreadRow] = []
        for start in reader.starts:
            document = await self._get(start)
            if document is None or (page := reader.read_list(document)).type == "other":
                return False
            boards += page.boards
            threads += page.threads
        entry = reader.entry(address)
        if isinstance(entry, ThreadRow):
            return await self._reads_any(reader, [entry])
        if entry is not None:
            boards, threads = [entry], []
        if boards:
            listed = await self._rows_of_any(reader, boards)
            if listed is None:
                return False
            threads += listed
        return not threads or await self._reads_any(reader, threads)

    async def _rows_of_any(
        self, reader: JsonReader, boards: list[BoardRow]
    ) -> list[ThreadRow] | None:
        rows: list[ThreadRow] | None = None
        parents = {board.parent for board in boards}
        # A board over others often has no threads of its own.
        for board in sorted(boards, key=lambda one: one.key in parents)[:_TRIES]:
            document = await self._get(board.route)
            if document and (page := reader.read_list(document)).type != "other":
                rows = page.threads
                if rows:
                    break
        return rows

    async def _reads_any(self, reader: JsonReader, threads: list[ThreadRow]) -> bool:
        for row in threads[:_TRIES]:
            document = await self._get(row.route)
            if document and reader.read_thread(document, row).posts:
                return True
        return False

    async def _get(self, route: Route) -> Document | None:
        """None for a refusal. A passing fault is raised."""
        if route not in self._answers:
            try:
                self._answers[route] = await self._fetch(route)
            except PageError as error:
                if not is_refusal(error):
                    raise
                self._answers[route] = None
        return self._answers[route]
