from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forumspider.learning.dates import guess_language, learn_format
from forumspider.pages.dates import DateFormat, DateReader

NOW = datetime(2026, 11, 10, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("declared", "texts", "expected"),
    [
        ("en", ["Antworten", "am 5. März 2024 um 14:03", "vor 3 Stunden"], "de"),
        ("de-DE", ["23. April 2020", "24. April 2020"], "de"),
        ("en", ["Mar 3, 2026", "for 24 months", "Looking for 929S parts", "3 days ago"], "en"),
        (None, ["发表于 3 天前", "昨天 23:50"], "zh"),
        (None, ["5 listopada 2024, 14:03", "3 stycznia 2025, 09:00"], "pl"),
        (None, ["5 listopada 2024, 14:03", "3 siječnja 2025, 09:00"], "hr"),
        ("en", ["5 Ionawr 2024", "17 Chwefror 2024"], "cy"),
        (None, ["Reply", "Page 2 of 3"], None),
    ],
)
def test_guess_language(declared, texts, expected):
    assert guess_language(declared, texts) == expected


def test_a_days_name_in_an_element_of_its_own_tells_the_language():
    assert guess_language(None, ["17.09.2023", "Gestern", ", 14:14"]) == "de"
    assert guess_language(None, ["17.09.2023", "Gestern", "14 Beiträge"]) is None


@pytest.mark.parametrize(
    ("texts", "order"),
    [
        (["03/04/2026", "25/04/2026"], "dmy"),
        (["03-04-2026", "04-25-2026"], "mdy"),
        (["12/03/2026"], "dmy"),  # December is yet to come.
        (["04/03/2026", "09/03/2026", "02/04/2026", "05/04/2026"], "dmy"),
        (
            ["04/05/2026", "04/02/2026", "03/09/2026", "03/04/2026", "02/10/2026", "02/01/2026"],
            "mdy",
        ),
        (["26-03-30", "26-03-31"], "ymd"),
    ],
)
@pytest.mark.parametrize("language", ["en", "fr"])
def test_evidence_settles_the_order_whatever_the_custom(texts, order, language):
    assert learn_format([texts], NOW, language) == DateFormat(language=language, order=order)


@pytest.mark.parametrize(
    ("text", "language", "hint", "order"),
    [
        ("03/04/2026", "en", None, "mdy"),
        ("03/04/2026", "en", "en-GB", "dmy"),
        ("03/04/2026", "fr", "en-US", "dmy"),
        ("03.04.2026", "en", "en-US", "dmy"),
        ("21-03-04", "zh", None, "ymd"),
    ],
)
def test_custom_is_the_last_resort_and_is_marked_as_a_guess(text, language, hint, order):
    learned = learn_format([[text]], NOW, language, hint)
    assert (learned.order, learned.order_guessed) == (order, True)


def test_an_old_pinned_row_does_not_turn_the_order():
    rows = ["01/02/2024", "05/04/2026", "02/04/2026", "09/03/2026", "04/03/2026"]
    assert learn_format([rows], NOW, "en").order == "dmy"


def test_spelled_dates_need_no_order():
    assert learn_format([["Mar 3, 2026", "Reply"], []], None, "en") == DateFormat(language="en")


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.integers(0, 900), min_size=15, max_size=25, unique=True),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y"]),
    st.booleans(),
)
def test_a_sorted_page_reads_back(ages, pattern, falling):
    days = sorted(((NOW - timedelta(age)).date() for age in ages), reverse=falling)
    texts = [day.strftime(pattern) for day in days]
    reader = DateReader(learn_format([texts], NOW, "en"))
    assert [reader.read(text, NOW).at.date() for text in texts] == days
