"""What the store holds. Ids never change; keys are the aliases by which a record is found."""

from datetime import datetime

from msgspec import Struct

from forumspider.pages.moment import Moment
from forumspider.pages.records import Body, Listing
from forumspider.routes import Route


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
    owed: bool = True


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
    post_count: int = 0
    """Posts seen in it that have not vanished."""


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
    counts: dict[str, int] = {}


class Batch(Struct, kw_only=True):
    """One page's records, and the state that they justify. Each is an upsert by site and id."""

    site_id: str
    posts: list[PostRecord] = []
    threads: list[ThreadRecord] = []
    boards: list[BoardRecord] = []
    site: SiteRecord | None = None
    run: RunRecord | None = None
