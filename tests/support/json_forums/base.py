"""What the three engines' sites share. They work with the test forum's Server and Fetcher."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from email.utils import format_datetime
from html import escape
from itertools import count
from urllib.parse import parse_qs

from tests.support.forum import Response, words
from tests.support.forum.model import Post
from tests.support.forum.settings import Settings

PICTURE = '<p><img src="/pictures/{}.png" alt=""></p>'


@dataclass(eq=False)
class Entry:
    """A place in a thread. It keeps its number when others are deleted."""

    id: int
    number: int
    at: datetime
    post: Post | None
    """None for an event, such as "closed"."""


class Query(dict):
    def number(self, name, default):
        return int(self.get(name, [default])[0])

    def text(self, name):
        return self.get(name, [None])[0]


class JsonSite:
    ROUTES = ()
    """(pattern, method name). A method gets the query and the pattern's groups."""
    FORBIDDEN = ()
    """By the engine's default robots.txt."""
    API = ""
    """The robots.txt pattern that closes the API."""
    JSON = "application/json; charset=utf-8"

    def __init__(self, forum, folder="/"):
        self.forum, self.settings = forum, Settings(folder=folder)
        self.forbidden = list(self.FORBIDDEN)
        self.origin = "http://forum.test"
        """As its settings have it, which may be out of date."""
        self._entries, self._event_ids = {}, count(900_001)

    @property
    def folder(self):
        return self.settings.folder

    @property
    def date(self):
        return format_datetime(self.forum.now, usegmt=True)

    def place(self, target):
        return None

    def is_api(self, target):
        return ".json" in target or target.startswith(f"{self.folder}api/")

    def forbid_api(self):
        self.forbidden.append(self.API)

    def respond(self, target):
        if target == "/robots.txt":
            rules = "".join(f"Disallow: {self.folder}{path}\n" for path in self.forbidden)
            return self.send(f"User-agent: *\n{rules}", "text/plain")
        path, _, query = target.partition("?")
        if f"{path}/".startswith(self.folder):
            for pattern, name in self.ROUTES:
                if match := re.fullmatch(pattern, path[len(self.folder) :]):
                    try:
                        return getattr(self, name)(Query(parse_qs(query)), *match.groups())
                    except LookupError:
                        break
        return self.send('{"errors":["not found"]}', self.JSON, 404)

    def send(self, text, media_type="text/html; charset=utf-8", status=200):
        return Response(status, {"Content-Type": media_type}, text.encode())

    def json(self, data):
        return self.send(json.dumps(data, ensure_ascii=False), self.JSON)

    def redirect(self, path):
        return Response(301, {"Location": self.folder + path})

    def entries(self, thread):
        """Deleted posts included."""
        entries = self._entries.setdefault(thread.id, [])
        known = {entry.id for entry in entries}
        for post in thread.posts:
            if post.id not in known:
                entries.append(Entry(post.id, len(entries) + 1, post.at, post))
        return entries

    def visible(self, thread):
        return [entry for entry in self.entries(thread) if not self.is_deleted(entry)]

    def is_deleted(self, entry):
        return entry.post is not None and entry.id not in self.forum.posts

    def number_of(self, post):
        return next(entry.number for entry in self.entries(post.thread) if entry.post is post)

    def add_event(self, thread):
        entries = self.entries(thread)
        entries.append(Entry(next(self._event_ids), len(entries) + 1, self.forum.now, None))

    def delete(self, post):
        self.entries(post.thread)
        self.forum.delete(post)

    def html(self, post):
        own = "\n".join(f"<p>{escape(part)}</p>" for part in post.text.split("\n\n"))
        quote = self.quote(post.quoted, escape(post.quote)) if post.quoted else ""
        return quote + (own if post.text else PICTURE.format(words.mark(post.id)))


def by_activity(threads, pins=False):
    return sorted(threads, key=lambda one: (pins and one.pinned, one.last.at, one.id), reverse=True)


def iso(at):
    return at.strftime("%Y-%m-%dT%H:%M:%S.250Z")


def script(element_id, data):
    text = json.dumps(data).replace("<", "\\u003C")
    return f'<script id="{element_id}" type="application/json">{text}</script>'
