"""The closing words: what was stored, and what was missed."""

import logging
from collections.abc import Sequence

from forumspider.console.text import counted, duration
from forumspider.failures import Outcome
from forumspider.visits.report import Miss, Report

logger = logging.getLogger(__name__)

NAMED_MISSES = 50


def log_summary(report: Report, seconds: float) -> None:
    for note in report.notes:
        logger.info("%s", note)
    _log_misses("Still owed", report.failed)
    _log_misses("Fewer posts than the forum states", report.short)
    if report.outcome in (Outcome.COMPLETE, Outcome.PARTIAL, None) or report.threads:
        places = f"{counted(report.threads, 'thread')} and {counted(report.boards, 'board')}"
        logger.info(
            "%s: %s%s (%s in %s).",
            report.address,
            _posts(report),
            f" from {places}" if report.threads or report.boards else "",
            counted(report.pages, "page"),
            duration(seconds),
        )


def _posts(report: Report) -> str:
    others = {
        "changed": report.changed_posts,
        "vanished": report.deleted_posts,
        "undated": report.undated_posts,
    }
    rest = ", ".join(f"{number:,} {kind}" for kind, number in others.items() if number)
    return counted(report.new_posts, "new post") + (f" ({rest})" if rest else "")


def _log_misses(heading: str, misses: Sequence[Miss]) -> None:
    for miss in misses[:NAMED_MISSES]:
        logger.warning("%s: %s: %s", heading, miss.url, miss.reason)
    if len(misses) > NAMED_MISSES:
        more = len(misses) - NAMED_MISSES
        logger.warning("%s: %d more, which `forumspider status` counts.", heading, more)
