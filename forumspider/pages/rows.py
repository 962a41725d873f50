"""Apply a profile's row rules to a list page."""

import re
from collections.abc import Callable, Iterator, Sequence

from selectolax.lexbor import LexborNode

from forumspider.pages import fields
from forumspider.pages.dates import DateReader
from forumspider.pages.document import Document
from forumspider.pages.identity import Identity
from forumspider.pages.profile import RowRule
from forumspider.pages.records import BoardRow, Listing, ThreadRow
from forumspider.routes import Route
from forumspider.urls import target_of, without_fragment

_COUNTS = re.compile(r"[\d\s,.()/]*[kK]?")
_ICON = re.compile(r"[a-z_]+|\W+")
_COUNTS_AFTER = re.compile(r"\(\d[\d.,]*[,/] ?\d[\d.,]*\)$")
_SUB_BOARDS = ", ".join(f"a[href*='=sub{kind}' i]" for kind in ("forum", "board", "categor"))

Key = Callable[[str], str | None]


class RowReader:
    """Reads the rows of one page, and remembers which elements they were."""

    def __init__(self, document: Document, identity: Identity, dates: DateReader) -> None:
        self.document, self.identity, self.dates = document, identity, dates
        self._elements: list[LexborNode] = []
        self._last_posts: set[int] = set()
        """The cells in which the boards' rows, once read, name their latest threads."""

    def threads(self, rules: Sequence[RowRule]) -> list[ThreadRow]:
        rows: dict[str, ThreadRow] = {}
        places: dict[int, str] = {}
        replies: set[str] = set()
        for rule in rules:
            for record, anchor, url, key in self._rows(rule, self.identity.thread_key):
                is_teaser = self._last_posts and fields.is_within(anchor, self._last_posts)
                if key not in rows and key not in replies and not is_teaser:
                    title = _title(record, anchor, rule)
                    rows[key] = self._thread(rule, record, title, url, key, replies)
                    places[anchor.mem_id] = key
        if len(rules) < 2:
            return list(rows.values())
        # An update stops by the order of the rows, whichever rules found them.
        anchors = self.document.tree.css("[href]")
        return [rows[places[anchor.mem_id]] for anchor in anchors if anchor.mem_id in places]

    def _thread(
        self,
        rule: RowRule,
        record: fields.Record,
        title: str,
        url: str,
        key: str,
        replies: set[str],
    ) -> ThreadRow:
        row = ThreadRow(key, url, Route(url), title)
        row.pinned = fields.first(record, rule.pinned) is not None
        row.board = self.own_board(fields.every(record, rule.board))
        if not rule.replies:
            row.listing = self._listing(record, rule)
            return row
        parts = self.parts(fields.every(record, rule.replies))
        parts.pop(key, None)
        replies.update(parts)
        newest = max(parts, key=lambda part: (len(part), part), default=None)
        row.listing = Listing(posts=len(parts) + 1, last_link=newest or key)
        whole = fields.first(record, rule.whole)
        if whole is not None and (view := self._url(whole)):
            row.route = Route(view)
        else:
            row.parts = parts
        return row

    def outside(self, anchors: list[LexborNode]) -> list[LexborNode]:
        """Those that stand in none of the rows read so far."""
        inside = {anchor.mem_id for part in self._elements for anchor in part.css("a")}
        return [anchor for anchor in anchors if anchor.mem_id not in inside]

    def boards(self, rules: Sequence[RowRule], menu: str | None) -> list[BoardRow]:
        rows: dict[str, BoardRow] = {}
        named: list[BoardRow] = []
        own = self.identity.board_key(self.document.url)

        def other_board(url: str) -> str | None:
            """A link to this very board is a heading or a pager, and its frame no row."""
            return None if (key := self.identity.board_key(url)) == own else key

        for rule in rules:
            for record, anchor, url, key in self._rows(rule, other_board):
                if key not in rows:
                    about = fields.value(record, rule.description) or ""
                    listing = self._listing(record, rule)
                    rows[key] = BoardRow(
                        key, url, Route(url), _title(record, anchor, rule), about, None, listing
                    )
                    last = _last_post_cell(record, anchor, rule)
                    self._last_posts |= last
                    named += self.named_boards(_links_outside(record, last), parent=key)
        if menu:
            named += self.named_boards(self.document.tree.css(menu))
        # The word may be in every board's address.
        if own and not rows and "=sub" not in self.document.url.lower():
            named += self._tab_of_sub_boards(own)
        for board in named:
            rows.setdefault(board.key, board)
        return list(rows.values())

    def _tab_of_sub_boards(self, own: str) -> list[BoardRow]:
        """It has this board's key, and so needs one of its own to be opened as a folder is."""
        for anchor in self.document.tree.css(_SUB_BOARDS):
            url = self._url(anchor)
            if url and self.identity.board_key(url) == own:
                return [BoardRow(f"{own}/below", url, Route(url), _name(anchor), parent=own)]
        return []

    def named_boards(self, anchors: list[LexborNode], parent: str | None = None) -> list[BoardRow]:
        found = []
        for anchor in anchors:
            url = self._url(anchor)
            if url and (key := self.identity.board_key(url)) and (title := _name(anchor)):
                found.append(BoardRow(key, url, Route(url), title, parent=parent))
        return found

    def own_board(self, anchors: list[LexborNode]) -> BoardRow | None:
        """That of the last link which leads to one."""
        return next((board for a in reversed(anchors) for board in self.named_boards([a])), None)

    def parts(self, anchors: list[LexborNode]) -> dict[str, Route]:
        found: dict[str, Route] = {}
        for url in filter(None, map(self._url, anchors)):
            if key := self.identity.thread_key(url):
                found.setdefault(key, Route(url))
        return found

    def _url(self, anchor: LexborNode) -> str | None:
        url = self.identity.link(self.document, anchor.attrs.get("href"))
        return url and without_fragment(url)

    def _rows(
        self, rule: RowRule, key_of: Key
    ) -> Iterator[tuple[fields.Record, LexborNode, str, str]]:
        # A layout table may match too, and then shares its first link with the row proper.
        by_link: dict[int, tuple[fields.Record, LexborNode, str, str]] = {}
        for record in fields.records(self.document, rule.row, rule.span):
            for anchor in fields.every(record, rule.link):
                url = self._url(anchor)
                if url and (key := key_of(url)) and (rule.title or anchor.text(strip=True)):
                    by_link[anchor.mem_id] = record, anchor, url, key
                    break
        for row in by_link.values():
            self._elements += row[0]
            yield row

    def _listing(self, record: fields.Record, rule: RowRule) -> Listing:
        time = fields.first(record, rule.last_time)
        anchor = fields.first(record, rule.last_link)
        link = anchor and self.identity.link(self.document, anchor.attrs.get("href"))
        counters = [
            number
            for selector in rule.counters
            if (counter := fields.first(record, selector)) is not None
            for number in fields.numbers(fields.spaced_text(counter))
        ]
        # Where a guest's name has no link, the arrow to the last post stands in its place.
        author = fields.value(record, rule.last_author) or ""
        return Listing(
            posts=fields.count(record, rule.posts),
            threads=fields.count(record, rule.threads),
            last_at=self.dates.read_node(time, self.document.fetched_at) if time else None,
            last_author=author if any(map(str.isalnum, author)) else None,
            last_link=target_of(link) + "".join(link.partition("#")[1:]) if link else None,
            counters=() if None in counters else tuple(n for n in counters if n is not None),
        )


