"""The parts of Flarum's JSON:API documents that are read."""

import builtins
from datetime import datetime
from functools import cached_property
from typing import TypeVar

import msgspec
from msgspec import Raw, Struct

T = TypeVar("T")


class Reference(Struct):
    id: str | int


class Relation(Struct):
    data: Reference | list[Reference] | None = None


class Resource(Struct):
    type: str
    id: str | int
    attributes: Raw = Raw(b"{}")
    """Decoded by type when wanted, as extensions add resources with fields of their own."""
    relationships: dict[str, Relation] | list[None] = []
    """PHP writes an empty object as a list."""

    @property
    def key(self) -> str:
        return str(self.id)

    def fields(self, kind: builtins.type[T]) -> T:
        return msgspec.json.decode(self.attributes, type=kind, strict=False)

    def related(self, name: str) -> list[str]:
        relation = self.relationships.get(name) if isinstance(self.relationships, dict) else None
        data = (relation and relation.data) or []
        return [str(one.id) for one in (data if isinstance(data, list) else [data])]


class Links(Struct):
    next: str | None = None


class Response(Struct, dict=True):
    data: Resource | list[Resource]
    included: list[Resource] = []
    links: Links | list[None] = []

    @property
    def has_more(self) -> bool:
        return isinstance(self.links, Links) and bool(self.links.next)

    @cached_property
    def resources(self) -> dict[tuple[str, str], Resource]:
        main = self.data if isinstance(self.data, list) else [self.data]
        return {(one.type, one.key): one for one in (*self.included, *main)}

    def find(self, kind: str, ids: list[str]) -> list[Resource]:
        return [self.resources[kind, one] for one in ids if (kind, one) in self.resources]


class Payload(Struct, rename="camel"):
    """What a page hands to its scripts."""

    resources: list[Resource] = []
    api_document: Response | None = None


class Forum(Struct, rename="camel"):
    base_path: str | None = None


class Tag(Struct, rename="camel"):
    name: str
    slug: str
    description: str | None = None
    position: int | None = None
    """None for a secondary tag."""
    is_child: bool | None = None
    is_hidden: bool | None = None
    discussion_count: int | None = None
    last_posted_at: datetime | None = None


class Discussion(Struct, rename="camel"):
    title: str
    slug: str | None = None
    comment_count: int | None = None
    """Without events, such as "changed the title"."""
    last_posted_at: datetime | None = None
    last_post_number: int | None = None
    is_sticky: bool | None = None


class Post(Struct, rename="camel"):
    number: int
    content_type: str
    content_html: str | None = None
    created_at: datetime | None = None
    edited_at: datetime | None = None
    is_hidden: bool | None = None
    likes_count: int | None = None


class User(Struct, rename="camel"):
    username: str | None = None
    display_name: str | None = None
