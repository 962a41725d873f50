import pytest

from tests.topics.forums import (
    ABSENT,
    LAYOUTS,
    THREADS,
    forum_of,
    measure,
    site_of,
    titles,
    titles_on,
)
from tests.visits.bench import Bench
from tests.visits.plain import PlainSite

LEAST = {"a board each": (0.95, 0.95), "strays in a lounge": (0.85, 0.85)}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_thirty_queries_in_several_languages(model, layout):
    recall, precision, requests = measure(layout, model)
    least_recall, least_precision = LEAST.get(layout, (0.75, 0.75))
    assert recall >= least_recall
    assert precision >= least_precision
    # With no board's counts to vouch for it, the list is read twice: a sixth of a whole crawl.
    assert requests <= (0.45 if layout == "no boards" else 1 / 3)


@pytest.mark.parametrize("layout", ["a board each", "no boards"])
@pytest.mark.parametrize("topic", ABSENT)
def test_a_subject_that_the_forum_lacks_brings_nothing(model, layout, topic):
    assert not Bench(site_of(layout), model=model).visit(topic=topic).feed


def test_a_forum_that_is_all_on_the_topic_is_taken_whole(model):
    site = site_of("no boards", [one for one in THREADS if one[0] == "Under the stars"])
    assert titles(Bench(site, model=model).visit(topic="astronomy")) == titles_on("Under the stars")


def test_each_subject_of_a_topic_is_found(model):
    result = Bench(site_of("a board each"), model=model).visit(topic="stargazing, pets")
    assert titles(result) == titles_on("Under the stars", "Four paws")


def test_a_subject_narrower_than_its_board_takes_only_its_threads(model):
    hobbies = ("The allotment", "The bakehouse", "Four paws")
    threads = [("Home life" if one[0] in hobbies else one[0], *one[1:]) for one in THREADS]
    found = titles(Bench(PlainSite(forum_of(threads)), model=model).visit(topic="tomatoes"))
    assert {title for title in titles_on(*hobbies) if "omato" in title} <= found
    assert found < titles_on("The allotment")
    assert len(found) <= 5


def test_a_word_that_the_model_misreads_is_taken_as_the_site_means_it(model):
    found = titles(Bench(site_of("a board each"), model=model).visit(topic="sourdough"))
    assert "Sourdough starter smells of acetone" in found
    assert found <= titles_on("The bakehouse")


def test_a_name_that_the_model_does_not_know_is_matched_as_a_word(model):
    site = site_of("mixed")
    site.forum.new_thread(site.forum.open_boards[0], "Is the Zorblax any good?", text="I wonder.")
    assert titles(Bench(site, model=model).visit(topic="zorblax")) == {"Is the Zorblax any good?"}


def test_only_threads_yet_to_be_judged_need_the_model(model):
    site = site_of("a board each")
    bench, forum = Bench(site, model=model), site.forum
    bench.visit(topic="bicycle repair")
    asked = model.asked
    forum.advance(hours=2)
    forum.reply(forum.open_boards[0].threads[0], "Fixed it.")
    assert len(bench.visit().feed) == 1
    assert model.asked == asked
    lounge = forum.open_boards[-2]
    forum.new_thread(
        lounge, "Fixing a bike's flat tyre on tour", text="I patch the bicycle's tube."
    )
    forum.new_thread(lounge, "Ferry to Crete", text="How long is the crossing?")
    assert titles(bench.visit()) == {"Fixing a bike's flat tyre on tour"}


def test_installing_the_extra_brings_what_words_had_missed(model):
    bench = Bench(site_of("a board each"))
    assert not bench.visit(topic="astronomy").feed
    bench.model = model
    assert titles(bench.visit()) == titles_on("Under the stars")
