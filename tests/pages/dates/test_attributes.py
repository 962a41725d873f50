from datetime import UTC, datetime

import pytest
from selectolax.lexbor import LexborHTMLParser

from forumspider.pages.dates import DateFormat, DateReader, machine_date

NOW = datetime(2026, 11, 10, 12, tzinfo=UTC)


def read_node(html, now=NOW, **format):
    node = LexborHTMLParser(html).body.first_child
    return DateReader(DateFormat(order="mdy", **format)).read_node(node, now)


@pytest.mark.parametrize(
    ("html", "expected", "text"),
    [
        (
            '<abbr data-time="1573329057">Nov 9, 2019 at 20:50</abbr>',
            "2019-11-09T19:50:57+00:00",
            "Nov 9, 2019 at 20:50",
        ),
        (
            '<time datetime="2019-11-09T19:50Z" data-time="1573329057">5y</time>',
            "2019-11-09T19:50:57+00:00",
            "5y",
        ),
        (
            '<time datetime="2019-11-09T20:50Z" data-time="1573329057">5y</time>',
            "2019-11-09T20:50:00+00:00",
            "5y",
        ),
        ('<span data-time="1573329057123">5y</span>', "2019-11-09T19:50:57+00:00", "5y"),
        (
            '<p>by Ann <time datetime="2026-03-04T10:00:00+0200">4 March</time></p>',
            "2026-03-04T10:00:00+02:00",
            "4 March",
        ),
        ('<b title="Tue, 03 Mar 2026 16:05:01 GMT">then</b>', "2026-03-03T16:05:01+00:00", "then"),
        ('<p><meta content="2026-03-04T10:00:00.5Z"></p>', "2026-03-04T10:00:00+00:00", ""),
        (
            '<em>发表于 <span title="2026-11-4 20:03:00">6&nbsp;天前</span></em>',
            "2026-11-04T20:03:00",
            "6 天前",
        ),
        (
            '<p><span title="11-09-2026">Yesterday</span>, 11:50 PM</p>',
            "2026-11-09T23:50:00",
            "Yesterday, 11:50 PM",
        ),
        (
            '<span title="11-09-2026">Yesterday</span>, 11:50 PM',
            "2026-11-09T23:50:00",
            "Yesterday, 11:50 PM",
        ),
        ("<p>11-09-2026<span>11:50 PM</span></p>", "2026-11-09T23:50:00", "11-09-2026 11:50 PM"),
        ("<b>11-09-2026</b> <i>11:50 PM</i>", "2026-11-09T23:50:00", "11-09-2026 11:50 PM"),
        (
            '<a title="Broken since 12/03/2025">Jul 09, 2025, 01:13 AM</a>',
            "2025-07-09T01:13:00",
            "Jul 09, 2025, 01:13 AM",
        ),
        (
            '<a title="Edited Mar 5, 2026 4:05 pm">Jan 5, 2026</a>',
            "2026-01-05T00:00:00",
            "Jan 5, 2026",
        ),
        (
            '<a title="Posted Jan 5, 2026 4:05 pm">Jan 5, 2026</a>',
            "2026-01-05T16:05:00",
            "Jan 5, 2026",
        ),
        (
            '<p>Jan 5, 2026 <time datetime="2026-03-05T10:00Z">(edited)</time></p>',
            "2026-01-05T00:00:00",
            "Jan 5, 2026",
        ),
        (
            '<b datetime="0001-01-01T00:00:00Z" data-time="0">Jan 5</b>',
            "2026-01-05T00:00:00",
            "Jan 5",
        ),
    ],
)
def test_reads_an_element(html, expected, text):
    moment = read_node(html)
    assert (moment.at.isoformat(), moment.text, moment.relative) == (expected, text, False)


def test_an_attribute_needs_no_response_time_and_takes_the_sites_zone():
    html = '<span title="11-09-2026">Yesterday</span>, 11:50 PM'
    moment = read_node(html, now=None, zone="+08:00")
    assert (moment.at.isoformat(), moment.precision) == ("2026-11-09T23:50:00+08:00", 60)


def test_a_relative_text_sharpens_an_attribute_that_gives_only_the_day():
    moment = read_node('<span title="11-10-2026">3 hours ago</span>')
    assert (moment.at, moment.precision) == (NOW.replace(hour=9), 3600)


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ({"datetime": "2026-03-04"}, True),
        ({"data-timestamp": "1573329057"}, True),
        ({"title": "5. März 2024 um 14:03"}, True),
        ({"title": "1573329057", "data-id": "1573329057"}, False),
        ({"title": "Broken since 12/03/2025"}, False),
        ({"content": "12", "title": None, "data-time": "90"}, False),
    ],
)
def test_machine_date(attributes, expected):
    assert machine_date(attributes) is expected


def test_a_byline_may_end_in_a_days_name():
    assert read_node("<p>Ann posted this yesterday</p>").text == "yesterday"
    assert read_node("<p>Posted by May</p>") is None


@pytest.mark.parametrize(
    ("attribute", "is_its_time"),
    [
        ('data-content="18 Sep 2026, 11:59"', True),
        ('tooltip="2026-09-18T11:59:00"', True),
        ('data-content="18 Sep 2024, 11:59"', False),
        ('data-edited="18 Sep 2026, 11:59"', False),
    ],
)
def test_an_attribute_of_any_name_sharpens_a_time_that_it_agrees_with(attribute, is_its_time):
    moment = read_node(f"<span {attribute}>1 month ago</span>", datetime(2026, 11, 10, tzinfo=UTC))
    assert moment.text == "1 month ago"
    assert moment.at.isoformat().startswith("2026-09-18T11:59") == is_its_time != moment.relative


def test_an_attribute_that_tells_of_the_edit_yields_to_the_time_of_the_post():
    tip = "<p>Posted Oct 31, 2026 12:55 AM</p><p>Edited Oct 31, 2026 1:12 AM</p>"
    html = f'<div><time datetime="2026-10-31T01:12:20Z">Oct 31, 2026</time>{tip}</div>'
    assert read_node(html).at.isoformat().startswith("2026-10-31T00:55")


@pytest.mark.parametrize(("clock", "day"), [("09:15", 10), ("11:50 pm", 9)])
def test_a_clock_alone_is_of_the_last_day_that_had_it(clock, day):
    moment = read_node(f"<span>{clock}</span>", zone="UTC")
    assert (moment.at.day, moment.text, moment.relative) == (day, clock, True)


def test_a_day_whose_clock_has_the_next_element():
    moment = read_node("<span>Yesterday at</span> <span>06:25 PM</span>", zone="UTC")
    assert moment.at == datetime(2026, 11, 9, 18, 25, tzinfo=UTC)
