"""Gives a test forum a stylesheet, pictures and attachments, and posts with markup of any kind."""

import struct
import zlib

from tests.support.forum import Response, Site

STYLE = b'@import "more.css"; body { background: url(paper.png) }'


def png(width=160, height=100, colour=(0, 114, 178)):
    def chunk(kind, data):
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    pixels = zlib.compress((b"\0" + bytes(colour) * width) * height)
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


class IllustratedSite(Site):
    def __init__(self, forum, **options):
        super().__init__(forum, **options)
        self._markup = {}
        self.headers = {}
        """Sent with every page."""
        self.files = {
            "/skin/main.css": Response(200, {"Content-Type": "text/css"}, STYLE),
            "/skin/more.css": Response(200, {"Content-Type": "text/css"}, b"p { margin: 0 }"),
        }

    def reply(self, thread, markup, text="Have a look at this.", **options):
        """A post whose markup the forum passes on as it stands."""
        mark = f"MARKUP{len(self._markup)}X"
        self._markup[mark.encode()] = markup.encode()
        return self.forum.reply(thread, f"{text} {mark}", **options)

    def respond(self, target):
        if target in self.files:
            return self.files[target]
        if target.endswith(".png") and "missing" not in target:
            return Response(200, {"Content-Type": "image/png"}, png())
        response = super().respond(target)
        body = response.body.replace(
            b"</head>", b'<link rel=stylesheet href="/skin/main.css"></head>'
        )
        for mark, markup in self._markup.items():
            body = body.replace(mark, markup)
        return response._replace(headers=response.headers | self.headers, body=body)
