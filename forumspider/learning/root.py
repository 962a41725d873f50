"""The folder that holds a forum."""

from collections.abc import Iterable
from posixpath import commonpath

from forumspider.urls import target_of


def root_of(urls: Iterable[str]) -> str:
    """The deepest folder that all the URLs lie in."""
    folders = [target_of(url).partition("?")[0].rpartition("/")[0] or "/" for url in urls]
    return commonpath(folders).rstrip("/") + "/"
