"""Flarum. Its boards are its primary tags."""

from itertools import dropwhile, takewhile
from urllib.parse import quote, unquote

from selectolax.lexbor import LexborNode

from forumspider.engines.api import flarum_json as json
from forumspider.engines.api.markup import simplify_flarum
from forumspider.engines.api.reader import JsonReader, body_of, is_json
from forumspider.engines.api.state import Board, Way
from forumspider.engines.api.values import edit_note, moment, number_in, turned
from forumspider.pages.document import Document
from forumspider.pages.records import BoardRow, Listing, Page, Post, ThreadRow
from forumspider.routes import Route
from forumspider.urls import target_of

_LIMIT = 50
"""The most that the API gives at once."""
_POSTS_A_PAGE = 20
_OFFSET = "page[offset]"
_ALL = f"api/discussions?sort=-lastPostedAt&page[limit]={_LIMIT}"


def _filter(name: str) -> str:
    return rf"\?(?:.*&)?filter(?:\[|%5B){name}(?:\]|%5D)="


class FlarumReader(JsonReader):
    NAME = "flarum"
    WAYS = (
        *(
            Way(starts, by_posts=by_posts)
            for starts in (("api/tags", _ALL), (_ALL,))
            for by_posts in (False, True)
        ),
        Way(("tags", "all"), embedded=True),
        Way(("all",), embedded=True),
        Way(("",), embedded=True),
    )
    SCRIPT = "script#flarum-json-payload"
    THREAD_ID = rf"(?:d/|api/discussions/|api/posts{_filter('discussion')})(\d+)"
    BOARD_ID = rf"(?:t/|api/discussions{_filter('tag')})([^/?&]+)"
    THREAD_PATH = r"d/[^/?]+"
    PLAIN_PATHS = ("t/", "d/")

    @classmethod
    def folder_of(cls, document: Document) -> str | None:
        if is_json(document):
            folder, api, _ = target_of(document.url).partition("/api/")
            return folder if api else None
        resources = cls._decoded(document, json.Payload).resources
        forums = (one.fields(json.Forum) for one in resources if one.type == "forums")
        return next((forum.base_path or "" for forum in forums), None)

    def board_key(self, url: str) -> str | None:
        return (key := super().board_key(url)) and unquote(key)

    def _thread_route(self, key: str, url: str) -> Route:
        if self.way.embedded:
            return Route(url)
        target = f"discussions/{key}?"
        if self.way.by_posts:
            include = "user,editedUser,discussion"
            include += ",discussion.tags" if self._boards else ""
            target = f"posts?filter[discussion]={key}&sort=number&include={include}&"
        return Route(f"{self.home}api/{target}page[limit]={_LIMIT}")

    def _board_route(self, key: str, url: str) -> Route:
        return Route(url if self.way.embedded else f"{self.home}{_ALL}&filter[tag]={quote(key)}")

    def _response(self, document: Document) -> json.Response | None:
        if is_json(document):
            return self._decoded(document, json.Response)
        return self._decoded(document, json.Payload).api_document

    def _list(self, document: Document) -> Page | None:
        response, url = self._response(document), document.url
        if response is None or not isinstance(response.data, list):
            return None
        kinds = {one.type for one in response.data}
        if kinds == {"tags"}:
            return self._list_page(document, self._index(response, response.data), [], [])
        if kinds - {"discussions"} or (not kinds and self._path(url).endswith("tags")):
            return None
        rows = [self._row(response, one) for one in response.data]
        has_more = response.has_more or _links_onward(document)
        more = _onward(document, len(rows)) if rows and has_more else []
        return self._list_page(document, [], rows, more)

    def _index(self, response: json.Response, resources: list[json.Resource]) -> list[BoardRow]:
        """Other secondary tags are left out, as all their discussions are listed elsewhere."""
        return [
            self._board_row(
                tag.slug,
                # No total to check against, since a discussion counts in each of its tags.
                Listing(last_at=moment(tag.last_posted_at), counters=(tag.discussion_count or 0,)),
                tag.description or "",
            )
            for tag in self._note(response, resources)
            if tag.position is not None or tag.is_hidden
        ]

    def _note(self, response: json.Response, resources: list[json.Resource]) -> list[json.Tag]:
        tags = [resource.fields(json.Tag) for resource in resources]
        for tag, resource in zip(tags, resources, strict=True):
            board = self._boards.setdefault(tag.slug, Board(tag.name, f"t/{quote(tag.slug)}"))
            board.name = tag.name
            for parent in response.find("tags", resource.related("parent")):
                board.parent = parent.fields(json.Tag).slug
        return tags

    def _own_tag(self, response: json.Response, discussion: json.Resource) -> str | None:
        """The deepest of its primary tags, or else a secondary one."""
        tags = self._note(response, response.find("tags", discussion.related("tags")))
        tags.sort(key=lambda tag: (tag.position is None, not tag.is_child, tag.position, tag.slug))
        parents = {self._boards[tag.slug].parent for tag in tags}
        return next((tag.slug for tag in tags if tag.slug not in parents), None)

    def _row(self, response: json.Response, resource: json.Resource) -> ThreadRow:
        discussion, key = resource.fields(json.Discussion), resource.key
        listing = Listing(
            posts=discussion.comment_count,
            last_at=moment(discussion.last_posted_at),
            last_author=_name(response, resource, "lastPostedUser"),
            last_link=f"/d/{key}/{discussion.last_post_number}",
        )
        path, tag = _discussion_path(key, discussion), self._own_tag(response, resource)
        pinned = bool(discussion.is_sticky)
        return self._thread_row(key, path, discussion.title, listing, tag, pinned)

    def _thread(self, document: Document) -> Page | None:
        response, key = self._response(document), self.thread_key(document.url)
        if response is None or key is None:
            return None
        resource = response.resources.get(("discussions", key))
        if resource is None:
            return Page("thread", document.url, key) if response.data == [] else None
        discussion = resource.fields(json.Discussion)
        url = self.home + _discussion_path(key, discussion)
        offset, limit = _window(document)
        if isinstance(response.data, list):
            shown, has_more = response.data, response.has_more
        else:
            shown, has_more = _posts_of(response, resource, offset, limit)
        posts = [post for one in shown if (post := self._post(response, one, url))]
        tag = self._own_tag(response, resource)
        return Page(
            "thread",
            url,
            key,
            title=discussion.title,
            board=self._board_row(tag) if tag else None,
            posts=posts,
            # The count leaves events out, so they matter only where they fill a page.
            withheld=[] if posts else [one.key for one in shown],
            next=_onward(document, len(shown)) if shown and has_more else [],
            total_posts=None if offset else discussion.comment_count,
        )

    def _post(self, response: json.Response, resource: json.Resource, url: str) -> Post | None:
        post = resource.fields(json.Post)
        if post.content_type != "comment" or post.is_hidden or post.content_html is None:
            return None
        answered: list[str | None] = []

        def simplify(root: LexborNode) -> None:
            for mention in root.css("a.PostMention[href]"):
                if self.thread_key(mention.attrs["href"] or "") == self.thread_key(url):
                    answered.append(mention.attrs.get("data-id"))
            simplify_flarum(root)

        body, time = body_of(post.content_html, url, simplify), moment(post.created_at)
        editor = _name(response, resource, "editedUser")
        return Post(
            body=body,
            native_id=resource.key,
            url=f"{url}/{post.number}",
            author=_name(response, resource, "user"),
            time=time,
            time_text=time.text if time else None,
            reply_to=next(iter(answered), None),
            reactions=post.likes_count or len(resource.related("likes")),
            edit_note=edit_note(post.edited_at, editor) if post.edited_at else None,
        )


