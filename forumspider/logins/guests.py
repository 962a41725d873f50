"""For a crawl with no login: a login wall is reported as one, not read as an empty page."""

from forumspider.failures import Outcome, PageError
from forumspider.logins.signs import password_fields, was_sent_to_login
from forumspider.pages.document import Document
from forumspider.pages.reader import Reader
from forumspider.routes import Route
from forumspider.store.records import SiteRecord

REASON = "login needed, by -a cookies=FILE or -a login=FILE"


class WallWatch:
    def __init__(self) -> None:
        self.is_forum = False
        """Until that is known, a link to a members' area says nothing of any forum."""
        self._reader: Reader | None = None
        self._usual: int | None = None
        """Many forums have a login box on every page."""
        self._unread: list[Document] = []
        """Pages with more than that, which came before there was a reader."""
        self._site = SiteRecord(id="", keys=[], address="")

    def begin_reading(self, reader: Reader) -> None:
        self._reader, self.is_forum = reader, True
        unread, self._unread = self._unread, []
        for document in unread:
            if not self._site.lists_have_login_box and not reader.thread_key(document.url):
                self._asks_instead(reader, document)

    def remember_in(self, site: SiteRecord) -> None:
        """A later visit may meet an empty board before any other, and could not tell."""
        site.lists_have_login_box |= self._site.lists_have_login_box
        self._site = site

    def check(self, route: Route, document: Document) -> Document:
        fields = password_fields(document)
        is_wanted = self.is_forum or self._usual is None  # The first page is the user's address.
        is_wall = is_wanted and document.url != route.url and was_sent_to_login(route.url, document)
        if self._usual is None or fields < self._usual:
            self._usual = fields
        if fields > self._usual and not is_wall:
            if self._reader is None:
                self._unread.append(document)
            else:
                is_wall = self._asks_instead(self._reader, document)
        if is_wall:
            raise PageError(route.url, REASON, 401, Outcome.LOGIN_NEEDED)
        return document

    def _asks_instead(self, reader: Reader, document: Document) -> bool:
        """The page's form stands in place of its content, and not beside it."""
        if reader.thread_key(document.url):
            if reader.read_thread(document).posts:
                return False
            # A list's later page may have an address like a thread's.
            return not (self._site.lists_have_login_box and reader.read_list(document).threads)
        if self._site.lists_have_login_box or not reader.board_key(document.url):
            return False
        page = reader.read_list(document)
        self._site.lists_have_login_box = bool(page.threads)
        return not page.threads and not any(board.listing for board in page.boards)
