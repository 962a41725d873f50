"""The site that a recipe describes."""

from datetime import timedelta

from tests.support.forum import Site, generate
from tests.support.forum.themes.medley.theme import Medley

_SETTINGS = ("addresses", "language", "posts_per_page", "threads_per_page")


def build(recipe) -> Site:
    categories = 2 if recipe["categories"] else 0
    forum = generate(
        recipe.seed, boards=4, categories=categories, pinned=2, oddities=recipe["oddities"]
    )
    for post in list(forum.posts.values())[::11]:
        post.edited_at = min(post.at + timedelta(hours=3), forum.now)
    return Site(forum, theme=Medley(recipe), **{name: recipe[name] for name in _SETTINGS})
