import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from forumspider.pages.dates import DateFormat, DateReader
from forumspider.pages.dates.languages import MONTHS, all_languages, language_of, load

NOW = datetime(2026, 11, 10, 12, tzinfo=UTC)


def test_every_language_has_every_month():
    assert len(all_languages()) >= 200
    for code in all_languages():
        reader = DateReader(DateFormat(language=code))
        for number, month in enumerate(MONTHS, 1):
            names = load(code).names[month]
            moments = [reader.read(f"17 {name} 2024, 14:03", NOW) for name in names]
            expected = datetime(2024, number, 17, 14, 3)
            assert expected in [moment.at for moment in moments if moment], (code, month)


def test_every_language_counts_hours_back():
    for code in all_languages():
        reader = DateReader(DateFormat(language=code))
        patterns = load(code).patterns.get("\\1 hour ago", [])
        texts = [pattern.replace(r"(\d++[.,]?\d*+)", "7") for pattern in patterns]
        ages = [NOW - moment.at for text in texts if (moment := reader.read(text, NOW))]
        assert set(ages) == ({timedelta(hours=7)} if texts else set()), code


@pytest.mark.parametrize(
    ("tag", "code"),
    [("de-AT", "de"), ("pt_BR", "pt"), ("sr-latn-RS", "sr-Latn"), ("no", "nb"), ("{lang}", None)],
)
def test_language_of(tag, code):
    assert language_of(tag) == code


def test_dateparser_itself_is_never_imported():
    program = (
        "import sys; from forumspider.pages.dates import DateFormat, DateReader;"
        "assert DateReader(DateFormat()).read('5. März 2024', None);"
        "assert 'dateparser' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("zh", "1 年多前"),
        ("ja", "1年以上前"),
        ("ko", "1년 이상 전"),
        ("fr", "il y a plus d'un an"),
        ("pl", "ponad rok temu"),
    ],
)
def test_over_a_year_ago(code, text):
    assert DateReader(DateFormat(language=code)).read(text, NOW).at.year == 2025


@pytest.mark.parametrize(
    ("code", "joined", "posted"),
    [
        ("ja", "2019年5月18日", "昨日, 07:48"),
        ("zh", "2019-5-18", "昨天 07:48"),
        ("ko", "2019년 5월 18일", "어제 07:48"),
    ],
)
def test_a_date_does_not_take_yesterdays_clock(code, joined, posted):
    moment = DateReader(DateFormat(language=code)).read(f"{joined} {posted}", NOW)
    assert (moment.text, moment.at) == (joined, datetime(2019, 5, 18))


@pytest.mark.parametrize("before", ["投稿日: ", "2013年10月17日 "])
def test_the_end_of_a_word_is_no_sunday(before):
    moment = DateReader(DateFormat(language="ja")).read(f"{before}2023年8月7日 07:13", NOW)
    assert moment.text == "2023年8月7日 07:13"
