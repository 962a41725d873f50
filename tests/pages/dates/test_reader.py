from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forumspider.pages.dates import DateFormat, DateReader

NOW = datetime(2026, 11, 10, 12, 0, 20, tzinfo=UTC)  # A Tuesday.
DAY = 86400
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def read(text, now=NOW, timezone=None, **format):
    return DateReader(DateFormat(**format), timezone).read(text, now)


@pytest.mark.parametrize(
    ("marked", "expected", "precision"),
    [
        ("by May » <Tue Mar 03, 2026 4:05 pm>", "2026-03-03T16:05:00", 60),
        ("by user12 <Mar 03, 2026>", "2026-03-03T00:00:00", DAY),
        ("Von: May am <15. März 2026 05:30>", "2026-03-15T05:30:00", 60),
        ("by May <12 Mar 2026>", "2026-03-12T00:00:00", DAY),
        ("by May <2026-03-04 12:00>", "2026-03-04T12:00:00", 60),
        ("#2 <Mar 03, 2026>", "2026-03-03T00:00:00", DAY),
        ("发表于 <2026-3-4 12:00:01>", "2026-03-04T12:00:01", 1),
        ("« Reply #2 on: <April 04, 2020, 12:22:51 AM> »", "2020-04-04T00:22:51", 1),
        ("am <5. März 2024 um 14:03> Uhr", "2024-03-05T14:03:00", 60),
        ("<12:30 am 5. März 2024>", "2024-03-05T12:30:00", 60),
        ("<Mar '21>", "2021-03-01T00:00:00", 31 * DAY),
        ("<May 2015>", "2015-05-01T00:00:00", 31 * DAY),
        ("<Jan 5>", "2026-01-05T00:00:00", DAY),
        ("<Dec 24 at 18:00>", "2025-12-24T18:00:00", 60),
        ("<Feb 29>", "2024-02-29T00:00:00", DAY),
        ("<30th March 2025, 16:26>", "2025-03-30T16:26:00", 60),
        ("<05-Jan-21>", "2021-01-05T00:00:00", DAY),
        ("<March 4, 2026, 4:05 p.m.>", "2026-03-04T16:05:00", 60),
        ("<March 4, 2026, 4 p.m.>", "2026-03-04T16:00:00", 3600),
        ("<Nov. 9, 2026, noon>", "2026-11-09T12:00:00", 60),
        ("<Nov. 9, 2026, midnight>", "2026-11-09T00:00:00", 60),
        ("<4:05 PM · Mar 3, 2026>", "2026-03-03T16:05:00", 60),
        ("<Tue Mar 3 16:05:01 2026>", "2026-03-03T16:05:01", 1),
        ("<Tue, 03 Mar 2026 16:05:01 -0500>", "2026-03-03T16:05:01-05:00", 1),
        ("<10.06.2020 10:00:25 CEST>", "2020-06-10T10:00:25+02:00", 1),
        ("<Mar 3, 2026 4:05 pm GMT+8>", "2026-03-03T16:05:00+08:00", 60),
        ("<Mar 3, 2026 10:00>-12:00", "2026-03-03T10:00:00", 60),
        ("<29/07/2004, 19h46>", "2004-07-29T19:46:00", 60),
        ("Posté le <20-08-2010 à 11:53:34>", "2010-08-20T11:53:34", 1),
        ("<21.04.20>", "2020-04-21T00:00:00", DAY),
        ("<5. 3. 2024 14.03>", "2024-03-05T14:03:00", 60),
        ("<07-22 16:44>", "2026-07-22T16:44:00", 60),
        ("<Jeu 5 Juil 2018 03:22>", "2018-07-05T03:22:00", 60),
        ("<5 de marzo de 2024 a las 14:03>", "2024-03-05T14:03:00", 60),
        ("<5 марта 2024 г., 14:03>", "2024-03-05T14:03:00", 60),
        ("<2024. márc. 5. 14:03>", "2024-03-05T14:03:00", 60),
        ("<5 באפריל,\u200f 2020,\u200f 5:06pm>", "2020-04-05T17:06:00", 60),
        ("<2026年3月4日 下午3:05>", "2026-03-04T15:05:00", 60),
        ("<2026年3月4日(水) 15時05分>", "2026-03-04T15:05:00", 60),
        ("<2026. 3. 4. 오후 3:05>", "2026-03-04T15:05:00", 60),
        ("<5 tháng 3 năm 2024 lúc 14:03>", "2024-03-05T14:03:00", 60),
        ("<5 มี.ค. 2567 14:03>", "2024-03-05T14:03:00", 60),
        ("<۱۴۰۳/۰۱/۰۱>", "2024-03-20T00:00:00", DAY),
        ("<30 اسفند 1403، 14:03>", "2025-03-20T14:03:00", 60),
        ("Joined Jan 5, 2020 · <Mar 3, 2026>", "2026-03-03T00:00:00", DAY),
        ("<Jan 5, 2020> (edited Mar 3, 2026 4:05 pm)", "2020-01-05T00:00:00", DAY),
        ("<Jan 5>, 21 replies", "2026-01-05T00:00:00", DAY),
    ],
)
def test_reads_a_date_without_being_told_its_language(marked, expected, precision):
    text = marked.replace("<", "").replace(">", "")
    start, end = marked.index("<"), marked.index(">") - 1
    moment = read(text)
    assert (moment.at.isoformat(), moment.precision) == (expected, precision)
    assert moment.text == text[start:end]
    assert not moment.relative
    assert DateReader(DateFormat()).find(text) == (start, end)


