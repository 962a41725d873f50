"""What must stay out of an archive, which is made to be handed on."""

import re
from collections.abc import Iterable
from hashlib import sha256

from scrapy.http.headers import Headers

from forumspider.fetching.guest import Guest, split_password

_SECRET_HEADER = re.compile(rb"cookie|auth|token|csrf|xsrf|session|secret|api-?key", re.IGNORECASE)
# Shorter values, and plain words or numbers, are settings and names, which posts may hold too.
_TOKEN = re.compile(r"(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{16,}", re.ASCII)


class Scrubber:
    """Forums repeat their session cookie in links. A stand-in of its shape keeps those alike."""

    def __init__(self, guest: Guest) -> None:
        values = (cookie.value or "" for cookie in guest.jar)
        tokens = {token for value in values for token in _tokens(value)}
        self._stand_ins = [(token.encode(), _stand_in(token)) for token in sorted(tokens)]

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
