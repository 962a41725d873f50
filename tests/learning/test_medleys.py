"""Themes put together from many small choices of markup, each crawled with no configuration."""

import pytest

from tests.learning.medleys import crawl
from tests.support.forum.themes.medley import AXES, Recipe

SEEDS = range(30)
OPTIONS = [f"{axis}={option}" for axis, options in AXES.items() for option in list(options)[1:]]
COMBINATIONS = [
    "seed=10 index=two_rows",
    "seed=10 classes=none index=two_rows categories=heading board_last=none",
    "seed=1 language=french oddities=yes opening=on_every_page byline=menu",
    "seed=23 classes=utility starter=avatar row_last=phrase post=two_rows byline=menu",
    "seed=38 classes=none post=two_rows buttons=links",
    "seed=40 post=one_row byline=below subject=all body=bare",
    "seed=42 board_last=time row_last=none teasers=end column=sidebar",
    "seed=50 classes=utility row_counts=none row_last=none latest=top column=sidebar",
    "seed=53 crumbs=parent row_counts=none jump_list=top",
    "seed=58 post=one_row body=bare paragraphs=div",
    "seed=61 classes=terse starter=avatar opening=own byline=wrote subject=first",
    "seed=24 classes=terse language=japanese time=today edit_note=inside",
    "seed=46 addresses=bare heading=h2 teasers=top column=sidebar",
    "seed=54 addresses=slugs crumbs=parent pager=double_arrows categories=link row_counts=none",
    "seed=61 starter=avatar opening=own byline=wrote similar=top",
    "seed=72 board_counts=none board_last=time starter=avatar row_counts=slash row_last=phrase"
    " excerpt=yes opening=own",
    "seed=75 classes=none language=japanese opening=on_every_page member_facts=joined",
    "seed=76 board_counts=none row_counts=none row_last=none excerpt=yes opening=on_every_page",
]


@pytest.mark.parametrize("recipe", OPTIONS + COMBINATIONS)
def test_every_post_is_exact(recipe):
    assert crawl(Recipe.parse(recipe)).faults == []


def test_most_random_themes_are_crawled_well():
    failed = [seed for seed in SEEDS if not crawl(Recipe.random(seed)).is_good]
    assert len(failed) <= 0.15 * len(SEEDS), failed
