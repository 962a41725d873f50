"""After ListController, TopicsController, TopicView and CategoryList."""

from tests.support.forum import words
from tests.support.json_forums import discourse_pages
from tests.support.json_forums.base import JsonSite, by_activity, iso

TOPICS, POSTS, CATEGORIES, SUBCATEGORIES = 30, 20, 20, 5


class Discourse(JsonSite):
    ROUTES = (
        (r"site\.json", "site"),
        (r"categories(\.json)?", "categories"),
        (r"(?:latest)?(\.json)?", "latest"),
        (r"c/((?:[^/]+/)*?)(\d+)(/l/latest)?(\.json)?", "category"),
        (r"t/(\d+)/posts\.json", "posts"),
        (r"t/(?:[^/]*[^/\d][^/]*/)?(\d+)(?:/(\d+))?(\.json)?", "topic"),
    )
    FORBIDDEN = ("admin/", "search", "session", "my", "g", "tag/*/l", "t/*/*.rss", "c/*.rss")
    API = "*.json"

    def __init__(self, forum, folder="/", *, lazy=False, mega=10_000):
        super().__init__(forum, folder)
        self.lazy, self.mega = lazy, mega
        self.about, self.muted, self.top_first = {}, set(), set()

    def describe_boards(self):
        """Give each category its pinned "About" topic."""
        for board in self.forum.boards.values():
            self.about[board] = self.forum.new_thread(board, f"About {board.name}", pinned=True)

    def quote(self, post, text):
        return (
            f'<aside class="quote no-group" data-username="{post.name}" data-topic="1">'
            f'<div class="title"><div class="quote-controls"></div><img class="avatar" alt=""'
            f' src="/a.png"> {post.name}:</div><blockquote><p>{text}</p></blockquote></aside>'
        )

    def board_path(self, board):
        return f"c/{'/'.join(words.slug(one.name) for one in board.path())}/{board.id}"

    def thread_path(self, thread):
        return f"t/{words.slug(thread.title)}/{thread.id}"

    def site(self, query):
        categories = [] if self.lazy else [self._category(b) for b in self.forum.boards.values()]
        data = {"post_action_types": [], "categories": categories}
        return self.json(data | ({"lazy_load_categories": True} if self.lazy else {}))

    def categories(self, query, as_json):
        if not as_json:
            return discourse_pages.categories(self)
        top = self.forum.top
        if self.lazy:
            start = (query.number("page", 1) - 1) * CATEGORIES
            top = top[start : start + CATEGORIES]
            top += [child for board in top for child in board.children[:SUBCATEGORIES]]
        nested = not self.lazy and query.text("include_subcategories") == "true"
        return self.json({"category_list": {"categories": [self._tree(b, nested) for b in top]}})

    def latest(self, query, as_json):
        threads = [
            thread
            for thread in by_activity(self.forum.threads.values())
            if thread.board not in self.muted and self.about.get(thread.board) is not thread
        ]
        return self._list(query, threads, "latest", as_json)

    def category(self, query, slugs, number, latest, as_json):
        board = self.forum.boards[int(number)]
        path = self.board_path(board)
        if f"c/{slugs}{number}" != path:
            rest = "&".join(f"{name}={query.text(name)}" for name in query)
            return self.redirect(f"{path}{latest or ''}{as_json or ''}?{rest}".rstrip("?"))
        boards = [board] if query.text("no_subcategories") == "true" else board.family()
        threads = by_activity([thread for one in boards for thread in one.threads], pins=True)
        if board in self.top_first and not latest:
            threads = [thread for thread in threads if len(thread.posts) > 3]
        return self._list(query, threads, path, as_json, board)

    def _list(self, query, threads, path, as_json, board=None):
        page = query.number("page", 0)
        threads = threads[page * TOPICS : (page + 1) * TOPICS]
        more = f"{self.folder}{path}?page={page + 1}" if len(threads) == TOPICS else None
        if not as_json:
            return discourse_pages.topics(self, threads, more, board)
        data = {"per_page": TOPICS, "topics": [self._row(thread) for thread in threads]}
        data |= self._badges(threads) | ({"more_topics_url": more} if more else {})
        return self.json({"users": [], "topic_list": data})

    def topic(self, query, number, near, as_json):
        thread = self.forum.threads[int(number)]
        entries, page = self.visible(thread), max(1, query.number("page", 1))
        start = (page - 1) * POSTS
        if start >= len(entries):
            last = (len(entries) - 1) // POSTS + 1
            return self.redirect(f"{self.thread_path(thread)}{as_json or ''}?page={last}")
        if near:
            index = min(range(len(entries)), key=lambda at: abs(entries[at].number - int(near)))
            start = max(0, min(index - POSTS // 4, len(entries) - POSTS))
        shown = entries[start : start + POSTS]
        if not as_json:
            return discourse_pages.topic(self, thread, shown, shown[-1] is not entries[-1], page)
        stream = {"stream": [entry.id for entry in entries]}
        stream = {"isMegaTopic": True} if len(entries) >= self.mega else stream
        stream["posts"] = [self._post(thread, entry) for entry in shown]
        data = {"post_stream": stream, "chunk_size": POSTS}
        return self.json(data | self._row(thread) | self._badges([thread]))

    def posts(self, query, number):
        thread, ids = self.forum.threads[int(number)], set(map(int, query["post_ids[]"]))
        posts = [self._post(thread, entry) for entry in self.visible(thread) if entry.id in ids]
        return self.json({"post_stream": {"posts": posts}, "id": thread.id})

    def _badge(self, board):
        badge = {"id": board.id, "name": board.name, "slug": words.slug(board.name)}
        return badge | ({"parent_category_id": board.parent.id} if board.parent else {})

    def _badges(self, threads):
        boards = {board: None for thread in threads for board in thread.board.path()}
        return {"categories": list(map(self._badge, boards))} if self.lazy else {}

    def _category(self, board):
        about = self.about.get(board)
        threads = [thread for thread in board.threads if thread is not about]
        return self._badge(board) | {
            "description_text": f"All about {board.name}.",
            "topic_count": len(threads),
            # A daily job counts these, so new replies do not show.
            "post_count": len(threads) * 3,
            "topic_url": about and self.folder + self.thread_path(about),
            "default_view": "top" if board in self.top_first else None,
        }

    def _tree(self, board, nested):
        below = {"subcategory_ids": [child.id for child in board.children]}
        if nested:
            below["subcategory_list"] = [self._tree(child, nested) for child in board.children]
        return self._category(board) | below

    def _row(self, thread):
        entries = self.visible(thread)
        return {
            "id": thread.id,
            "title": thread.title,
            "slug": words.slug(thread.title),
            "posts_count": len(entries),
            "highest_post_number": entries[-1].number,
            "last_posted_at": iso(entries[-1].at),
            "bumped_at": iso(thread.last.at),
            "pinned": thread.pinned,
            "last_poster_username": thread.last.name,
            "category_id": thread.board.id,
        }

    def _post(self, thread, entry):
        post = entry.post
        data = {"id": entry.id, "post_number": entry.number, "topic_slug": words.slug(thread.title)}
        data["created_at"] = data["updated_at"] = iso(entry.at)
        if post is None:
            notice = "<p>This topic was closed.</p>"
            return data | {"post_type": 3, "username": "system", "cooked": notice}
        return data | {
            "post_type": 1,
            "username": post.name,
            "cooked": self.html(post),
            "version": post.edits + 1,
            "updated_at": iso(post.edited_at or post.at),
            "reply_to_post_number": post.quoted and self.number_of(post.quoted),
            "actions_summary": [{"id": 2, "count": post.id % 3}] if post.id % 3 else [],
            "hidden": False,
        }
