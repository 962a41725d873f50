"""What must stay out of an archive, which is made to be handed on."""

import re
from collections.abc import Iterable
from hashlib import sha256

from scrapy.http import Response
from scrapy.http.headers import Headers

from forumspider.console.text import known_secrets
from forumspider.fetching.guest import Guest
from forumspider.urls.passwords import split_password

_SECRET_HEADER = re.compile(rb"cookie|auth|token|csrf|xsrf|session|secret|api-?key", re.IGNORECASE)
# Shorter values, and plain words or numbers, are settings and names, which posts may hold too.
_TOKEN = re.compile(r"(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{16,}", re.ASCII)
_SHORTEST_PASSWORD = 8
"""A shorter one is likely a word, which the gaps in other people's posts would give away."""


class Scrubber:
    """Forums repeat their session cookie in links. A stand-in of its shape keeps those alike."""

    def __init__(self, guest: Guest, source: object = None) -> None:
        """`source` is the response, whose cookies the jar may have dropped by now."""
        values = [cookie.value or "" for cookie in guest.jar]
        if isinstance(source, Response) and source.request:
            sent = source.request.headers.getlist(b"Cookie")
            given = (line.partition(b";")[0] for line in source.headers.getlist(b"Set-Cookie"))
            pairs = (pair for line in (*sent, *given) for pair in line.split(b";"))
            values += [pair.partition(b"=")[2].decode("latin-1") for pair in pairs]
        tokens = {token for value in values for token in _tokens(value)}
        passwords = {*known_secrets(), *(guest.login or ())[1:]} - tokens
        self._stand_ins = [
            *((one.encode(), b"***") for one in passwords if len(one) >= _SHORTEST_PASSWORD),
            *((token.encode(), _stand_in(token)) for token in tokens),
        ]
        self._stand_ins.sort(key=lambda pair: (-len(pair[0]), pair[0]))

    def data(self, data: bytes) -> bytes:
        for token, stand_in in self._stand_ins:
            data = data.replace(token, stand_in)
        return data

    def text(self, text: str) -> str:
        return self.data(text.encode(errors="replace")).decode()

    def url(self, url: str) -> str:
        return self.text(split_password(url)[0])

    def headers(self, headers: Headers) -> list[tuple[str, str]]:
        return [
            (name.decode("ascii", "replace"), self.data(value).decode("latin-1"))
            for name, values in headers.items()
            if not _SECRET_HEADER.search(name)
            for value in values
        ]


def _tokens(value: str) -> Iterable[str]:
    parts = re.split(r"%[0-9A-Fa-f]{2}|[^\w-]", value[:4096])
    return filter(_TOKEN.fullmatch, parts)


def _stand_in(token: str) -> bytes:
    code = sha256(token.encode()).hexdigest()
    return (code * (len(token) // len(code) + 1))[: len(token)].encode()
