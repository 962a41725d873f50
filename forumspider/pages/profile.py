"""A profile: where a site keeps things. The learner writes one, and a user can edit one.

Selectors are CSS. Those of a record's fields are matched within the record, first match first.
"""

from msgspec import Struct

from forumspider.pages.dates import DateFormat


class _Rule(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Field(_Rule, frozen=True, kw_only=True):
    """The long form of a selector, for a value that is not all of an element's text."""

    selector: str
    attribute: str | None = None
    own_text: bool = False
    """Leaves out the text of the element's children."""
    pattern: str | None = None
    """A regular expression whose first group is the value."""


class Count(_Rule, frozen=True, kw_only=True):
    selector: str
    index: int = 0
    """Which of the element's numbers, from 0."""
    plus: int = 0
    """1 where the forum counts replies, and so leaves out the opening post."""
    hides_zero: bool = False
    """A row with no replies shows no number."""


class RowRule(_Rule, frozen=True, kw_only=True):
    """The rows of a list of boards or of threads."""

    row: str
    span: int = 1
    """How many sibling elements make one row, counting `row`."""
    link: str
    title: str | None = None
    """Where the link is a button, an icon or an empty overlay."""
    after_title: str | None = None
    """The first of the elements at the end of the link that are no part of the title."""
    description: str | Field | None = None
    posts: Count | None = None
    threads: Count | None = None
    counters: tuple[str, ...] = ()
    """Elements of a board's row whose numbers change when it gets a post."""
    last_time: str | None = None
    last_author: str | Field | None = None
    last_link: str | None = None
    pinned: str | None = None
    board: str | None = None
    """Links in a thread's row; the last that leads to a board names the thread's own."""
    replies: str | None = None
    """Links in a thread's row to its replies, where each post has a page of its own."""
    whole: str | None = None
    """With `replies`, a link to a view of the whole thread, which saves fetching each post."""


class PostRule(_Rule, frozen=True, kw_only=True):
    record: str
    span: int = 1
    """How many sibling elements make one post, counting `record`."""
    body: str
    author: str | Field | None = None
    time: str | None = None
    id: str | Field | None = None
    permalink: str | None = None
    remove: tuple[str, ...] = ()
    """Parts of the body that are not the author's words, such as a signature."""
    labels: tuple[str, ...] = ()
    """Texts such as "Posted by" that stand loose in the body, beside a removed part."""
    signature_after: str | None = None
    """A separator in the body, after which all is signature."""
    quote: str | None = None
    """Quotes that are marked neither as `blockquote` nor by a telling class."""
    quote_header: str | None = None
    quote_above: str | None = None
    """The quoted words, where they stand in a box before the body rather than in it."""
    typed_quotes: bool = False
    """Lines that begin with ">" are quotes even where no "Ann wrote:" introduces them."""
    attachments: str | None = None
    reply_to: str | Field | None = None
    reactions: Count | None = None
    """Every match is added up, since each kind of reaction may have its own count."""
    reactors: str | None = None
    """Names within `reactions`, each of which counts one, as in "Ann, Bo and 3 others"."""
    edit_note: str | None = None
    schema_org: bool = False
    """The page's schema.org data fills in an author or an exact time that the markup lacks.
    If `body` is a JSON-LD script, the posts themselves are those that the data states."""
    opening: bool = False
    """The rule is for an opening post with its own markup, so it takes one record a page."""


class Profile(_Rule, frozen=True, kw_only=True):
    name: str | None = None
    """Of a shipped profile."""
    home: str | None = None
    starts: tuple[str, ...] = ()
    """List pages to begin with, if not just `home`."""
    root: str = "/"
    """Boards and threads outside this path belong to something else."""
    session_parameters: tuple[str, ...] = ()
    board_id: tuple[str, ...] = ()
    """Regular expressions on a URL's path and query. What they capture is the identity."""
    thread_id: tuple[str, ...] = ()
    boards: tuple[RowRule, ...] = ()
    board_menu: str | None = None
    """Links on list pages that name boards which have no row."""
    threads: tuple[RowRule, ...] = ()
    posts: tuple[PostRule, ...] = ()
    title: str | Field | None = None
    """The thread's title, on its own page."""
    breadcrumb: str | None = None
    """Links on a thread's page; the last that leads to a board names the thread's own."""
    tree: str | None = None
    """Links on a post's page to the thread's other posts."""
    whole_list: str | None = None
    """On a board's page that shows only its latest threads, the link to all of them."""
    list_pager: str | None = None
    thread_pager: str | None = None
    """Links to other pages of the same list or thread. Unset, every link is considered."""
    stock_lines: tuple[str, ...] = ()
    """Labels such as "From:" of the lines that open or close every post, and are not its words."""
    signature_line: str | None = None
    """A line of text, such as a row of underscores, below which a post has only its signature."""
    signatures: dict[str, str] = {}
    """By author, the closing words that no markup sets apart."""
    not_rows: tuple[str, ...] = ()
    """Checksums of the markup around links that look like rows and were found to be none."""
    dates: DateFormat = DateFormat()
