"""From a response to a document, or to the reason why it is none."""

from scrapy.http import Response, TextResponse

from forumspider.failures import Outcome, PageError
from forumspider.fetching.errors import status_error
from forumspider.fetching.headers import is_challenge, response_time
from forumspider.fetching.notices import Kind
from forumspider.fetching.walls import Wall, find_wall
from forumspider.pages.document import Document
from forumspider.pages.nesting import excess

_PAGES = (200, 203)
_MISSING = (404, 410)


class WallError(PageError):
    def __init__(self, url: str, wall: Wall, status: int, document: Document | None = None) -> None:
        outcome = Outcome.UNREACHABLE if wall.kind is Kind.MAINTENANCE else Outcome.BLOCKED
        super().__init__(url, f"answered with {wall.kind.value}", status, outcome)
        self.wall = wall
        self.document = document
        """Set if the wall may be a real page after all."""


def document_from(url: str, response: Response) -> Document:
    """`url` is what was asked for. Raises PageError."""
    status = response.status
    if is_challenge(response):
        raise WallError(url, Wall(Kind.CHALLENGE, True, ""), status)
    if status in _MISSING or not isinstance(response, TextResponse):
        if status in _PAGES:
            raise PageError(url, "it is a file, not a page", status, Outcome.NOT_A_FORUM)
        raise status_error(url, status)
    if limit := excess(response.text):
        raise PageError(url, f"refused: {limit}", status)
    document = Document(response.url, response.text, response_time(response), response)
    if wall := find_wall(document):
        doubtful = status in _PAGES and not wall.certain
        raise WallError(url, wall, status, document if doubtful else None)
    if status in _PAGES:
        return document
    error = status_error(url, status)
    if status == 403 and document.tree.css_first("input[type=password]"):
        error.outcome = Outcome.LOGIN_NEEDED
    raise error
