"""A theme put together from one option on each of many axes of markup.

site = build(Recipe.parse("rows=cards signature=underscores chat=top"))
site = build(Recipe.random(7))
"""

from tests.support.forum.themes.medley.recipe import AXES, Recipe
from tests.support.forum.themes.medley.site import build
from tests.support.forum.themes.medley.theme import Medley

__all__ = ["AXES", "Medley", "Recipe", "build"]
