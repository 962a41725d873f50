"""After NodeBB's categories, category, recent and topics controllers."""

from html import escape

from tests.support.forum import words
from tests.support.json_forums.base import JsonSite, by_activity, script

PAGE, CATEGORIES, SUBCATEGORIES, RECENT = 20, 50, 10, 200


class Nodebb(JsonSite):
    ROUTES = (
        (r"api/v3/categories", "catalogue"),
        (r"(api/)?(?:categories)?", "categories"),
        (r"(api/)?recent", "recent"),
        (r"(api/)?category/(\d+)(?:/[^/]+)?", "category"),
        (r"(api/)?topic/(\d+)(?:/[^/]+)?(?:/\d+)?", "topic"),
    )
    FORBIDDEN = ("admin/", "reset/", "compose")
    API = "api/"

    def __init__(self, forum, folder="/", *, version=4):
        super().__init__(forum, folder)
        self.version = version

    def quote(self, post, text):
        return (
            f'<p dir="auto"><a class="mention" href="/uid/1">@<bdi>{post.name}</bdi></a>'
            f' said in <a href="{self.folder}post/{post.id}">{escape(post.thread.title)}</a>:</p>\n'
            f'<blockquote>\n<p dir="auto">{text}</p>\n</blockquote>\n'
        )

    def board_path(self, board):
        return f"category/{board.id}/{words.slug(board.name)}"

    def thread_path(self, thread):
        return f"topic/{thread.id}/{words.slug(thread.title)}"

    def catalogue(self, query):
        if self.version < 3:
            raise LookupError
        categories = list(map(self._named, self.forum.boards.values()))
        return self.json({"status": {"code": "ok"}, "response": {"categories": categories}})

    def categories(self, query, api):
        boards, pagination = _paged(self.forum.top, query, CATEGORIES)
        link = {"cid": 999, "name": "Our shop", "link": "/shop", "parentCid": 0}
        categories = [*(self._category(board, 1) for board in boards), link]
        return self._render(api, {"categories": categories} | pagination)

    def recent(self, query, api):
        threads, pagination = _paged(by_activity(self.forum.threads.values())[:RECENT], query)
        return self._render(api, {"topics": list(map(self._row, threads))} | pagination)

    def category(self, query, api, number):
        board = self.forum.boards[int(number)]
        threads, pagination = _paged(by_activity(board.threads, pins=True), query)
        data = self._category(board, 2) | {"topics": list(map(self._row, threads))}
        return self._render(api, data | pagination)

    def topic(self, query, api, number):
        thread = self.forum.threads[int(number)]
        entries, pagination = _paged(self._posts(thread), query)
        data = self._row(thread) | {"posts": list(map(self._post, entries))}
        return self._render(api, data | pagination)

    def _posts(self, thread):
        """A deleted post keeps its place and is counted. Events hang on posts, and are not."""
        return [entry for entry in self.entries(thread) if entry.post]

    def _render(self, api, data):
        data["relative_path"] = self.folder.rstrip("/")
        page = (
            f"<!DOCTYPE html><html><body><main></main>{script('ajaxify-data', data)}</body></html>"
        )
        return self.json(data) if api else self.send(page)

    def _named(self, board):
        return {
            "cid": board.id,
            "name": escape(board.name),
            "slug": self.board_path(board).removeprefix("category/"),
            "parentCid": board.parent.id if board.parent else 0,
            "link": "",
        }

    def _category(self, board, depth):
        threads = by_activity([thread for one in board.family() for thread in one.threads])
        data = self._named(board) | {
            "totalTopicCount": len(threads),
            "totalPostCount": sum(len(self._posts(thread)) for thread in threads),
            "posts": [_teaser(thread.last) for thread in threads[:1]],
        }
        if depth:
            children = board.children[:SUBCATEGORIES]
            data["children"] = [self._category(child, depth - 1) for child in children]
        return data

    def _row(self, thread):
        entries = self._posts(thread)
        return {
            "tid": thread.id,
            "cid": thread.board.id,
            "title": escape(thread.title),
            "slug": self.thread_path(thread).removeprefix("topic/"),
            "postcount": len(entries),
            "lastposttime": _milliseconds(thread.last.at),
            "pinned": int(thread.pinned),
            "deleted": 0,
            "category": self._named(thread.board),
            "teaser": _teaser(thread.last),
        }

    def _post(self, entry):
        post, deleted = entry.post, self.is_deleted(entry)
        data = _teaser(post) | {
            "content": "[[topic:post-is-deleted]]" if deleted else self.html(post),
            "deleted": int(deleted),
            "edited": _milliseconds(post.edited_at) if post.edited_at else 0,
            "editor": None,
            "upvotes": post.id % 3,
        }
        return data | ({"toPid": str(post.quoted.id)} if post.quoted else {})


def _paged(items, query, size=PAGE):
    page, pages = query.number("page", 1), max(1, -(-len(items) // size))
    pagination = {"pagination": {"currentPage": page, "pageCount": pages}}
    return items[(page - 1) * size : page * size], pagination


def _milliseconds(at):
    return int(at.timestamp() * 1000) + 250


def _teaser(post):
    name = escape(post.name) if post.name else "[[global:former-user]]"
    user = {"username": name, "displayname": name}
    return {"pid": post.id, "timestamp": _milliseconds(post.at), "user": user}
