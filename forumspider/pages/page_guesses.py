"""Links that may lead on in a thread though their addresses do not show it."""

from selectolax.lexbor import LexborNode

from forumspider.pages import fields
from forumspider.pages.directions import says_next
from forumspider.pages.document import Document
from forumspider.pages.identity import Identity
from forumspider.pages.page_spellings import after_the_unlinked
from forumspider.pages.pager_labels import LABEL_LENGTH, page_number
from forumspider.pages.paging import leads_elsewhere
from forumspider.urls import without_fragment

_MAX_GUESSES = 2


def guess_pages(
    document: Document, identity: Identity, posts: set[int], by_words: bool
) -> list[str]:
    """The numbered link after the page's own number, then `by_words` those that say "next"."""
    links: dict[LexborNode, str] = {}
    titled: set[str | None] = set()
    for anchor in document.tree.css("a[href]"):
        url = without_fragment(identity.link(document, anchor.attrs.get("href")) or "")
        if not url or url == document.url or fields.is_within(anchor, posts):
            continue
        if len(fields.text_of(anchor)) <= LABEL_LENGTH and (
            page_number(anchor) or says_next(anchor)
        ):
            links[anchor] = url
        else:
            # A thread that the page suggests is linked by its title too.
            titled.add(identity.thread_key(url))
    titled -= {None, identity.thread_key(document.url)}
    numbered = after_the_unlinked(links)
    worded = (anchor for anchor in reversed(links) if by_words and not page_number(anchor))
    urls = [
        url
        for url in map(links.__getitem__, filter(None, (numbered, *worded)))
        if not (identity.board_key(url) or identity.thread_key(url) in titled)
        if not leads_elsewhere(url, document.url)
    ]
    return list(dict.fromkeys(urls))[:_MAX_GUESSES]
