import pytest

from forumspider.failures import CrawlError
from forumspider.watching.arguments import WatchRequest


def test_wishes_go_with_their_site_or_else_to_all():
    assert WatchRequest.parse({"budget": "9", "total_budget": "20"}) == WatchRequest(
        [], {"budget": "9"}, 20
    )
    given = {"site": "https://forum.example/", "budget": "9", "timezone": "UTC"}
    assert WatchRequest.parse(given) == WatchRequest([given], {}, None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"budgte": "5"}, "did you mean 'budget'"),
        ({"budget": "0"}, "no budget"),
        ({"total_budget": "nan"}, "no budget"),
        ({"longest": "5"}, "no span of time"),
        ({"priority": "News"}, "not understood"),
        ({"priority": "News=0"}, "not understood"),
        ({"timezone": "UTC"}, "No forum was named"),
    ],
)
def test_mistakes_are_named(arguments, cause):
    with pytest.raises(CrawlError, match=cause):
        WatchRequest.parse(arguments)