@pytest.mark.parametrize("language", [None, "de", "es", "sv", "zh", "no-such-language"])
@pytest.mark.parametrize(
    "text",
    [
        *("", "12", "May", "2024", "v1.2.3", "1.2.23", "v10.11.12", "1,024", "Page 2 of 3", "3/4"),
        *("10.11.12.13", "192.168.1.20", "127.0.0.1:8080", "555-12-3456", "11:50 PM", "4.5/10"),
        *("31 Feb 2024", "2024-13-45", "2 years", "3D", "18k", "1080p", "Posts: 1,024", "Monday"),
        *("Today: 18", "今日: 12", "USA Today", "Last Week", "Online now", "May19", "5 pro"),
        *("I saw it yesterday at the fair", "May 5 replies", "© 2002-2026", "今天天气不错"),
    ],
)
def test_takes_nothing_else_for_a_date(text, language):
    reader = DateReader(DateFormat(language=language))
    assert reader.find(text) is None
    assert reader.read(text, NOW) is None


@pytest.mark.parametrize(
    ("language", "text", "age", "precision"),
    [
        (None, "Posted 3 hours ago", timedelta(hours=3), 3600),
        (None, "1.5 hours ago", timedelta(minutes=90), 3600),
        (None, "about an hour ago", timedelta(hours=1), 3600),
        (None, "a few seconds ago", timedelta(seconds=3), 60),
        (None, "7 seconds ago", timedelta(seconds=7), 1),
        (None, "Less than 1 minute ago", timedelta(minutes=1), 60),
        (None, "just now", timedelta(), 60),
        (None, "2 weeks, 3 days ago", timedelta(days=17), DAY),
        (None, "1 year, 1 month ago", timedelta(days=396), 31 * DAY),
        ("zh", "244.5天前", timedelta(days=244.5), DAY),
        (None, "2y", timedelta(days=730), 366 * DAY),
        (None, "5h", timedelta(hours=5), 3600),
        (None, "5m", timedelta(minutes=5), 60),
        (None, "3\xa0天前", timedelta(days=3), DAY),
        (None, "vor 3 Stunden", timedelta(hours=3), 3600),
        ("de", "2 Tage 5 Stunden her", timedelta(days=2, hours=5), 3600),
        ("de", "vor einer Stunde", timedelta(hours=1), 3600),
        ("de", "5 minutes ago", timedelta(minutes=5), 60),
        ("fr", "il y a environ 2 heures", timedelta(hours=2), 3600),
        ("es", "hace 3 días", timedelta(days=3), DAY),
        ("es", "3 days ago", timedelta(days=3), DAY),
        ("ru", "5 часов назад", timedelta(hours=5), 3600),
        ("ru", "час назад", timedelta(hours=1), 3600),
        ("zh", "发表于 半小时前", timedelta(minutes=30), 1800),
        ("ar", "منذ يومين", timedelta(days=2), 2 * DAY),
    ],
)
def test_counts_back_from_the_response(language, text, age, precision):
    moment = read(text, language=language)
    assert (NOW - moment.at, moment.precision, moment.relative) == (age, precision, True)


@pytest.mark.parametrize("text", ["3 hours ago", "Yesterday, 23:50", "Jan 5", "Monday at 3:04 PM"])
def test_invents_no_date_without_the_responses_time(text):
    assert DateReader(DateFormat()).find(text) == (0, len(text))
    assert read(text, now=None) is None


def test_yesterday_is_the_forums_yesterday():
    ten_past_midnight = datetime(2026, 11, 10, 16, 10, tzinfo=UTC)
    moment = read("Yesterday, 23:50", ten_past_midnight, "Asia/Shanghai")
    assert (moment.at.isoformat(), moment.precision) == ("2026-11-10T23:50:00+08:00", 60)


def test_yesterday_in_an_unknown_zone_may_be_a_day_out():
    moment = read("Yesterday, 23:50")
    assert (moment.at, moment.precision) == (datetime(2026, 11, 9, 23, 50), DAY)


def test_today_in_an_unknown_zone_is_exact_where_only_one_day_is_possible():
    moment = read("Today at 23:50", datetime(2026, 11, 11, 0, 10, tzinfo=UTC))
    assert (moment.at, moment.precision) == (datetime(2026, 11, 10, 23, 50), 60)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Monday at 3:04 PM", 9),
        ("Tuesday at 9:00", 10),
        ("Last Tuesday at 9:00", 3),
        ("Wed 9:00", 4),
    ],
)
def test_a_weekday_is_the_latest_such_day(text, day):
    assert read(text, timezone="UTC").at.day == day


