from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forumspider.learning.zones import learn_zone
from forumspider.pages.dates import DateFormat, DateReader
from forumspider.pages.document import Document

WINTER = datetime(2026, 11, 10, 12, 0, 20, tzinfo=UTC)
SUMMER = datetime(2026, 7, 10, 12, 0, 20, tzinfo=UTC)


def zone_of(*bodies, now=WINTER):
    documents = [Document("http://forum.test/", f"<h1>Forum</h1>{body}", now) for body in bodies]
    nodes = [node for document in documents for node in document.tree.css("time")]
    return learn_zone(documents, nodes, DateFormat(order="mdy"))


def offsets(zone):
    """In hours, of a January post and a July post."""
    reader = DateReader(DateFormat(zone=zone))
    found = [reader.read(f"5 {month} 2026 12:00", None).at.utcoffset() for month in ("Jan", "Jul")]
    return tuple(None if offset is None else offset / timedelta(hours=1) for offset in found)


@pytest.mark.parametrize(
    ("body", "now", "expected"),
    [
        ("<p>All times are UTC+8</p>", WINTER, (8, 8)),
        ("<p>All times are UTC+8</p>", None, (8, 8)),
        ('<div id="ft"><p>GMT+8, 2026-11-10 20:00<span>, 7 queries</span></div>', WINTER, (8, 8)),
        ("<footer>Kaikki ajat ovat UTC+05:30</footer>", WINTER, (5.5, 5.5)),
        ("<p>All times are GMT +5.5.</p>", WINTER, (5.5, 5.5)),
        ("<p>Alle Zeiten sind UTC+01:00</p>", WINTER, (1, None)),
        ("<p>Alle Zeiten sind UTC+01:00</p>", SUMMER, (None, None)),
        ("<p>All times are UTC</p>", WINTER, (0, None)),
        ('<p>All times are <span title="UTC">UTC</span></p>', WINTER, (0, 0)),
        ('<p>All times are <span title="Europe/Paris">UTC+01:00</span></p>', WINTER, (1, 2)),
        ("<p>All times are GMT -5. The time now is <b>07:00 AM</b>.</p>", WINTER, (-5, None)),
        ("<p>All times are GMT -4. The time now is <b>08:00 AM</b>.</p>", SUMMER, (None, -4)),
        ("<p>All times are GMT -5. The time now is <b>08:00 AM</b>.</p>", SUMMER, (None, -4)),
        ("<p>All times are UTC+8. The time now is 03:00.</p>", WINTER, (8, 8)),
        ("<p>All times are UTC - 5 hours [ <abbr>DST</abbr> ]</p>", SUMMER, (None, None)),
        ("<p><b>Current time:</b> 11-10-2026, 09:00 PM</p>", WINTER, (9, 9)),
        ('<time datetime="2026-01-05T11:00:30Z">5 Jan 2026 12:00</time>', WINTER, (1, None)),
    ],
)
def test_evidence_gives_only_the_offsets_that_it_proves(body, now, expected):
    assert offsets(zone_of(body, now=now)) == expected


@pytest.mark.parametrize(
    "body",
    [
        "<p>Posted 11-10-2026, 09:00 PM</p>",
        "<p>I live in GMT+8</p>",
        '<div class="post"><p>All times are UTC+8 in my table</p></div>',
        '<div class="post"><div class="post-footer">GMT+8</div></div>',
        "<footer>Next stream: 5:20pm (GMT+8)</footer>",
        "<script>const label = 'All times are UTC+8'</script>",
        "<p>Current time: 11-10-2026, 09:17 PM</p>",
        '<time datetime="2026-01-05T11:00:30Z">3 hours ago</time>',
    ],
)
def test_no_evidence_no_zone(body):
    assert zone_of(body) is None


def test_an_unfamiliar_line_counts_if_it_closes_every_page():
    assert zone_of(*["<p>Vreme je u GMT +7</p>"] * 3) == "+07:00"


def test_pages_that_disagree_prove_nothing():
    assert zone_of("<p>All times are UTC+8</p>", "<p>All times are UTC+9</p>") is None
    clocks = [f"<p>Current time: 11-10-2026, {clock} PM</p>" for clock in ("09:00", "08:43")]
    assert zone_of(*clocks) is None


def test_attributes_from_both_seasons_show_daylight_saving():
    winter = '<time datetime="2026-01-05T11:00:00Z">5 Jan 2026 12:00</time>'
    summer = '<time datetime="2026-07-05T{}:00:00Z">5 Jul 2026 12:00</time>'
    assert zone_of(winter + summer.format(10)) == "Europe/Berlin"
    assert zone_of(winter + summer.format(11)) == "+01:00"


ZONES = [
    *("Europe/Lisbon", "Europe/Warsaw", "Europe/Athens", "Africa/Lagos", "America/Toronto"),
    *("America/Phoenix", "America/Vancouver", "Asia/Kolkata", "Asia/Tokyo", "Australia/Melbourne"),
]
instants = st.datetimes(datetime(2015, 1, 1), datetime(2025, 12, 31), timezones=st.just(UTC))


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.sampled_from(ZONES), instants, instants)
def test_a_stated_offset_never_gives_a_post_a_wrong_one(name, now, posted):
    here, shown = now.astimezone(ZoneInfo(name)), posted.astimezone(ZoneInfo(name))
    zone = zone_of(f"<p>All times are UTC{here:%z}</p>", now=now)
    moment = DateReader(DateFormat(zone=zone)).read(f"{shown:%d %b %Y %H:%M}", None)
    assert zone
    assert moment.at.utcoffset() in (None, shown.utcoffset())
