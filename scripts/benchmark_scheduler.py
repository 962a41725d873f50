"""CPU time for one decision of the scheduler, with many sites under one overall budget."""

import random
import resource
import time
from argparse import ArgumentParser

from forumspider.scheduling.activity import Activity
from forumspider.scheduling.agenda import Agenda
from forumspider.scheduling.polls import Findings, Terms
from forumspider.scheduling.site import SiteScheduler
from forumspider.scheduling.state import SiteSchedule
from forumspider.scheduling.units import DAY

BOARDS = [f"board-{number}" for number in range(20)]
REQUESTS_A_SITE = 20
CHANCE_OF_A_POST = 0.15


def fleet(sites: int, dice: random.Random) -> Agenda:
    agenda = Agenda(sites * REQUESTS_A_SITE, 0)
    for number in range(sites):
        state = SiteSchedule.blank(60, 0)
        state.reported = frozenset(BOARDS if number % 4 else ())
        site = SiteScheduler(state, Terms(budget=60), 0)
        rates = {board: dice.lognormvariate(0, 1.5) / DAY for board in BOARDS}
        site.set_boards((), {board: Activity.guessed(rates[board], 0) for board in BOARDS}, 0)
        agenda.add(str(number), site, 0)
    return agenda


def decide(agenda: Agenda, now: float, dice: random.Random) -> None:
    """Choose the site and its pages, pay, learn from what was found, and set the next time."""
    key = agenda.take(now)
    assert key is not None
    site = agenda.sites[key]
    poll = site.poll(now)
    posts = {poll.board or dice.choice(BOARDS): [now]} if dice.random() < CHANCE_OF_A_POST else {}
    agenda.pay(key, now)
    site.record(poll, Findings(posts, site.state.reported if poll.home else None, set(posts)), now)
    agenda.put(key, now)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=12_000)
    parser.add_argument("--decisions", type=int, default=250_000)
    options, dice = parser.parse_args(), random.Random(0)
    agenda, now, began = fleet(options.sites, dice), 0.0, time.process_time()
    for _ in range(options.decisions):
        now = max(now, agenda.due)
        decide(agenda, now, dice)
    each = (time.process_time() - began) / options.decisions
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{options.sites:,} sites: {each * 1000:.3f} ms a decision, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
