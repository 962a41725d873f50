from datetime import datetime

import pytest

from forumspider.failures import CrawlError, Outcome
from forumspider.visits.options import parse_arguments, remember

SITE = {"site": "forum.example.org"}


def test_arguments_as_people_type_them():
    typed = {"timezone": "america/new york", "boards": " Bikes , Bread,", "rate": "0.5"}
    options = parse_arguments(SITE | typed | {"since": "2024-03-01", "until": "2024-03-01"})
    assert options.timezone == "America/New_York"
    assert options.boards == ("Bikes", "Bread")
    assert options.rate == 0.5
    assert options.since == datetime(2024, 3, 1)
    assert options.until == datetime(2024, 3, 1, 23, 59, 59, 999999)
    assert not options.full
    assert parse_arguments(SITE | {"full": "True"}).full


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, "-a site="),
        ({"stie": "forum.example.org"}, "did you mean 'site'?"),
        (SITE | {"colour": "red"}, "the arguments are site, timezone"),
        ({"site": "ftp://forum.example.org"}, "no web address"),
        ({"site": "http://forum.example.org:port/"}, "no web address"),
        ({"site": "my forum"}, "no web address"),
        (SITE | {"timezone": "Europe/Berln"}, "did you mean 'Europe/Berlin'?"),
        (SITE | {"timezone": "../../etc/passwd"}, "no time zone"),
        (SITE | {"timezone": "Europe"}, "no time zone"),
        (SITE | {"since": "03/04/2024"}, "write it as 2024-03-31"),
        (SITE | {"since": "2024-05-01", "until": "2024-04-01T10:00+02:00"}, "later than until"),
        (SITE | {"rate": "0"}, "requests a second"),
        (SITE | {"rate": "nan"}, "requests a second"),
        (SITE | {"full": "maybe"}, "full=1"),
    ],
)
def test_a_mistake_gets_one_sentence(arguments, words):
    with pytest.raises(CrawlError) as caught:
        parse_arguments(arguments)
    assert caught.value.outcome is Outcome.BAD_ARGUMENT
    assert words in str(caught.value)
    assert "\n" not in str(caught.value)


def test_only_an_explicit_argument_changes_what_is_remembered():
    stored = {"since": "2024-01-01", "rate": "2", "boards": "Bikes"}
    given = SITE | {"since": "", "rate": "3", "full": "1"}
    assert remember(stored, given) == {"rate": "3", "boards": "Bikes"}
