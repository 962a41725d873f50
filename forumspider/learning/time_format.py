"""Learn how a site writes its times, from the elements in which a profile finds them."""

from collections.abc import Sequence

from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from forumspider.learning.dates import learn_format
from forumspider.learning.zones import learn_zone
from forumspider.pages import fields
from forumspider.pages.dates import DateFormat
from forumspider.pages.document import Document
from forumspider.pages.posts import locate
from forumspider.pages.profile import Profile

_TIMES_A_PAGE = 30


def time_format(
    profile: Profile, documents: Sequence[Document], language: str | None
) -> DateFormat:
    series = [_times(profile, document)[:_TIMES_A_PAGE] for document in documents]
    texts = [[fields.text_of(node) for node in nodes] for nodes in series if nodes]
    root = documents[0].tree.root
    locale = None if root is None else root.attrs.get("lang") or root.attrs.get("xml:lang")
    found = learn_format(texts, documents[0].fetched_at, language, locale)
    nodes = [node for nodes in series for node in nodes]
    return replace(found, zone=learn_zone(list(documents), nodes, found))


def _times(profile: Profile, document: Document) -> list[LexborNode]:
    found = [post.time for post in locate(document, profile.posts)]
    for rule in () if found else (*profile.threads, *profile.boards):
        found += [
            fields.first(row, rule.last_time)
            for row in fields.records(document, rule.row, rule.span)
        ]
    return [node for node in found if node is not None]