def test_a_date_with_no_year_is_never_in_the_future():
    assert read("Nov 10, 11:00", timezone="UTC").at.year == 2026
    assert read("Nov 10, 23:00", timezone="UTC").at.year == 2025


def test_the_users_zone_beats_the_learned_one_and_minds_daylight_saving():
    for text, hours in [("5 Jan 2026 12:00", 1), ("5 Jul 2026 12:00", 2)]:
        moment = read(text, timezone="Europe/Berlin", zone="+08:00")
        assert moment.at.utcoffset() == timedelta(hours=hours)


def test_a_time_that_the_clocks_showed_twice_may_be_an_hour_out():
    times = (read(f"26 Oct 2025 0{hour}:30", timezone="Europe/Berlin") for hour in (1, 2, 3))
    assert [moment.precision for moment in times] == [60, 3660, 60]


def test_an_offset_is_given_only_where_the_possible_zones_agree():
    zone = "+01:00 or Europe/Berlin"
    assert read("5 Jan 2026 12:00", zone=zone).at.isoformat() == "2026-01-05T12:00:00+01:00"
    assert read("5 Jul 2026 12:00", zone=zone).at.isoformat() == "2026-07-05T12:00:00"


@pytest.mark.parametrize("zone", ["Europe/Berlim", "../x", "Europe", "+25:00"])
def test_a_wrong_zone_in_a_profile_is_named(zone):
    with pytest.raises(msgspec.ValidationError, match="Unknown time zone"):
        msgspec.convert({"zone": zone}, DateFormat)


def test_a_date_that_contradicts_the_stored_order_is_still_right():
    reader = DateReader(DateFormat(order="mdy"))
    assert reader.read("25/03/2026", NOW).at == datetime(2026, 3, 25)
    assert reader.read("12/03/2026", NOW).at == datetime(2026, 3, 12)  # December is yet to come.
    assert reader.read("04/03/2026", NOW).at == datetime(2026, 4, 3)


def test_a_guessed_order_gives_way_for_good():
    reader = DateReader(DateFormat(order="mdy", order_guessed=True))
    reader.read("25/03/2026", NOW)
    assert reader.read("04/03/2026", NOW).at == datetime(2026, 3, 4)
    assert reader.format == DateFormat(order="dmy")


PATTERNS = [
    *[("%a %b %d, %Y %I:%M %p", None), ("%d %B %Y - %H:%M", None), ("%Y-%m-%d %H:%M:%S", None)],
    *[("%m-%d-%Y, %I:%M %p", "mdy"), ("%d/%m/%y %Hh%M", "dmy"), ("%y.%m.%d %H:%M", "ymd")],
    *[("%H:%M, %d.%m.%Y", "dmy"), ("%Y年%m月%d日 %H:%M", None)],
]
moments = st.datetimes(datetime(1995, 1, 1), datetime(2026, 11, 9)).map(
    lambda at: at.replace(second=0, microsecond=0, fold=0)
)


@seeded
@given(moments, st.sampled_from(PATTERNS), st.sampled_from(["", "by May » ", "#12 - ", "R2D2 on "]))
def test_a_written_time_reads_back(at, pattern, label):
    written = at.strftime(pattern[0])
    moment = read(label + written, order=pattern[1])
    assert (moment.at, moment.text) == (at, written)


@seeded
@given(moments, st.integers(0, 47 * 60), st.sampled_from(["Pacific/Auckland", "US/Pacific", "UTC"]))
def test_today_and_yesterday_are_within_their_precision_in_any_zone(fetched, minutes, name):
    now = fetched.replace(tzinfo=UTC).astimezone(ZoneInfo(name))
    posted = (now.astimezone(UTC) - timedelta(minutes=minutes)).astimezone(now.tzinfo)
    word = {0: "Today", 1: "Yesterday"}.get((now.date() - posted.date()).days, "%d %b %Y")
    text, wall = posted.strftime(f"{word}, %H:%M"), posted.replace(tzinfo=None)
    assert read(text, now.astimezone(UTC), name).at.replace(tzinfo=None) == wall
    unknown = read(text, now.astimezone(UTC))
    assert abs((unknown.at - wall).total_seconds()) <= unknown.precision


PIECES = [
    *("0", "1", "05", "12", "31", "99", "2024", "9999", "1403", "٣", "²", *"-/.:,'+()   "),
    *("Mar", "mon", "am", "pm", "noon", "ago", "hours", "y", "vor", "März", "today", "last"),
    *("UTC", "Z", "T", "h", "年", "月", "日", "天前", "tháng", "İ", "ß", "\ud800"),
]


@settings(seeded, max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.sampled_from([None, "de"]))
def test_any_text_gives_a_span_of_itself_or_nothing(text, language):
    reader = DateReader(DateFormat(language=language, zone="Europe/Berlin"))
    span, moment = reader.find(text), reader.read(text, NOW)
    assert span is None or 0 <= span[0] < span[1] <= len(text)
    assert moment is None or moment.text in text


def test_a_count_in_millions_is_no_time():
    assert read("1.2M") is None


def test_a_span_that_lasts_until_now_is_no_time():
    assert read("I have had it for 26 weeks now.") is None
