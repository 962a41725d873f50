"""An empty shell and a JSON API, drawn by React with no `href` and opaque class names."""

import json
import re
from pathlib import Path

from tests.support.forum.listings import paged
from tests.support.scripted.base import ScriptForum, text
from tests.support.scripted.npm import react

STYLE = """body{font:15px sans-serif} .x9a{font-size:18px;font-weight:600} .q2w{height:260px}
.v8p{height:900px;overflow-y:auto;position:relative} @font-face{font-family:f;src:url(/f.woff2)}
h1{font-family:f} .k3j{border-top:1px solid #ccc;padding:8px}"""


class ReactForum(ScriptForum):
    """`routing` is memory, history or hash; `paging` is pager, more, scroll or virtual."""

    script = "app.js"

    def __init__(self, site, routing="memory", paging="pager", deep_links=True):
        super().__init__(site)
        self.options, self.deep_links = {"routing": routing, "paging": paging}, deep_links
        self.library = react()

    def answer(self, request):
        target = request.target
        if request.method != "GET" or target.startswith("/api/do/"):
            self.side_effects.append(target)
            return text("{}", "application/json")
        if found := re.fullmatch(r"/api/(home|room|talk)/(\d+)/(\d+)", target):
            view = getattr(self, f"_{found[1]}")(int(found[2]), int(found[3]))
            return text(json.dumps(view), "application/json")
        if target == "/react.js":
            return text(self.library, "text/javascript")
        if target == "/app.js":
            return text(Path(__file__).with_name(self.script).read_text(), "text/javascript")
        if target != "/" and not self.deep_links:
            return text("<title>404</title>Not found", status=404)
        return text(
            f'<!DOCTYPE html><html lang="en"><head><title>Loading</title><style>{STYLE}</style>'
            f'</head><body><div id="root"></div><script>OPTIONS = {json.dumps(self.options)}'
            '</script><script src="/react.js"></script><script src="/app.js"></script>'
            "</body></html>"
        )

    def _home(self, *_):
        forum = self.site.forum
        return {"title": forum.name, "boards": self._boards(forum.top), "items": [], "pages": 1}

    def _room(self, number, page):
        board = self.site.forum.boards[number]
        pages = self.site.listings.pages(board)
        items = [
            {
                "id": row.thread.id,
                "title": row.thread.title,
                "starter": row.thread.posts[0].name,
                "replies": len(row.thread.posts) - 1,
                "last": _time(row.thread.last.at),
            }
            for row in pages[page - 1]
        ]
        boards = self._boards(board.children)
        return {"title": board.name, "boards": boards, "items": items, "pages": len(pages)}

    def _talk(self, number, page):
        thread = self.site.forum.threads[number]
        pages = paged(thread.posts, self.site.settings.posts_per_page)
        items = [
            {
                "id": post.id,
                "author": post.name,
                "at": _time(post.at),
                "text": post.text.split("\n\n"),
                "quote": post.quoted and [post.quoted.name, post.quote],
            }
            for post in pages[page - 1]
        ]
        board = {"id": thread.board.id, "name": thread.board.name}
        return {"title": thread.title, "board": board, "items": items, "pages": len(pages)}

    def _boards(self, boards):
        totals = [(board, self.site.listings.totals(board)) for board in boards]
        return [
            {"id": board.id, "name": board.name, "threads": total.threads, "posts": total.posts}
            for board, total in totals
        ]


class MenuForum(ReactForum):
    """The same API drawn by hand: boards in a pop-up menu, bare tables, one listener, a delay."""

    script = "menu.js"


def _time(at):
    return f"{at:%d %b %Y, %H:%M}"
