"""The figures of `parse_page` on saved pages of real forums do not fall."""

from pathlib import Path

import pytest

from benchmarks.pages import scores

PAGES = Path(__file__).parents[2] / "shared" / "pages"
TARGETS = {
    "posts_f1": 0.97,
    "author_accuracy": 0.95,
    "year_accuracy": 0.97,
    "main_text_f1": 0.82,
    "type_accuracy": 0.97,
    "threads_precision": 0.98,
    "threads_recall": 0.98,
    "boards_precision": 0.9,
    "boards_recall": 0.95,
    "next_accuracy": 0.97,
}


@pytest.mark.skipif(not PAGES.is_dir(), reason="the labelled pages are not beside the checkout")
def test_labelled_pages_are_read_to_the_targets():
    figures = scores(PAGES, None)
    for part in ("held out", "all"):
        assert {
            name: figures[part][name] for name in TARGETS if figures[part][name] < TARGETS[name]
        } == {}
