"""What the script forums share."""

import time

from tests.support.forum import Response, Server, Site, generate


class ScriptForum:
    def __init__(self, site):
        self.site = site
        self.side_effects = []
        self.latency = 0
        self.fault = None

    def serve(self, host="127.0.0.1"):
        return Server(self.site, host, fault=self._answer)

    def _answer(self, request):
        if request.target == "/robots.txt":
            return None
        time.sleep(self.latency)
        return (self.fault and self.fault(request)) or self.answer(request)

    def answer(self, request):
        raise NotImplementedError


def text(body, media_type="text/html", status=200, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Response(
        status, {"Content-Type": f"{media_type}; charset=utf-8", **headers}, body.encode()
    )


def small_site(boards=2, **options):
    """Few pages, since rendering is slow, but lists and threads of more than one."""
    forum = generate(boards=boards, depth=1, threads=7, replies=(0, 2, 9), oddities=False)
    return Site(forum, threads_per_page=3, posts_per_page=6, **options)
