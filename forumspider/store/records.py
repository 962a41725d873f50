"""What the store holds. Ids never change; keys are the aliases by which a record is found."""

from datetime import datetime

from msgspec import Struct

from forumspider.pages.moment import Moment
from forumspider.pages.records import Body, Listing
from forumspider.routes import Route


class ListState(Struct, frozen=True, omit_defaults=True):
    """How far a thread list has been read. Its numbers are those of `SiteRecord.visits`."""

    settled: int = 0
    """The visit that last read it as far as it had changed; 0 if none has read it through."""
    resume: Route | None = None
    """The last page but one that an unfinished pass read."""
    resume_visit: int = 0
    """The visit that made that pass."""
    unsorted: bool = False
    """It is not sorted by last reply, so a change may lie on any page."""
    checked: bool = False
    """Its rows show no last reply, but its order was set against the times of its threads."""
    last_row: str | None = None
    """Identifies the row in which a start page's list ended when it was first read through."""
    first_ordinary_page: int = 1
    """The pages before it may hold nothing but pinned rows."""
    floor: Moment | None = None
    """The time on the first page's last row."""
    cut: bool = False
    """It was left at `since`, or by the frontier."""
    left: str | None = None
    """Why the frontier left it."""

    @property
    def by_start(self) -> bool:
        """No reply moves a row up."""
        return self.unsorted and self.checked


class PageMark(Struct, frozen=True, array_like=True):
    """A page of a thread at which a later reading can begin."""

    route: Route
    before: int
    """How many posts the pages before it hold."""
    repeats: int
    """How many posts from those pages it shows again, at its top."""
    lead: str
    """Identifies the first post after those."""
    position: int
    """The position of the last post before it."""


class SiteRecord(Struct, omit_defaults=True, kw_only=True):
    id: str
    keys: list[str]
    """Every address by which the site is known, without its scheme."""
    address: str
    """As the user last gave it."""
    arguments: dict[str, str] = {}
    """The remembered spider arguments."""
    reader: str | None = None
    """`Reader.saved`."""
    rendering: str | None = None
    """Which pages need the browser, and what it learned of their controls."""
    home: str = ""
    """`Reader.home`, to which the stored routes belong."""
    edition: int = 0
    """Rises when the reader is replaced, after which the same post may be extracted otherwise."""
    visits: int = 0
    """Counts the visits that wrote anything."""
    closed: int = 0
    """The last of them that was not killed."""
    sweep: int = 0
    """The visit that began the latest reading of everything."""
    sweeping: bool = False
    """That reading is unfinished."""
    must_sweep: bool = False
    """A new profile or zone called for it, so every visit carries it on."""
    lists: dict[str, ListState] = {}
    """The start pages' lists, by address without the host."""
    page_size: int = 0
    """How many posts fill a thread's first page."""
    focus: str | None = None
    """What was learned of the topic on this site."""
    lists_have_login_box: bool = False
    """Then a login box on a board with no rows is no sign of a wall."""
    start_votes: int = 0
    """Rises with each thread whose row has the time of its first post, and falls with the last."""

    @property
    def rows_show_starts(self) -> bool:
        return self.start_votes > 1


class BoardRecord(Struct, omit_defaults=True, kw_only=True):
    id: str
    keys: list[str]
    name: str
    url: str
    route: Route
    parent_id: str | None = None
    description: str = ""
    listed: Listing | None = None
    """What its row last stated."""
    read: Listing | None = None
    """What its row stated when the board was last read through."""
    read_at: datetime | None = None
    """When its row stated that."""
    last_at: Moment | None = None
    """The time of its latest post, by its list and its threads."""
    owed: bool = True
    skipped: str | None = None
    """Why it is known but not read."""
    failure: str | None = None
    strikes: int = 0
    """Visits running on which it was neither named by any page nor to be had."""
    paging: ListState = ListState()
    threads: int = 0
    """How many of its own threads are known."""
    posts: int = 0
    """How many posts those hold, by their rows."""
    threads_read: int = 0
    """How many of them have been read to their end."""
    unlisted: tuple[int, int] = (0, 0)
    """Threads and posts that its row counts, but that a reading of its whole list did not show."""
    sums: bool = False
    """Its row was seen to count its sub-boards in."""
    mirrored: bool = False
    """A start page's list was seen to hold all its threads."""
    overlaps: list[str] = []
    """The ids of the other boards whose lists showed some of the same threads at the same time."""


