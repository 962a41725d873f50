"""Read one page with no crawl, store or network."""

from dataclasses import dataclass, field
from datetime import datetime

from msgspec.structs import replace
from w3lib.encoding import html_to_unicode

from forumspider.corrections.applying import for_page
from forumspider.corrections.file import LEARN, corrections_in
from forumspider.engines.api import read_api_page
from forumspider.engines.page_choice import choose_for_page
from forumspider.engines.reading import Reading
from forumspider.failures import PageError
from forumspider.pages import records
from forumspider.pages.dates import DateReader
from forumspider.pages.document import Document
from forumspider.pages.nesting import excess


@dataclass
class Link:
    url: str
    title: str


@dataclass
class Quote:
    author: str | None
    text: str
    quotes: list["Quote"]


@dataclass
class Post:
    post_id: str | None
    url: str | None
    author: str | None
    posted_at: str | None
    posted_at_text: str | None
    posted_at_precision: int | None
    text: str
    quotes: list[Quote]
    html: str
    links: list[Link]
    images: list[Link]
    attachments: list[Link]
    reply_to: str | None
    reactions: int | None
    edit_note: str | None


@dataclass
class ParsedPage:
    type: records.PageType
    url: str
    title: str | None = None
    next_url: str | None = None
    boards: list[Link] = field(default_factory=list)
    threads: list[Link] = field(default_factory=list)
    posts: list[Post] = field(default_factory=list)


def parse_page(
    html: str | bytes, url: str, fetched_at: datetime | None = None, profile: str | None = None
) -> ParsedPage:
    """Choose or learn a profile for the page, and apply it.

    Relative times need `fetched_at`; one with no offset is taken to be on the forum's clock.
    `profile` is "learn", to ignore the shipped profiles, or the text of a profile file, in which
    a mistake raises CrawlError.
    """
    text = html if isinstance(html, str) else html_to_unicode(None, html)[1]
    if excess(text):
        return ParsedPage("other", url)
    # A time with no offset is no evidence of the zone, so it is kept from the learning.
    document = Document(url, text, fetched_at if fetched_at and fetched_at.tzinfo else None)
    if not profile and (page := read_api_page(document)):
        return _public(page)
    try:
        reading = choose_reading(document, profile)
    except PageError:
        return ParsedPage("other", url)
    if fetched_at and not fetched_at.tzinfo:
        _read_by_own_clock(reading, fetched_at)
    return _public(reading.page)


def _read_by_own_clock(reading: Reading, now: datetime) -> None:
    """Gives a time, with no offset, to each post that says "yesterday" or "3 hours ago"."""
    dates = DateReader(reading.profile.dates, "UTC")
    for post in reading.page.posts:
        if post.time is None and (time := dates.read(post.time_text or "", now)):
            post.time = replace(time, at=time.at.replace(tzinfo=None))


def choose_reading(document: Document, profile: str | None = None) -> Reading:
    """The page as `parse_page` reads it, with the profile and the reasons for it."""
    if (corrections := corrections_in(profile)) is not None:
        return for_page(corrections, document)
    return choose_for_page(document, learn=profile == LEARN)


def _public(page: records.Page) -> ParsedPage:
    return ParsedPage(
        type=page.type,
        url=page.url,
        title=page.title,
        next_url=page.next[0].url if page.next else None,
        boards=[Link(row.url, row.title) for row in page.boards],
        threads=[Link(row.url, row.title) for row in page.threads],
        posts=[_post(post) for post in page.posts],
    )


def _post(post: records.Post) -> Post:
    body, time = post.body, post.time
    return Post(
        post_id=post.native_id,
        url=post.url,
        author=post.author,
        posted_at=time.at.isoformat() if time else None,
        posted_at_text=post.time_text,
        posted_at_precision=time.precision if time else None,
        text=body.text,
        quotes=_quotes(body.quotes),
        html=body.html,
        links=_links(body.links),
        images=_links(body.images),
        attachments=_links(body.attachments),
        reply_to=post.reply_to,
        reactions=post.reactions,
        edit_note=post.edit_note,
    )


def _quotes(quotes: list[records.Quote]) -> list[Quote]:
    return [Quote(quote.author, quote.text, _quotes(quote.quotes)) for quote in quotes]


def _links(links: list[records.Link]) -> list[Link]:
    return [Link(link.url, link.text) for link in links]
