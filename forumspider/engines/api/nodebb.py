"""NodeBB, where each page is also served as JSON under /api."""

from collections.abc import Iterable, Iterator
from html import unescape

from forumspider.engines.api import nodebb_json as json
from forumspider.engines.api.markup import simplify_nodebb
from forumspider.engines.api.reader import JsonReader, body_of, is_json
from forumspider.engines.api.state import Board, Way
from forumspider.engines.api.values import edit_note, moment, turned
from forumspider.pages.document import Document
from forumspider.pages.records import BoardRow, Listing, Page, Post, ThreadRow
from forumspider.routes import Route
from forumspider.urls import target_of


class NodebbReader(JsonReader):
    NAME = "nodebb"
    # The index shows only ten sub-categories of each. The second start tells of the others.
    WAYS = (
        Way(("api/categories", "api/v3/categories")),
        Way(("api/categories", "api/recent")),
        Way(("api/categories",)),
        Way(("categories", "recent"), embedded=True),
        Way(("categories",), embedded=True),
    )
    SCRIPT = "script#ajaxify-data"
    THREAD_ID = r"(?:api/)?topic/([\da-f-]+)(?![^/?])"
    BOARD_ID = r"(?:api/)?category/(\d+)(?![^/?])"
    THREAD_PATH = r"topic/[^/?]+/[^/?]+"
    PLAIN_PATHS = ("category/", "topic/")

    @classmethod
    def folder_of(cls, document: Document) -> str | None:
        folder, api, _ = target_of(document.url).partition("/api/")
        if api and is_json(document):
            return folder
        return cls._decoded(document, json.Setting).relative_path

    def _thread_route(self, key: str, url: str) -> Route:
        api = f"{self.home}api/topic/{key}?sort=oldest_to_newest"
        return Route(url if self.way.embedded else api)

    def _board_route(self, key: str, url: str) -> Route:
        api = f"{self.home}api/category/{key}?sort=recently_replied"
        return Route(url if self.way.embedded else api)

    def _list(self, document: Document) -> Page | None:
        lists = self._decoded(document, json.Lists)
        more = _onward(document, lists.pagination)
        if lists.response is not None:
            keys = [self._note(one) for one in _with_descendants(lists.response.categories)]
            return self._list_page(document, [self._board_row(key) for key in keys], [], [])
        if lists.topics is not None:
            rows = [self._row(topic) for topic in lists.topics if topic and not topic.deleted]
            return self._list_page(document, self._index(lists.children or []), rows, more)
        if lists.categories is not None:
            return self._list_page(document, self._index(lists.categories), [], more)
        return None

    def _index(self, categories: list[json.Category | None]) -> list[BoardRow]:
        rows = []
        for category in _with_descendants(categories):
            last = next(filter(None, category.posts or ()), json.Teaser())
            listing = Listing(
                posts=category.total_posts,
                threads=category.total_topics,
                last_at=moment(json.time_at(last.timestamp)),
                last_link=_post_link(last),
            )
            about = unescape(category.description or "")
            rows.append(self._board_row(self._note(category), listing, about))
        return rows

    def _note(self, category: json.Category) -> str:
        """Returns its key."""
        key, path = str(category.cid), f"category/{category.slug or category.cid}"
        board = self._boards.setdefault(key, Board("", path))
        board.name, board.path = unescape(category.name), path
        if category.parent is not None:
            board.parent = None if str(category.parent) in ("", "0") else str(category.parent)
        return key

    def _own_board(self, category: json.Category | None) -> str | None:
        """Topics from other servers are in category -1, which has no list."""
        return self._note(category) if category and str(category.cid).isdecimal() else None

    def _row(self, topic: json.Topic) -> ThreadRow:
        key, title = str(topic.tid), unescape(topic.title)
        listing = Listing(
            posts=topic.postcount,
            last_at=moment(json.time_at(topic.lastposttime)),
            # A soft deletion changes only this.
            last_link=_post_link(topic.teaser) if topic.teaser else "",
        )
        path, board = f"topic/{topic.slug or key}", self._own_board(topic.category)
        return self._thread_row(key, path, title, listing, board, bool(topic.pinned))

    def _thread(self, document: Document) -> Page:
        topic = self._decoded(document, json.TopicPage)
        url, board = f"{self.home}topic/{topic.slug or topic.tid}", self._own_board(topic.category)
        posts = list(filter(None, topic.posts))
        at_top = topic.pagination is None or topic.pagination.current_page == 1
        return Page(
            "thread",
            url,
            str(topic.tid),
            title=unescape(topic.title),
            board=self._board_row(board) if board else None,
            posts=[self._post(post, url) for post in posts if not post.deleted],
            withheld=[str(post.pid) for post in posts if post.deleted],
            next=_onward(document, topic.pagination, url if self.way.embedded else None),
            total_posts=topic.postcount if at_top else None,
        )

    def _post(self, post: json.Post, url: str) -> Post:
        time, edited = moment(json.time_at(post.timestamp)), json.time_at(post.edited)
        editor = _name(post.editor) if isinstance(post.editor, json.User) else None
        return Post(
            body=body_of(post.content or "", url, simplify_nodebb),
            native_id=str(post.pid),
            url=f"{self.home}post/{post.pid}" if str(post.pid).isdecimal() else url,
            author=_name(post.user),
            time=time,
            time_text=time.text if time else None,
            reply_to=str(post.to_pid) if post.to_pid else None,
            reactions=post.votes if post.upvotes is None else post.upvotes,
            edit_note=edit_note(edited, editor) if edited else None,
        )


def _with_descendants(categories: Iterable[json.Category | None]) -> Iterator[json.Category]:
    for category in filter(None, categories):
        if not category.link:
            yield category
        yield from _with_descendants(category.children or ())


def _post_link(teaser: json.Teaser) -> str | None:
    return f"/post/{teaser.pid}" if teaser.pid else None


def _name(user: json.User | None) -> str | None:
    """A guest or a former member has a translation key, such as [[global:guest]], for a name."""
    name = str((user and (user.displayname or user.username)) or "")
    return unescape(name) if name and not name.startswith("[[") else None


def _onward(
    document: Document, pagination: json.Pagination | None, url: str | None = None
) -> list[Route]:
    if pagination is None or pagination.current_page >= pagination.page_count:
        return []
    return turned(url or document.url, "page", pagination.current_page + 1)
