"""Learns the zone that a site displays its times in, from evidence only."""

from selectolax.lexbor import LexborNode

from forumspider.pages.dates import DateFormat
from forumspider.pages.document import Document


def learn_zone(
    documents: list[Document], time_nodes: list[LexborNode], format: DateFormat
) -> str | None:
    return None
