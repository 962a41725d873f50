"""Discourse. A post's id is its number in the topic, as on its HTML pages."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from forumspider.engines.api import discourse_json as json
from forumspider.engines.api.markup import simplify_discourse
from forumspider.engines.api.reader import JsonReader, body_of, is_json
from forumspider.engines.api.state import Board, State, Way
from forumspider.engines.api.values import edit_note, moment, number_in, turned
from forumspider.pages.document import Document
from forumspider.pages.records import BoardRow, Listing, Page, Post, ThreadRow
from forumspider.routes import Route
from forumspider.urls import target_of

BATCH = 200
"""Posts asked for by id in one request. Its URL stays well under nginx's 8 KB."""
_CATEGORIES_A_PAGE = 20
_STREAMS_KEPT = 64
_OWN_PATH = re.compile(r"/(?:[tcn]/|tags?/|(?:latest|top|categories|site)\b)|/?(?:\?|$)")
_SLUG = r"[^/?]*[^/?\d][^/?]*/"


class _Stream(NamedTuple):
    ids: list[int]
    page_size: int


class DiscourseReader(JsonReader):
    NAME = "discourse"
    WAYS = (
        Way(("site.json", "latest.json")),
        Way(("categories.json?include_subcategories=true", "latest.json")),
    )
    THREAD_ID = rf"[tn]/(?:{_SLUG})?(\d+)(?![^/?.])"
    BOARD_ID = r"c/(?:[^/?]+/)*?(\d+)(?:/none|/all)?(?:/l/\w+)?(?:\.json)?/?(?:\?|$)"
    THREAD_PATH = rf"t/{_SLUG}\d+"
    PLAIN_PATHS = ("c/", "t/")

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._streams: dict[int, _Stream] = {}

    @classmethod
    def folder_of(cls, document: Document) -> str | None:
        if not is_json(document):
            tree = document.tree
            if not tree.css_first("meta[content^='Discourse '], #data-discourse-setup"):
                return None
            if setup := tree.css_first("[data-base-uri]"):
                return setup.attrs.get("data-base-uri") or ""
            # The page that crawlers get has no more than this to go by.
            search = tree.css_first("link[href$='/opensearch.xml']")
            if url := search and document.link(search.attrs.get("href")):
                return target_of(url).removesuffix("opensearch.xml")
        return _OWN_PATH.split(target_of(document.url))[0]

    def board_key(self, url: str) -> str | None:
        """People also leave the id out."""
        slugs = self._path(url).partition("?")[0].rstrip("/")
        alike = (key for key, board in self._boards.items() if board.path == f"{slugs}/{key}")
        return super().board_key(url) or next(alike, None)

    def _thread_route(self, key: str, url: str) -> Route:
        return Route(f"{self.home}t/{key}.json")

    def _board_route(self, key: str, url: str) -> Route:
        board = self._boards.get(key)
        view = "" if board and board.by_activity else "/l/latest"
        return Route(f"{url}{view}.json?no_subcategories=true&order=activity")

    def _list(self, document: Document) -> Page | None:
        lists, url = self._decoded(document, json.Lists), document.url
        if lists.topic_list is not None:
            self._note(lists.topic_list.categories, briefly=True)
            rows = [self._row(topic) for topic in lists.topic_list.topics]
            has_more = rows and lists.topic_list.more_topics_url
            more = turned(url, "page", number_in(url, "page", 0) + 1) if has_more else []
            return self._list_page(document, [], rows, more)
        if lists.category_list is not None:
            top = lists.category_list.categories
            paged = sum(not one.parent_category_id for one in top) == _CATEGORIES_A_PAGE
            more = turned(url, "page", number_in(url, "page", 1) + 1) if paged else []
            return self._list_page(document, self._index(top), [], more)
        if lists.categories and not lists.lazy_load_categories:
            return self._list_page(document, self._index(lists.categories), [], [])
        return None

    def _index(self, top: list[json.Category]) -> list[BoardRow]:
        categories = list(top)
        for category in categories:
            categories += category.subcategory_list or ()
        self._note(categories)
        rows = {
            one.id: self._board_row(
                str(one.id),
                # post_count is recounted only now and then, so it is no total to check against.
                Listing(threads=one.topic_count, counters=(one.post_count or 0,)),
                one.description_text or "",
            )
            for one in categories
        }
        for parent in categories:
            for child in parent.subcategory_ids or ():
                rows.setdefault(child, self._board_row(str(child))).parent = str(parent.id)
        return list(rows.values())

    def _note(self, categories: Iterable[json.Category], *, briefly: bool = False) -> None:
        """`briefly`: these are mere badges, which do not tell a category's default view."""
        by_id = {one.id: one for one in categories}
        for one in by_id.values():
            if briefly and str(one.id) in self._boards:
                continue
            parent = str(one.parent_category_id) if one.parent_category_id else None
            self._boards[str(one.id)] = Board(
                one.name,
                f"{self._slugs(one, by_id)}/{one.id}",
                parent,
                about=self.thread_key(f"//{self.NAME}{one.topic_url}"),
                by_activity=not briefly and one.default_view in (None, "", "latest"),
            )

    def _slugs(self, category: json.Category, others: dict[int, json.Category]) -> str:
        parent_id, above = category.parent_category_id or 0, "c"
        if parent := others.get(parent_id):
            above = self._slugs(parent, others)
        elif known := self._boards.get(str(parent_id)):
            above = known.path.rpartition("/")[0]
        return f"{above}/{category.slug or f'{category.id}-category'}"

    def _row(self, topic: json.Topic) -> ThreadRow:
        key, category = str(topic.id), str(topic.category_id) if topic.category_id else None
        listing = Listing(
            posts=topic.posts_count,
            # Lists are in this order. last_posted_at also moves when a topic closes by itself.
            last_at=moment(topic.bumped_at),
            last_author=topic.last_poster_username,
            last_link=f"/t/{key}/{topic.highest_post_number}",
        )
        path = _topic_path(topic.id, topic.slug)
        row = self._thread_row(key, path, topic.title, listing, category, bool(topic.pinned))
        board = self._boards.get(category or "")
        row.aside = board is not None and board.about == key and topic.posts_count == 1
        return row

    def _thread(self, document: Document) -> Page:
        topic = self._decoded(document, json.TopicView)
        posts, stream = topic.post_stream.posts, topic.post_stream.stream
        self._note(topic.categories, briefly=True)
        slug = topic.slug or (posts[0].topic_slug if posts else None)
        url = self.home + _topic_path(topic.id, slug)
        # Only the top states the count: after a deletion, a later one would hide a skipped post.
        at_top = bool(posts) and posts[0].post_number == 1
        total = topic.posts_count if stream is None else len(stream)
        return Page(
            "thread",
            url,
            str(topic.id),
            title=topic.title,
            board=self._board_row(str(topic.category_id)) if topic.category_id else None,
            posts=[_post(post, url) for post in posts if not post.is_withheld],
            withheld=[str(post.post_number) for post in posts if post.is_withheld],
            next=self._onward(topic, document.url),
            total_posts=total if at_top else None,
        )

    def _onward(self, topic: json.TopicView, url: str) -> list[Route]:
        """In batches by id, but the last page by its number, since an update resumes there."""
        stream, address = self._stream_of(topic), f"{self.home}t/{topic.id}"
        if not topic.post_stream.posts:
            return []
        last = topic.post_stream.posts[-1]
        if topic.post_stream.is_mega_topic:
            more = last.post_number < topic.highest_post_number
            return turned(url, "page", number_in(url, "page", 1) + 1) if more else []
        if stream is None or last.id not in stream.ids:
            # The page around a post shows those after it, and the ids of all the others.
            return [Route(f"{address}/{last.post_number}.json")]
        start, size = stream.ids.index(last.id) + 1, stream.page_size
        if start == len(stream.ids):
            return []
        page = Route(f"{address}.json?page={start // size + 1}")
        end = min(start + BATCH, (len(stream.ids) - 1) // size * size)
        if end <= (start // size + 1) * size:
            return [page]
        ids = "&".join(f"post_ids[]={one}" for one in stream.ids[start:end])
        return [Route(f"{address}/posts.json?{ids}"), page]

    def _stream_of(self, topic: json.TopicView) -> _Stream | None:
        """A batch does not repeat the ids, so those of the topics under way are kept."""
        stream = self._streams.pop(topic.id, None)
        if ids := topic.post_stream.stream:
            stream = _Stream(ids, topic.chunk_size)
        if stream is not None and len(stream.ids) > stream.page_size:
            self._streams[topic.id] = stream
            if len(self._streams) > _STREAMS_KEPT:
                del self._streams[next(iter(self._streams))]
        return stream


def _topic_path(topic: int, slug: str | None) -> str:
    return f"t/{slug or 'topic'}/{topic}"


def _post(post: json.Post, url: str) -> Post:
    time = moment(post.created_at)
    likes = sum(action.count for action in post.actions_summary if action.id == json.LIKE)
    return Post(
        body=body_of(post.cooked or "", url, simplify_discourse),
        native_id=str(post.post_number),
        url=f"{url}/{post.post_number}",
        author=post.username,
        time=time,
        time_text=time.text if time else None,
        reply_to=str(post.reply_to_post_number) if post.reply_to_post_number else None,
        reactions=max(likes, post.reaction_users_count or 0),
        edit_note=edit_note(post.updated_at, None, post.edit_reason) if post.version > 1 else None,
    )
