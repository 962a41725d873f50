"""Measure the learner on forums in random themes.

python -m tests.learning.medleys 0 199            the share of these seeds that is crawled well
python -m tests.learning.medleys 0 199 --shrink   and each failure's fewest choices
python -m tests.learning.medleys "rows=cards"     all that is wrong with one recipe
"""

import argparse
import io
from contextlib import redirect_stdout
from dataclasses import dataclass

from forumspider.failures import CrawlError
from tests.support.forum import Fetcher, differences
from tests.support.forum.themes.medley import Recipe, build
from tests.visits.bench import Bench

FIELDS = ("text", "author", "posted_at", "thread_title", "board", "thread_url")


@dataclass
class Score:
    lost: list[str]
    """Posts that are missing or there twice, and records that are no post."""
    faults: list[str]
    """These too, and every wrong field."""
    exact: float
    """The share of posts that have no fault."""

    @property
    def is_good(self):
        return not self.lost and self.exact >= 0.95

    def __str__(self):
        first = (self.lost or self.faults or [""])[0]
        return f"{len(self.lost)} lost, {self.exact:.0%} exact: {first[:200]}"


def crawl(recipe) -> Score:
    site = build(recipe)
    try:
        feed = Bench(Fetcher(site)).visit().feed
    except CrawlError as error:
        return Score([str(error)], [str(error)], 0)
    quotes = "quoted_text" if recipe.has("quote=nameless") else "quotes"
    with redirect_stdout(io.StringIO()):
        lost = differences(site, feed, fields=())
        faults = differences(site, feed, fields=(*FIELDS, quotes))
    faulty = {fault.partition(" of thread ")[0] for fault in faults}
    return Score(lost, faults, max(0, 1 - len(faulty) / len(site.forum.posts)))


def shrink(recipe, score):
    """Puts axes back to their defaults, many at a time, while the crawl fails in the same way."""
    groups = [list(recipe.choices)]
    while groups:
        axes = groups.pop()
        plainer = recipe.without(axes)
        result = crawl(plainer)
        if not result.is_good and bool(result.lost) == bool(score.lost):
            recipe, score = plainer, result
        elif half := len(axes) // 2:
            groups += [axes[:half], axes[half:]]
    return recipe, score


def measure(seeds, shrinks):
    good = 0
    for recipe in map(Recipe.random, seeds):
        score = crawl(recipe)
        good += score.is_good
        if not score.is_good:
            recipe, score = shrink(recipe, score) if shrinks else (recipe, score)
            print(f'"{recipe}"\n    {score}', flush=True)
    print(f"{good} of {len(seeds)} ({good / len(seeds):.0%}): every post once, at least 95% exact")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("first", help="a seed, or a recipe")
    parser.add_argument("last", type=int, nargs="?")
    parser.add_argument("--shrink", action="store_true")
    arguments = parser.parse_args()
    if arguments.first.isdecimal():
        first = int(arguments.first)
        measure(range(first, max(first, arguments.last or 0) + 1), arguments.shrink)
        return
    recipe = Recipe.parse(arguments.first)
    score = crawl(recipe)
    if arguments.shrink and not score.is_good:
        recipe, score = shrink(recipe, score)
    print(*score.faults, f'"{recipe}"\n    {score}', sep="\n")


if __name__ == "__main__":
    main()
