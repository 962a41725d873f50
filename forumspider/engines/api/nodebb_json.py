"""The fields of NodeBB's responses that are read. Federated ids are strings."""

from datetime import UTC, datetime
from typing import Annotated

from msgspec import Meta, Struct, field

Id = int | str
Milliseconds = Annotated[float, Meta(ge=0, lt=2e14)]


def time_at(milliseconds: float | None) -> datetime | None:
    return datetime.fromtimestamp(milliseconds / 1000, UTC) if milliseconds else None


class User(Struct):
    username: str | int | None = None
    displayname: str | int | None = None


class Teaser(Struct):
    pid: Id | None = None
    timestamp: Milliseconds | None = None
    user: User | None = None


class Category(Struct):
    cid: Id
    name: str
    slug: str | None = None
    description: str | None = None
    parent: Id | None = field(default=None, name="parentCid")
    link: str | None = None
    """Set if it is only a link to somewhere else."""
    total_topics: int | None = field(default=None, name="totalTopicCount")
    total_posts: int | None = field(default=None, name="totalPostCount")
    posts: list[Teaser | None] | None = None
    children: list["Category | None"] | None = None


class Topic(Struct):
    tid: Id
    title: str
    slug: str | int | None = None
    postcount: int | None = None
    lastposttime: Milliseconds | None = None
    pinned: bool | None = None
    deleted: bool | None = None
    category: Category | None = None
    teaser: Teaser | None = None


class Pagination(Struct, rename="camel"):
    current_page: int = 1
    page_count: int = 1


class Catalogue(Struct):
    categories: list[Category | None]


class Lists(Struct):
    """/api/categories, /api/category/ID, /api/recent, or /api/v3/categories."""

    categories: list[Category | None] | None = None
    topics: list[Topic | None] | None = None
    children: list[Category | None] | None = None
    response: Catalogue | None = None
    pagination: Pagination | None = None


class Post(Struct, rename="camel"):
    pid: Id
    content: str | None = None
    timestamp: Milliseconds | None = None
    user: User | None = None
    deleted: bool | None = None
    edited: Milliseconds | None = None
    editor: User | str | int | None = None
    to_pid: Id | None = None
    upvotes: int | None = None
    votes: int | None = None


class TopicPage(Struct):
    tid: Id
    title: str
    posts: list[Post | None]
    slug: str | int | None = None
    postcount: int | None = None
    category: Category | None = None
    pagination: Pagination | None = None


class Setting(Struct):
    """Every page's data has this."""

    relative_path: str
