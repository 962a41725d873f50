"""What a reader finds on a page. Nothing downstream knows which reader ran."""

from typing import Literal

from msgspec import Struct

from forumspider.pages.moment import Moment
from forumspider.routes import Route

PageType = Literal["index", "thread_list", "thread", "other"]


class Listing(Struct, frozen=True, omit_defaults=True):
    """What a row states about its board or thread. None is "not stated". Views are left out."""

    posts: int | None = None
    """For a thread, with its opening post. For a board, the forum's own total."""
    threads: int | None = None
    last_at: Moment | None = None
    last_author: str | None = None
    last_link: str | None = None
    """The link to the last post, without host or session id."""
    counters: tuple[int, ...] = ()
    """A board row's numbers as shown, whatever they count."""


class BoardRow(Struct, omit_defaults=True):
    key: str
    """The part of the URL that is the board's identity."""
    url: str
    route: Route
    title: str
    description: str = ""
    parent: str | None = None
    """The key of the board in whose row this one is only named."""
    listing: Listing | None = None
    """None for a board that is only named: in a menu, a breadcrumb or its parent's row."""


class ThreadRow(Struct, omit_defaults=True):
    key: str
    """The part of the URL that is the thread's identity."""
    url: str
    route: Route
    title: str
    listing: Listing = Listing()
    pinned: bool = False
    """Marked so on the page. Pinned rows with no mark show only by their times."""
    board: BoardRow | None = None
    """The thread's own board, where the row names it."""
    parts: dict[str, Route] = {}
    """Where each post has a page of its own: the replies' pages, by the posts' native ids."""
    aside: bool = False
    """The forum leaves it out of its list of all threads, as Discourse does a board's blurb."""


class Quote(Struct):
    author: str | None
    text: str
    quotes: list["Quote"] = []
    """Quotes within this one."""


class Link(Struct):
    url: str
    text: str = ""


class Body(Struct, omit_defaults=True):
    text: str
    html: str
    quotes: list[Quote] = []
    links: list[Link] = []
    images: list[Link] = []
    attachments: list[Link] = []


class Post(Struct, omit_defaults=True):
    body: Body
    native_id: str | None = None
    """The forum's own id for the post. It is stable, and unique at least within the thread."""
    url: str | None = None
    """The permalink."""
    author: str | None = None
    time: Moment | None = None
    time_text: str | None = None
    """As displayed, even where it could not be read."""
    reply_to: str | None = None
    """The native id of the post that this one answers."""
    reactions: int | None = None
    edit_note: str | None = None


class Page(Struct, omit_defaults=True):
    type: PageType
    url: str
    """Free of session ids."""
    key: str | None = None
    """The key of the board or thread that the page belongs to, if its URL tells."""
    title: str | None = None
    board: BoardRow | None = None
    """On a thread's page, the thread's own board, where the page names it."""
    boards: list[BoardRow] = []
    threads: list[ThreadRow] = []
    posts: list[Post] = []
    next: list[Route] = []
    """Candidates for the next page, best first. The right one brings new ids."""
    guesses: list[Route] = []
    """Links to try if the thread would otherwise fall short. The right one has its title."""
    first: Route | None = None
    """The thread's first page, if its row led to a later one."""
    parts: dict[str, Route] = {}
    """As `ThreadRow.parts`. This page's own post may be among them."""
    total_posts: int | None = None
    """The thread's length, where its own page states it."""
    withheld: list[str] = []
    """The ids of entries that the forum counts but that are no posts, such as "topic closed"."""
