"""Give it a forum's address and get every post, clean and once."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from forumspider.api import read_posts, search_posts
    from forumspider.parsing import parse_page

__all__ = ["parse_page", "read_posts", "search_posts"]
__version__ = "0.1.0"

# Loaded on first use, since every command imports this package.
_HOMES = {
    "parse_page": "forumspider.parsing",
    "read_posts": "forumspider.api",
    "search_posts": "forumspider.api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
