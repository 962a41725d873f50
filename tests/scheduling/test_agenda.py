from collections import Counter
from math import inf

import pytest

from forumspider.scheduling.activity import Activity
from forumspider.scheduling.agenda import Agenda
from forumspider.scheduling.budget import OVERDRAFT
from forumspider.scheduling.polls import Findings, Terms
from forumspider.scheduling.site import SiteScheduler
from forumspider.scheduling.state import SiteSchedule
from forumspider.scheduling.units import DAY, HOUR
from tests.support.traces import START


def agenda_for(rates, overall, limit=60):
    agenda = Agenda(overall, START)
    for key, rate in rates.items():
        site = SiteScheduler(SiteSchedule.blank(limit, START), Terms(budget=limit), START)
        site.set_boards((), {"b": Activity(START, 0, rate / DAY, 900 * rate, 900 * DAY)}, START)
        agenda.add(key, site, START)
    return agenda


def run(agenda, hours, dead=()):
    requests, now = Counter(), START
    while (now := max(now, agenda.due)) < START + hours * HOUR:
        key = agenda.take(now)
        site = agenda.sites[key]
        poll = site.poll(now)
        agenda.pay(key, now)
        requests[key] += 1
        if key in dead:
            site.fail(poll, "down", now)
        else:
            site.record(poll, Findings({}), now)
        agenda.put(key, now)
    return requests


def test_an_overall_budget_is_kept_and_goes_to_the_busier_site():
    requests = run(agenda_for({"busy": 100, "quiet": 1}, overall=40), 48)
    assert 0.75 * 40 * 48 < requests.total() <= 40 * 48 + OVERDRAFT
    assert requests["busy"] > 4 * requests["quiet"] > 0


def test_a_sites_own_budget_holds_under_a_larger_overall_one():
    requests = run(agenda_for({"busy": 100, "quiet": 1}, overall=1000, limit=10), 48)
    assert max(requests.values()) <= 10 * 48 + 1


def test_a_failing_site_holds_up_no_other():
    alone = run(agenda_for({"a": 5}, overall=None), 24)
    beside = run(agenda_for({"a": 5, "dead": 5}, overall=None), 24, dead={"dead"})
    assert beside["a"] == alone["a"]
    assert beside["dead"] < 15


@pytest.mark.parametrize("taken", [False, True])
def test_a_removed_site_is_never_due_again(taken):
    agenda = agenda_for({"a": 5}, overall=None)
    if taken:
        assert agenda.take(agenda.due) == "a"
    agenda.remove("a")
    agenda.put("a", START)
    assert agenda.due == inf
