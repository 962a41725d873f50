import json

import pytest

from forumspider.corrections.file import corrections_in, profile_text
from forumspider.engines.registry import shipped
from forumspider.failures import CrawlError, Outcome
from forumspider.pages.profile import Count

BASE = shipped("vanilla")
CLEAN = '{\n"posts": [{"author": ".who", "remove": [".ad"]}]\n}'


def corrected(text):
    return corrections_in(text).over(BASE)


def test_a_partial_rule_amends_the_one_at_its_place():
    first, second = corrected(CLEAN).posts
    assert (first.author, first.record, second) == (".who", BASE.posts[0].record, BASE.posts[1])


def test_a_whole_rule_replaces_the_section():
    [rule] = corrected('{"posts": [{"record": "li", "body": "p"}]}').posts
    assert rule.author is None


def test_short_forms():
    profile = corrected('{"threads": {"posts": ".n"}, "title": null, "dates": {"order": "DMY"}}')
    assert profile.threads[0].posts == Count(selector=".n")
    assert (profile.title, profile.dates.order) == (None, "dmy")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n\r\n"),
        "# My forum\r// tried on Monday\r" + CLEAN,
        CLEAN.replace("posts", "Posts").replace("author", "AUTHOR "),
        '{"posts": {"author": ".who", "remove": ".ad", "span": "1"}}',
    ],
)
def test_as_people_save_it(text):
    assert corrected(text) == corrected(CLEAN)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"posts": [{"autor": "b"}]}', "unknown key 'autor' in posts[0]; the nearest is 'author'"),
        ('{"dates": {"tz": "UTC"}}', "unknown key 'tz' in dates"),
        ('{"posts": [{"body": "div..x"}]}', "selector at posts[0].body: 'div..x'"),
        ('{"title": "a[href"}', "selector at title: 'a[href'"),
        ('{"title": "//h1"}', "selector at title: '//h1'"),
        ('{"title": ""}', "selector at title: ''"),
        ('{"thread_id": ["t=(\\\\d+"]}', "regular expression at thread_id[0]"),
        ('{"title": {"selector": "h1", "pattern": "x"}}', "captures nothing at title.pattern"),
        ('{"thread_id": ["t=(\\d+)"]}', "line 1: write each backslash twice"),
        ('{\n"title": "h1",\n}', "line 3: remove the comma"),
        ('My forum\n{"title": "h1"}', "line 1: it should begin with {"),
        ('{"title": "h1", "title": "h2"}', "'title' twice"),
        ('{"posts": [{"span": "two"}]}', "posts[0].span"),
        ('{"posts": [{}, {}, {"body": "p"}]}', "posts[2]: Object missing required field `record`"),
        ('{"dates": {"zone": "Mars/Olympus"}}', "Mars/Olympus"),
        ('{"dates": {"order": "day first"}}', "dates.order; give one of dmy, mdy, ymd"),
        ('{"home": "forum.test"}', "no web address at home"),
        ("[]", "should be an object"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_mistake_is_named(text, words):
    with pytest.raises(CrawlError) as caught:
        corrected(text)
    assert caught.value.outcome is Outcome.BAD_ARGUMENT
    assert words in str(caught.value)


def test_the_text_is_plain_json():
    assert json.loads(profile_text(BASE))["name"] == "vanilla"


def test_a_label_is_words_and_no_selector():
    assert corrected('{"posts": {"labels": "Posted by:"}}').posts[0].labels == ("Posted by:",)
