"""Read one page with no crawl, store or network."""

from dataclasses import dataclass, field
from datetime import datetime

from forumspider.learning.single_page import learn_page
from forumspider.pages import records
from forumspider.pages.document import Document
from forumspider.pages.profile import Profile
from forumspider.pages.profile_reader import ProfileReader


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


def parse_page(html: str, url: str, fetched_at: datetime | None = None) -> ParsedPage:
    """Learn a profile from the page, and apply it. Relative times need `fetched_at`."""
    document = Document(url, html, fetched_at)
    return _public(read_page(document, learn_page(document)))


def read_page(document: Document, profile: Profile) -> records.Page:
    """Read a page of unknown type."""
    reader = ProfileReader(profile)
    page = reader.read_thread(document)
    return page if page.posts else reader.read_list(document)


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
