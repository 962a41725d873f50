"""The closing list of a crawl of many sites."""

import logging
from collections import Counter
from collections.abc import Sequence

from forumspider.console.text import counted
from forumspider.failures import Outcome
from forumspider.visits.report import Report

logger = logging.getLogger(__name__)


def log_outcomes(reports: Sequence[Report], sites: int) -> None:
    """Those that failed come last, where they are seen."""
    logger.info("The outcome of each site:")
    for report in sorted(reports, key=lambda report: (report.outcome, report.address)):
        level = logging.INFO if report.outcome is Outcome.COMPLETE else logging.WARNING
        posts = f"{counted(report.new_posts, 'new post')}. " if report.threads else ""
        words = f"{posts}{report.message}".strip() or "Nothing new."
        logger.log(level, "  %-15s %s  %s", _word(report), report.address, words)
    counts = Counter(map(_word, reports)) + Counter({"not begun": sites - len(reports)})
    logger.info(
        "%s: %s; %s.",
        counted(sites, "site"),
        ", ".join(f"{count:,} {word}" for word, count in counts.most_common()),
        counted(sum(report.new_posts for report in reports), "new post"),
    )


def _word(report: Report) -> str:
    if report.stopped or report.outcome is None:
        return "stopped early"
    return report.outcome.name.lower().replace("_", " ")
