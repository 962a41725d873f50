"""URLs as forums write them."""

from forumspider.urls.parts import host_of, resolve, target_of, without_fragment
from forumspider.urls.sessions import SessionIds

__all__ = ["SessionIds", "host_of", "resolve", "target_of", "without_fragment"]
