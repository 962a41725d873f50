"""The figures that the product holds on recordings of real forum engines."""

from functools import cache
from statistics import median

import pytest

from tests.support import lab
from tests.support.crawling import Crawler

pytestmark = lab.needs_lab
SMALL_SITES = [name for name in lab.SITES if not name.endswith("-large")]


@pytest.fixture(scope="module")
def by_default(tmp_path_factory):
    """A site's three visits with default arguments. Several tests read them; they run once."""
    return cache(lambda name: lab.visits(Crawler(tmp_path_factory.mktemp(name)), name))


# Under `-n N --dist loadgroup`, tests that read the same visits share a process.
shares_visits = pytest.mark.xdist_group("lab")


def check_first_visit(visit, *, exact, effort):
    assert visit.result.code == 0, visit.result.output
    assert visit.coverage >= 0.995
    assert visit.exact >= exact
    assert (visit.duplicates, visit.junk) == (0, 0)
    assert visit.effort <= effort


def check_updates(visits):
    quiet, next_day = visits["quiet"], visits["next day"]
    assert (quiet.result.code, quiet.result.records) == (0, []), quiet.result.output
    assert quiet.requests <= 8
    assert next_day.result.code == 0, next_day.result.output
    assert next_day.coverage == 1
    assert next_day.exact >= 0.95
    assert (next_day.old, next_day.duplicates, next_day.junk) == (0, 0, 0)
    assert next_day.effort <= 1.35


def check_medians(sites):
    assert median(visits["quiet"].requests for visits in sites) <= 2
    assert median(visits["next day"].effort for visits in sites) <= 1.2


@pytest.mark.parametrize("name", lab.SITES)
@shares_visits
def test_first_visit(by_default, name):
    check_first_visit(by_default(name)["first"], exact=0.99, effort=1.10)


@pytest.mark.parametrize("name", lab.SITES)
@shares_visits
def test_updates(by_default, name):
    check_updates(by_default(name))


@shares_visits
def test_median_updates(by_default):
    check_medians([by_default(name) for name in lab.SITES])


@pytest.fixture(scope="module")
def on_mongodb(tmp_path_factory, mongo_server):
    def visits(name):
        return lab.visits(Crawler(tmp_path_factory.mktemp(name), mongo_server.new_url()), name)

    return cache(visits)


@shares_visits
@pytest.mark.parametrize("name", SMALL_SITES)
def test_on_mongodb(on_mongodb, name):
    check_first_visit(on_mongodb(name)["first"], exact=0.99, effort=1.10)
    check_updates(on_mongodb(name))


@shares_visits
def test_median_updates_on_mongodb(on_mongodb):
    check_medians([on_mongodb(name) for name in SMALL_SITES])


@pytest.mark.parametrize("name", SMALL_SITES)
def test_with_no_shipped_profile(crawler, name):
    visits = lab.visits(crawler, name, profile="learn")
    check_first_visit(visits["first"], exact=0.98, effort=1.15)
    check_updates(visits)


@pytest.mark.parametrize("name", SMALL_SITES)
def test_with_scrambled_class_names(crawler, name):
    visit = lab.visits(crawler, name, only_first=True, scrambled=True)["first"]
    check_first_visit(visit, exact=0.95, effort=1.25)


@pytest.mark.parametrize("name", SMALL_SITES)
def test_with_no_timezone(crawler, name):
    visit = lab.visits(crawler, name, only_first=True, timezone=None)["first"]
    assert visit.coverage >= 0.995
    assert not lab.wrong_offsets(name, visit.result.records)
    if name == "discuz":  # Its pages state their zone.
        assert visit.time == visit.coverage
