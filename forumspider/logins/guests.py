"""For a crawl with no login: a login wall is reported as one, not read as an empty page."""

from forumspider.failures import Outcome, PageError
from forumspider.logins.signs import password_fields, was_sent_to_login
from forumspider.pages.document import Document
from forumspider.pages.reader import Reader
from forumspider.routes import Route

REASON = "login needed, by -a cookies=FILE or -a login=FILE"


class WallWatch:
    def __init__(self) -> None:
        self.reader: Reader | None = None
        self._usual: int | None = None
        """Many forums have a login box on every page."""
        self._lists_have_box = False

    def check(self, route: Route, document: Document) -> Document:
        reader, fields = self.reader, password_fields(document)
        if self._usual is None or fields < self._usual:
            self._usual = fields
        if (
            reader
            and (fields or document.url != route.url)
            and self._is_wall(reader, route, document, fields)
        ):
            raise PageError(route.url, REASON, 401, Outcome.LOGIN_NEEDED)
        return document

    def _is_wall(self, reader: Reader, route: Route, document: Document, fields: int) -> bool:
        if was_sent_to_login(route.url, document):
            return True
        if reader.thread_key(document.url):
            return fields > (self._usual or 0) and not reader.read_thread(document).posts
        if not reader.board_key(document.url):
            return fields > (self._usual or 0) and reader.read_list(document).type == "other"
        if fields <= (self._usual or 0):
            return False
        page = reader.read_list(document)
        self._lists_have_box |= bool(page.threads)
        return not self._lists_have_box and not any(board.listing for board in page.boards)
