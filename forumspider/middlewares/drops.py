"""What the URL filters dropped, from the crawl's stats."""

from collections import Counter

from scrapy.statscollectors import StatsCollector

from forumspider.middlewares.url_filter import STATS_PREFIX


def drops_in(stats: StatsCollector) -> Counter[str]:
    """By filter and reason, as in `noise/print`."""
    return Counter(
        {
            name.removeprefix(STATS_PREFIX): count
            for name, count in stats.get_stats().items()
            if name.startswith(STATS_PREFIX)
        }
    )


def drops_in_words(drops: Counter[str]) -> str:
    reasons = ", ".join(f"{name} {count:,}" for name, count in drops.most_common())
    return f"The URL filters dropped {drops.total():,}: {reasons}."
