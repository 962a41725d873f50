"""The fields of Discourse's responses that are read."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct, field

SMALL_ACTION = 3
LIKE = 2


class Category(Struct):
    id: int
    name: str
    slug: str | None = None
    parent_category_id: int | None = None
    description_text: str | None = None
    topic_count: int | None = None
    post_count: int | None = None
    topic_url: str | None = None
    default_view: str | None = None
    subcategory_ids: list[int] | None = None
    subcategory_list: list["Category"] | None = None


class Topic(Struct):
    id: int
    title: str
    slug: str | None = None
    posts_count: int | None = None
    highest_post_number: int | None = None
    bumped_at: datetime | None = None
    last_poster_username: str | None = None
    category_id: int | None = None
    pinned: bool | None = None


class TopicList(Struct):
    topics: list[Topic]
    more_topics_url: str | None = None
    categories: list[Category] = []
    """Those of these topics, on a site that loads its categories lazily."""


class CategoryList(Struct):
    categories: list[Category]


class Lists(Struct):
    """/latest.json and /c/…json, /categories.json, or /site.json."""

    topic_list: TopicList | None = None
    category_list: CategoryList | None = None
    categories: list[Category] | None = None
    lazy_load_categories: bool | None = None


class Action(Struct):
    id: int
    count: int = 0


class Post(Struct):
    id: int
    post_number: int
    cooked: str | None = None
    post_type: int = 1
    username: str | None = None
    created_at: datetime | None = None
    updated_at: datetime | None = None
    version: int = 1
    edit_reason: str | None = None
    reply_to_post_number: int | None = None
    actions_summary: list[Action] = []
    reaction_users_count: int | None = None
    """With the Reactions plugin, where a like is one reaction of several."""
    topic_slug: str | None = None
    hidden: bool | None = None
    user_deleted: bool | None = None
    deleted_at: datetime | None = None

    @property
    def is_withheld(self) -> bool:
        """A notice such as "closed after 30 days", or the stand-in for a post that is gone."""
        gone = self.hidden or self.user_deleted or self.deleted_at
        return self.post_type == SMALL_ACTION or bool(gone)


class PostStream(Struct):
    posts: list[Post]
    stream: list[int] | None = None
    """The ids of all the topic's posts. Left out of /posts.json, and from 10,000 posts on."""
    is_mega_topic: bool = field(default=False, name="isMegaTopic")


class TopicView(Struct):
    """/t/ID.json, or /t/ID/posts.json, which has only the id and the posts."""

    id: int
    post_stream: PostStream
    title: str | None = None
    slug: str | None = None
    category_id: int | None = None
    categories: list[Category] = []
    posts_count: int | None = None
    highest_post_number: int = 0
    chunk_size: Annotated[int, Meta(gt=0)] = 20