class ThreadRecord(Struct, omit_defaults=True, kw_only=True):
    id: str
    keys: list[str]
    board_id: str | None
    title: str
    url: str
    route: Route
    listed: Listing = Listing()
    """What its row last stated."""
    read: Listing | None = None
    """What its row stated when the thread was last read to its end."""
    owed: bool = True
    skipped: str | None = None
    """Why it is known but not fetched: outside `boards`, `since` or the topic."""
    failure: str | None = None
    """Why its last reading failed or fell short."""
    relevance: float | None = None
    """Set once it is judged to be on the site's topic. The highest is read first."""
    post_count: int = 0
    """Posts seen in it that have not vanished."""
    read_at: datetime | None = None
    """When it was last read to its end."""
    last_at: Moment | None = None
    """The time of its last post then."""
    alias_of: str | None = None
    """Set on what proved to be no thread, only another address of one: that thread's key."""
    born: int = 0
    """The visit that first saw it."""
    noticed: int = 0
    """The visit that last saw its row change."""
    checked: int = 0
    """The visit that last read it to its end."""
    swept: int = 0
    """The last `SiteRecord.sweep` that took it up."""
    whole: bool = False
    """Its next reading must leave out no page."""
    marks: list[PageMark] = []
    """Its last pages, and ever fewer of the earlier ones."""
    parts: dict[str, Route] = {}
    """`ThreadRow.parts`."""
    nested: bool = False
    """Some of its posts are linked only from the pages of other replies."""
    placed: bool = False
    """Its board was named by its page or its row, not guessed from the lists that show it."""
    elsewhere: dict[str, Listing] = {}
    """What the lists of other boards than its own last stated, by their ids."""
    in_start_list: bool = False
    trimmed: bool = False
    """`since` or `until` left out some of its posts."""
    shortfall: int = 0
    """By how many posts its last reading fell short of its row's count."""
    hidden: int = 0
    """The shortfall when no stored post was missing: posts that are counted but never shown."""
    strikes: int = 0
    """Visits running on which it was not found."""


class PostVersion(Struct, omit_defaults=True):
    body: Body
    fetched_at: datetime


class PostRecord(Struct, omit_defaults=True, kw_only=True):
    """Its board and its thread's title and URL are the thread's, so a rename touches no post."""

    id: str
    """Unique within the site."""
    thread_id: str
    position: int
    """Rises down the thread, from 1."""
    native_id: str | None = None
    url: str
    author: str | None = None
    time: Moment | None = None
    time_text: str | None = None
    body: Body
    reply_to: str | None = None
    reactions: int | None = None
    edit_note: str | None = None
    fetched_at: datetime
    """When this content was first seen."""
    deleted_at: datetime | None = None
    """When it was found to be gone."""
    versions: list[PostVersion] = []
    """Earlier contents, oldest first."""
    edition: int = 0
    """The `SiteRecord.edition` that extracted it."""


class RunRecord(Struct, omit_defaults=True, kw_only=True):
    id: str
    spider: str
    version: str
    arguments: dict[str, str]
    started_at: datetime
    finished_at: datetime | None = None
    outcome: str | None = None
    """The name of an `Outcome`, in lower case; None while running, or if killed."""
    message: str = ""
    stopped: str | None = None
    """The limit or signal that ended it with work left."""
    counts: dict[str, int] = {}


class Batch(Struct, kw_only=True):
    """One page's records, and the state that they justify. Each is an upsert by site and id."""

    site_id: str
    posts: list[PostRecord] = []
    threads: list[ThreadRecord] = []
    boards: list[BoardRecord] = []
    site: SiteRecord | None = None
    run: RunRecord | None = None
    schedule: str | None = None
    """What `watch` keeps for the site. It is apart from the site's record, which visits write."""
