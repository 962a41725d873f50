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
        self.is_forum = False
        """Until that is known, a link to a members' area says nothing of any forum."""
        self._usual: int | None = None
        """Many forums have a login box on every page."""
        self._lists_have_box = False

    def check(self, route: Route, document: Document) -> Document:
        reader, fields = self.reader, password_fields(document)
        is_wanted = self.is_forum or self._usual is None  # The first page is the user's address.
        was_sent = (
            is_wanted and document.url != route.url and was_sent_to_login(route.url, document)
        )
        if self._usual is None or fields < self._usual:
            self._usual = fields
        if was_sent or (reader and fields > self._usual and self._asks_instead(reader, document)):
            raise PageError(route.url, REASON, 401, Outcome.LOGIN_NEEDED)
        return document

    def _asks_instead(self, reader: Reader, document: Document) -> bool:
        """The page's form stands in place of its content, and not beside it."""
        if reader.thread_key(document.url):
            return not reader.read_thread(document).posts
        if not reader.board_key(document.url):
            return False
        page = reader.read_list(document)
        self._lists_have_box |= bool(page.threads)
        return not self._lists_have_box and not any(board.listing for board in page.boards)