def _title(record: fields.Record, anchor: LexborNode, rule: RowRule) -> str:
    if rule.title:
        return fields.value(record, rule.title) or ""
    return fields.link_title(anchor, fields.first([anchor], rule.after_title))


def _last_post_cell(record: fields.Record, title: LexborNode, rule: RowRule) -> set[int]:
    """Its `mem_id`, if the row has one."""
    cell = fields.first(record, rule.last_time)
    while cell and cell.parent and not fields.is_within(title, {cell.parent.mem_id}):
        cell = cell.parent
    return {cell.mem_id} if cell and cell not in record else set()


def _links_outside(record: fields.Record, cells: set[int]) -> list[LexborNode]:
    links = fields.every(record, "a[href]:not([href*='#'])")
    return [link for link in links if not fields.is_within(link, cells)]


def _name(anchor: LexborNode) -> str:
    """A menu's link may also hold the board's counts, or an icon that a font draws from a word."""
    if fields.is_leaf(anchor) and (name := fields.text_of(anchor))[-1:].isalpha():
        return name
    parts = [
        (part, fields.words_of(part) if part.is_element_node else fields.text_of(part))
        for part in anchor.iter(include_text=True)
    ]
    parts = [(part, text) for part, text in parts if not _COUNTS.fullmatch(text)]
    if len(parts) > 1 and parts[0][0].is_element_node and _ICON.fullmatch(parts[0][1]):
        del parts[0]
    name = _COUNTS_AFTER.sub("", " ".join(text for _, text in parts))
    name = name[1:-1] if name[:1] + name[-1:] in ("()", "[]") else name
    return name.strip() or fields.text_of(anchor)