def _discussion_path(key: str, discussion: json.Discussion) -> str:
    """Before 1.0 the slug lacked the id."""
    slug = discussion.slug or key
    return f"d/{slug}" if slug.partition("-")[0] == key else f"d/{key}-{slug}"


def _name(response: json.Response, resource: json.Resource, role: str) -> str | None:
    users = (one.fields(json.User) for one in response.find("users", resource.related(role)))
    return next((user.display_name or user.username for user in users), None)


def _window(document: Document) -> tuple[int, int]:
    """The offset and the limit that were asked for."""
    url = document.url
    if is_json(document):
        return number_in(url, _OFFSET, 0), number_in(url, "page[limit]", _POSTS_A_PAGE)
    return max(0, number_in(url, "page", 1) - 1) * _POSTS_A_PAGE, _POSTS_A_PAGE


def _onward(document: Document, shown: int) -> list[Route]:
    url = document.url
    if is_json(document):
        return turned(url, _OFFSET, number_in(url, _OFFSET, 0) + shown)
    return turned(url, "page", number_in(url, "page", 1) + 1)


def _links_onward(document: Document) -> bool:
    """What a page shows to a visitor without scripts."""
    link = f"noscript a[href$='page={number_in(document.url, 'page', 1) + 1}']"
    return not is_json(document) and document.tree.css_first(link) is not None


def _posts_of(
    response: json.Response, discussion: json.Resource, offset: int, limit: int
) -> tuple[list[json.Resource], bool]:
    """The page's posts, and whether more follow. It also includes posts that merely answer them."""
    ids = discussion.related("posts")

    def is_included(post: str) -> bool:
        return ("posts", post) in response.resources

    rest = list(dropwhile(lambda post: not is_included(post), ids[offset:]))
    shown = list(takewhile(is_included, rest))[:limit]
    return response.find("posts", shown), len(shown) < len(rest)
