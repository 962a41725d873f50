"""The shapes that forums take, each as a site of its own: `build("tables")`."""

from tests.support.forum.addresses import InBareQuery, InQuery
from tests.support.forum.languages import AMERICAN, BRITISH, FRENCH, GERMAN, JAPANESE, RUSSIAN
from tests.support.forum.seeding import generate
from tests.support.forum.site import Site
from tests.support.forum.themes.questions import Questions
from tests.support.forum.themes.tables import Tables
from tests.support.forum.themes.tree import Tree

ONE_BOARD = {"boards": 1, "depth": 1}
FEW_POSTS = {"threads": 20, "replies": (0, 1, 2, 4, 7)}

# name: (arguments of `generate`, fields of Settings)
SHAPES = {
    "plain": ({}, {}),
    "categories": ({"categories": 2, "boards": 5}, {"machine_times": True, "folder": "/forum/"}),
    "deep-sub-boards": ({"depth": 5}, {"past_the_end": "missing"}),
    "sub-boards-not-summed-up": ({"depth": 4}, {"sums_up": False}),
    "boards-in-a-menu": ({}, {"home": "menu"}),
    "blog-home": ({}, {"home": "blog"}),
    "flat-home": ({}, {"home": "latest", "times": "ago"}),
    "threads-in-several-lists": ({}, {"latest_list": True, "lists_sub_boards_threads": True}),
    "no-boards": (ONE_BOARD, {"home": "boardless"}),
    "one-post-threads": ({"replies": (0,)}, {}),
    "tables": ({"categories": 2}, {"theme": Tables(), "addresses": InQuery()}),
    "tables-without-post-ids": ({}, {"theme": Tables(), "post_ids": False, "language": BRITISH}),
    "own-opening-post": ({}, {"theme": Questions()}),
    "threaded": (FEW_POSTS, {"theme": Tree(), "addresses": InQuery()}),
    "threaded-folded": (FEW_POSTS, {"theme": Tree(unfolded=False)}),
    "threaded-no-boards": (FEW_POSTS | ONE_BOARD, {"theme": Tree(), "home": "boardless"}),
    "bare-query": ({}, {"addresses": InBareQuery(), "folder": "/talk/"}),
    "no-post-ids": ({}, {"post_ids": False}),
    "session-ids": ({}, {"addresses": InQuery(";"), "session_parameter": "wicket"}),
    "session-ids-after-paths": ({}, {"session_parameter": "k7", "links": "relative"}),
    "base-href": ({}, {"links": "base", "folder": "/club/board/"}),
    "month-first": ({}, {"language": AMERICAN, "times": "today", "timezone": "America/Chicago"}),
    "german": ({}, {"language": GERMAN, "times": "today", "timezone": "Europe/Berlin"}),
    "french-latin-1": (
        {},
        {"language": FRENCH, "encoding": "windows-1252", "declared_encoding": "ISO-8859-1"},
    ),
    "russian": (
        {},
        {"language": RUSSIAN, "theme": Tables(), "encoding": "windows-1251", "times": "today"},
    ),
    "japanese": (
        {},
        {"language": JAPANESE, "theme": Questions(), "times": "ago", "timezone": "Asia/Tokyo"},
    ),
    "sorted-by-start": ({}, {"order": "started"}),
    "sorted-by-title": ({}, {"order": "title"}),
    "pins-on-every-page": ({"pinned": 3}, {"pins_on_every_page": True}),
    "past-the-end-is-the-last-page": ({}, {"endless": True, "past_the_end": "last"}),
    "past-the-end-is-page-one": ({}, {"endless": True, "past_the_end": "first"}),
    "past-the-end-is-empty": ({}, {"endless": True, "past_the_end": "empty"}),
}


def build(shape, seed=0, **content) -> Site:
    """A fresh site. `content` overrides the shape's arguments to `generate`."""
    defaults, options = SHAPES[shape]
    return Site(generate(seed, **defaults | content), **options)
