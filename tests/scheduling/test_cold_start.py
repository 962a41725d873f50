import pytest
from msgspec import ValidationError

from forumspider.scheduling.cold_start import ColdStart, FirstPage, shipped
from forumspider.scheduling.units import DAY, HOUR, MINUTE


def page(rows, gap, length=4):
    return FirstPage([length] * rows, [gap * (row + 1) for row in range(rows)])


@pytest.mark.parametrize("rows", [6, 25])
def test_the_shipped_machine_sorts_busier_pages_into_higher_classes(rows):
    classes = [shipped().dated.classify(page(rows, gap)) for gap in (90 * DAY, 3 * DAY, HOUR)]
    assert classes[0] < classes[1] < classes[2]


def test_a_board_busier_than_all_classes_is_judged_by_its_dates():
    assert shipped().rate_by("svm", page(8, 2 * MINUTE)) == pytest.approx(4 / (2 * MINUTE))


def test_pages_with_no_dates_or_no_rows_get_a_rate():
    for bare in (FirstPage([], []), FirstPage([3, 1], [])):
        assert 0.01 < shipped().rate(bare) * DAY < 100


def test_weights_that_do_not_fit_together_are_refused():
    assert ColdStart.load(shipped().dump()) == shipped()
    with pytest.raises(ValidationError):
        ColdStart.load(shipped().dump().replace(b'"rates": [', b'"rates": [1,'))
