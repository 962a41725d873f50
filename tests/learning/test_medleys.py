"""Themes put together from many small choices of markup, each crawled with no configuration."""

from pathlib import Path

import pytest

from tests.learning.medleys import crawl
from tests.support.forum.themes.medley import AXES, Recipe

SEEDS = range(30)
OPTIONS = [f"{axis}={option}" for axis, options in AXES.items() for option in list(options)[1:]]
# Choices that are hard only together.
COMBINATIONS = Path(__file__).with_name("medleys.txt").read_text().splitlines()


@pytest.mark.parametrize("recipe", OPTIONS + COMBINATIONS)
def test_every_post_is_exact(recipe):
    assert crawl(Recipe.parse(recipe)).faults == []


def test_most_random_themes_are_crawled_well():
    failed = [seed for seed in SEEDS if not crawl(Recipe.random(seed)).is_good]
    assert len(failed) <= 0.15 * len(SEEDS), failed


def test_a_signature_that_is_learned_between_two_readings_is_no_edit():
    recipe = Recipe.parse("seed=302 classes=none row_last=phrase tags=yes signature=after")
    assert crawl(recipe).lost == []


def test_no_paragraph_is_lost_where_bare_buttons_follow_them():
    recipe = Recipe.parse(
        "seed=1235 classes=none post=one_row body=bare paragraphs=div buttons=list"
    )
    assert crawl(recipe).lost == []
