"""A test forum with more links on its pages, and with what they lead to."""

from html import escape

from tests.support.forum import Response, Site, generate
from tests.support.forum.addresses import InPath, Place


def small_forum(seed=0):
    return generate(seed, boards=2, depth=1, threads=12, replies=(0, 2, 23))


def plain_page(*links, text="Nothing here."):
    anchors = "".join(f'<a href="{escape(link)}">more</a> ' for link in links)
    html = f"<html><head><title>Site</title></head><body><p>{text}</p>{anchors}</body></html>"
    return Response(200, {"Content-Type": "text/html; charset=utf-8"}, html.encode())


class Overgrown(Site):
    """`markup(target)` goes at the foot of the forum's pages. `serve(target)` answers first."""

    def __init__(self, forum, markup=lambda target: "", serve=lambda target: None, **options):
        super().__init__(forum, **options)
        self._markup, self._serve = markup, serve

    def respond(self, target):
        if extra := self._serve(target):
            return extra
        response = super().respond(target)
        foot = f"<footer>{self._markup(target)}</footer></body>".encode()
        return response._replace(body=response.body.replace(b"</body>", foot))


class SlugsOnly(InPath):
    """`talk/some-title/page-2`: a title is all that names a board or thread."""

    def __init__(self):
        self._ids = {}

    def spell(self, place, size):
        if place.kind not in ("board", "thread"):
            return super().spell(place, size)
        path = f"{self.name(place.kind)}/{place.slug}/"
        self._ids[path] = place.kind, place.id
        return path + (f"page-{place.page}" if place.page > 1 else "")

    def read(self, target, sizes):
        path, _, page = target.partition("page-")
        if path in self._ids:
            return Place(*self._ids[path], int(page or 1))
        return super().read(target, sizes)
