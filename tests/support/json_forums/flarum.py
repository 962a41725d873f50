"""After Flarum's API controllers, its Content classes and the Tags extension."""

from html import escape

from tests.support.forum import words
from tests.support.json_forums.base import JsonSite, by_activity, iso, script

PAGE, MOST = 20, 50


class Flarum(JsonSite):
    ROUTES = (
        (r"(api/)?tags", "tags"),
        (r"api/discussions", "discussions"),
        (r"api/discussions/(\d+)", "discussion"),
        (r"api/posts", "posts"),
        (r"(?:all|t/([^/]+))?", "list_page"),
        (r"d/(\d+)[^/]*(?:/(\d+))?", "discussion_page"),
    )
    API = "api/"
    JSON = "application/vnd.api+json"

    def __init__(self, forum, folder="/", *, version=1, tagged=True):
        super().__init__(forum, folder)
        self.version, self.tagged, self.hidden = version, tagged, set()

    def quote(self, post, text):
        url = f"{self.origin}{self.folder}{self.thread_path(post.thread)}/{self.number_of(post)}"
        return (
            f'<blockquote class="uncited"><div><p><a href="{url}" class="PostMention"'
            f' data-id="{post.id}">{escape(post.name)}</a> {text}</p></div></blockquote>'
        )

    def board_path(self, board):
        return f"t/{words.slug(board.name)}"

    def thread_path(self, thread):
        return f"d/{thread.id}-{words.slug(thread.title)}"

    def tags(self, query, api):
        if not self.tagged:
            raise LookupError
        data = {"data": [self._tag(board) for board in self.forum.boards.values()]}
        return self.json(data) if api else self._page(data)

    def discussions(self, query):
        pins = query.text("sort") is None
        return self.json(self._list(query.text("filter[tag]"), *_window(query), pins))

    def list_page(self, query, slug):
        return self._page(self._list(slug, (query.number("page", 1) - 1) * PAGE, PAGE, True))

    def discussion(self, query, number):
        offset, limit = _window(query)
        return self.json(self._show(number, offset, limit if self.version == 1 else 0))

    def discussion_page(self, query, number, near):
        page = max(query.number("page", 1), 1 + int(near or 0) // PAGE)
        return self._page(self._show(number, (page - 1) * PAGE, PAGE))

    def posts(self, query):
        thread, (offset, limit) = (
            self.forum.threads[query.number("filter[discussion]", 0)],
            _window(query),
        )
        entries = self.visible(thread)
        shown = entries[offset : offset + limit]
        return self.json(
            {
                "links": {"next": self.origin} if offset + limit < len(entries) else [],
                "data": list(map(self._post, shown)),
                "included": [self._discussion(thread), *self._around([thread], shown)][
                    : len(shown) and None
                ],
            }
        )

    def _list(self, slug, offset, limit, pins):
        threads = [
            thread
            for thread in by_activity(self.forum.threads.values(), pins)
            if self._is_listed(thread, slug)
        ]
        shown = threads[offset : offset + limit]
        return {
            "links": {"next": self.origin} if offset + limit < len(threads) else {"first": ""},
            "data": list(map(self._discussion, shown)),
            "included": self._around(shown, [self.visible(thread)[-1] for thread in shown]),
        }

    def _is_listed(self, thread, slug):
        if slug is None:
            return thread.board not in self.hidden
        return slug in (words.slug(board.name) for board in thread.board.path())

    def _show(self, number, offset, limit):
        thread = self.forum.threads[int(number)]
        entries = self.visible(thread)
        shown = entries[offset : offset + limit]
        # Mentions includes the posts that answer these, wherever they stand.
        posts = {entry.post for entry in shown} - {None}
        answers = [e for e in entries if e.post and e.post.quoted in posts and e not in shown]
        data = self._discussion(thread)
        data["relationships"]["posts"] = {"data": [_link("posts", entry.id) for entry in entries]}
        included = [*map(self._post, answers + shown), *self._around([thread], shown)]
        return {"data": data, "included": included}

    def _around(self, threads, entries):
        boards = {board for thread in threads for board in thread.board.path() if self.tagged}
        names = {entry.post.name for entry in entries if entry.post} - {None}
        users = [_link("users", name) | {"attributes": {"displayName": name}} for name in names]
        foreign = {"type": "polls", "id": "1", "attributes": {"title": [], "number": "many"}}
        return [*map(self._tag, boards), *users, foreign | {"relationships": []}]

    def _tag(self, board):
        threads = [thread for one in board.family() for thread in one.threads]
        last = max((thread.last.at for thread in threads), default=None)
        attributes = {
            "name": board.name,
            "slug": words.slug(board.name),
            "position": board.id,
            "isChild": board.parent is not None,
            "isHidden": board in self.hidden,
            "discussionCount": len(threads),
            "lastPostedAt": last and iso(last),
        }
        parent = {"parent": {"data": board.parent and _link("tags", board.parent.id)}}
        return _link("tags", board.id) | {"attributes": attributes, "relationships": parent}

    def _discussion(self, thread):
        attributes = {
            "title": thread.title,
            "slug": self.thread_path(thread)[2:],
            "commentCount": len(thread.posts),
            "lastPostedAt": iso(thread.last.at),
            "lastPostNumber": self.number_of(thread.last),
            "isSticky": thread.pinned,
        }
        related = {"lastPostedUser": _user(thread.last)}
        if self.tagged:
            related["tags"] = {"data": [_link("tags", one.id) for one in thread.board.path()]}
        return _link("discussions", thread.id) | {
            "attributes": attributes,
            "relationships": related,
        }

    def _post(self, entry):
        post, attributes = entry.post, {"number": entry.number, "createdAt": iso(entry.at)}
        if post is None:
            attributes |= {"contentType": "discussionRenamed", "content": ["Old", "New"]}
            return _link("posts", entry.id) | {"attributes": attributes}
        attributes |= {
            "contentType": "comment",
            "contentHtml": self.html(post),
            "editedAt": post.edited_at and iso(post.edited_at),
            "likesCount": post.id % 3,
        }
        related = {"user": _user(post)}
        return _link("posts", entry.id) | {"attributes": attributes, "relationships": related}

    def _page(self, document):
        forum = _link("forums", 1) | {"attributes": {"basePath": self.folder.rstrip("/")}}
        payload = script("flarum-json-payload", {"resources": [forum], "apiDocument": document})
        return self.send(f'<!doctype html><html><body><div id="app"></div>{payload}</body></html>')


def _window(query):
    return query.number("page[offset]", 0), min(MOST, query.number("page[limit]", PAGE))


def _link(kind, number):
    return {"type": kind, "id": str(number)}


def _user(post):
    return {"data": post.name and _link("users", post.name)}
