"""The test forum as Discourse, Flarum and NodeBB serve theirs, after each engine's source."""

from tests.support.json_forums.discourse import Discourse
from tests.support.json_forums.flarum import Flarum
from tests.support.json_forums.nodebb import Nodebb

__all__ = ["Discourse", "Flarum", "Nodebb"]
