"""Walk down from a page to a thread. Where a list's links lead tells what kind of list it is."""

from dataclasses import dataclass, field

from forumspider.learning.chrome import Prints, is_chrome, prints_of
from forumspider.learning.explorer import Explorer
from forumspider.learning.headings import page_title
from forumspider.learning.hints import is_harmless
from forumspider.learning.link_rows import Entry
from forumspider.learning.lists import LinkList, names_members
from forumspider.learning.post_author import Clues
from forumspider.learning.row_fields import RowFields
from forumspider.learning.url_patterns import compiled, is_vague, unless
from forumspider.learning.view import View
from forumspider.pages.fields import numbers
from forumspider.urls import target_of

_MAX_DEPTH, _LISTS_A_PAGE, _MAX_BOARDS, _NEIGHBOURS = 4, 3, 12, 3
_WORTH_A_LOOK, _FEW_WORDS, _DESCRIPTION = 0.08, 8, 20


@dataclass
class Descent:
    explorer: Explorer
    boards: list[tuple[View, LinkList]] = field(default_factory=list)
    threads: list[tuple[View, LinkList]] = field(default_factory=list)
    thread_pages: list[View] = field(default_factory=list)
    _on_threads: Prints = frozenset()
    _entered: set[int] = field(default_factory=set)
    _dead_ends: dict[str, float] = field(default_factory=dict)
    """By pattern, the score that a list must pass to be tried again."""

    async def explore(self, view: View, depth: int = 0) -> bool:
        """Sort the page's lists into boards and threads. True if any is one or the other."""
        self._entered.add(id(view))
        useful = False
        for turn, found in enumerate(sorted(view.lists, key=lambda found: found.is_aside)):
            # On the first page, side boxes and news must not use up the tries.
            if turn >= _LISTS_A_PAGE * (1 if depth or self._has_enough() else 2):
                break
            if found.score < _WORTH_A_LOOK or (depth and found.is_aside):
                continue
            if found.fits([known.pattern for _, known in self.threads]):
                found.compare_with(self._on_threads)
                self.threads.append((view, found))
                useful = useful or not found.is_aside
            elif _is_worth_following(found, is_needed=not (useful and self._has_enough())):
                useful |= await self._follow(view, found, depth)
        return useful

    def place_in_board(self, listing: View) -> None:
        """Where an index led to the page, its lists' shapes must hold for the other boards too."""
        here = self.explorer.url(listing).rstrip("/")
        for _, index in self.boards[:1]:
            # A sub-board's URL may spell the board's name too.
            others = [entry.url for entry in index.entries if not entry.url.startswith(here)]
            for found in (found for view, found in self.threads if view is listing):
                found.stand_in_a_board(others)
                if index.fits([found.pattern]) and not found.fits([index.board_pattern]):
                    found.pattern = unless(found.pattern, index.board_pattern)

    async def find_replies(self) -> None:
        """Puts a thread that has replies in the place of those that were met, if they have none."""
        found = self.threads[0][1]
        for entry in _promising(found)[: _NEIGHBOURS + 1]:
            if any(table.total > 1 for view in self.thread_pages for table in view.posts.tables):
                return
            view = await self.explorer.view(entry.url, clues_of(found, entry))
            if view and view.is_thread:
                self.thread_pages = [view]

    async def _follow(self, view: View, found: LinkList, depth: int) -> bool:
        # The links in a menu or a page's foot may have the shape of a better list's.
        if found.score <= self._dead_ends.get(found.pattern, 0):
            return False
        if self._has_enough() and self._is_board_row(found):
            self.boards.append((view, found))
            return True
        is_boards = False
        for turn, entry in enumerate(_promising(found)[:_MAX_BOARDS]):
            if self._has_enough() if is_boards else turn >= (4 if found is view.lists[0] else 1):
                break
            child = await self.explorer.view(entry.url, clues_of(found, entry))
            if child is None or id(child) in self._entered:
                continue
            if child.is_thread and (is_boards or await self._is_list(child, found)):
                child.is_thread = False
            if child.is_thread and not self._is_board_row(found):
                self._on_threads = prints_of(child.outline)
                found.compare_with(self._on_threads)
                self.threads.append((view, found))
                self.thread_pages.append(child)
                return True
            is_below = not child.is_thread and depth < _MAX_DEPTH
            known = len(self.threads)
            if is_below and await self.explore(child, depth + 1) and not is_boards:
                below = [other for _, other in self.threads[known:]]
                if below and all(other.is_shown(found.prints) for other in below):
                    # The page below only repeats a box of this one's, as an article does.
                    del self.threads[known:]
                    continue
                if _leads_to_its_like(found, self.threads[known:]):
                    self.threads[known:] = [(view, found)]
                    return True
                self.boards.insert(0, (view, found))
                is_boards = True
        if not is_boards:
            self._dead_ends[found.pattern] = 1.3 * found.score
        return is_boards

    async def _is_list(self, view: View, above: LinkList) -> bool:
        """For a page that reads as a thread. A small board may, so its neighbours have a say."""
        if _is_peer(view, above) or await self._lists_threads(view, above):
            return True
        for entry in () if view.is_conversation else _promising(above)[:_NEIGHBOURS]:
            other = await self.explorer.view(entry.url, clues_of(above, entry))
            if other is not None and other is not view:
                if other.is_conversation:
                    break
                if await self._lists_threads(other, above):
                    return True
        return False

    async def _lists_threads(self, view: View, above: LinkList) -> bool:
        """Rows with excerpts read as posts. Their titles tell them: each heads a thread."""
        for found in view.lists[:2]:
            is_titled = found.appeal > 0.45 and found.entries[2:] and not found.is_aside
            is_other = not found.is_vague and not _are_peers(found, above)
            if is_titled and is_other and not (view.is_thread and view.stands_apart(found)):
                entry = _promising(found)[0]
                if is_harmless(entry.url) and entry.title not in page_title(view.outline):
                    below = await self.explorer.view(entry.url, clues_of(found, entry))
                    if below is None or not (below.is_thread and below.is_headed(entry.title)):
                        return False
                    return not view.is_conversation or _is_more_than_a_post(below, found, entry)
        return False

    def _has_enough(self) -> bool:
        """A young forum's threads are spread thinly, and one row teaches little."""
        return any(len(found.entries) > 3 and not found.is_aside for _, found in self.threads)

    def _is_board_row(self, found: LinkList) -> bool:
        return found.fits([known.board_pattern for _, known in self.boards])


def _is_more_than_a_post(below: View, found: LinkList, entry: Entry) -> bool:
    """A member's or a post's own page reads as one post, but not as one that is teased."""
    bodies = [table.body.first for table in below.posts.tables]
    teased = (body for body in bodies if body.text[:30] in entry.row.text)
    is_long = len(bodies) > 1 or any(table.total > 1 for table in below.posts.tables)
    return is_long or not all(is_chrome(below.outline, [body], found.prints) for body in teased)


def _are_peers(found: LinkList, above: LinkList) -> bool:
    """The links lead to other pages of the list above. Those that add to a board's URL do not."""
    search = compiled(above.pattern).search
    urls = [found.outline.document.url, *(entry.url for entry in found.entries)]
    ids = {match.groups() for url in urls if (match := search(target_of(url)))}
    return _has_shape_of(found, above) and len(ids) > 1


def _has_shape_of(found: LinkList, other: LinkList) -> bool:
    """A vague shape is that of any page."""
    return other.fits([found.pattern]) if is_vague(other.pattern) else found.fits([other.pattern])


def _is_peer(view: View, above: LinkList) -> bool:
    """It is numbered as the list's own page is, and has little to show for a thread."""
    return above.fits_page and r"(\d+)" in above.pattern and view.posts.score < _FEW_WORDS


def _leads_to_its_like(found: LinkList, below: list[tuple[View, LinkList]]) -> bool:
    """Threads were reached by links of the list's own shape, so its pages are threads as well."""
    return bool(below) and all(_has_shape_of(found, other) for _, other in below)


def _is_worth_following(found: LinkList, is_needed: bool) -> bool:
    """Until some list on the page leads anywhere, even bare links are worth a try."""
    if names_members([entry.url for entry in found.entries]) and found.entries[0].label.size < 16:
        return False
    if found.entries[1:] and len({entry.title for entry in found.entries}) == 1:
        return False  # A button in each row, which may do something when it is fetched.
    if found.entries[0].row.tag == "th":
        return False  # Columns' headings, which sort the list.
    is_table = bool(found.times and found.counters and found.entries[1:])
    is_described = found.has_facts or found.prose > _DESCRIPTION
    is_menu = found.is_vague and not (is_described and found.entries[2:])
    if not is_table and (is_menu or not all(is_harmless(entry.url) for entry in found.entries)):
        return False
    return is_needed or bool(found.score > 0.3 and found.counters and found.entries[1:])


def clues_of(found: LinkList, entry: Entry) -> Clues:
    """The row's title heads the thread, and the names in the row are among its authors."""
    others = [n for n in found.outline.below(entry.row) if n.size and not entry.label.holds(n)]
    names = {node.text for node in others if node.own and node.size <= 40 and not node.dates}
    links = {node.text: names_members([node.href]) for node in others if node.href}
    if any(links.values()):
        # The rest name the thread's board or its tags.
        names -= {text for text, is_member in links.items() if not is_member}
    rows = [found.outline.below(other.row) for other in found.entries[:6]]
    if len(rows) > 3:
        labels = set.intersection(*({node.own for node in row} for row in rows))
        names -= {text for text in labels if not links.get(text)}
    # A word such as "by" may share the name's element.
    names |= {name.partition(" ")[2] for name in names if name.partition(" ")[0].islower()} - {""}
    stated = {number for node in others if not node.dated for number in numbers(node.own) if number}
    excerpt = found.excerpt(entry)
    return Clues(names, entry.title, found.prints, excerpt, found.has_rows_like, counts=stated)


def _promising(found: LinkList) -> list[Entry]:
    """The busiest board or thread has the most to learn from."""
    columns = RowFields(found).likely_replies() if found.link else []
    if not columns:
        return sorted(found.entries, key=lambda entry: -entry.row.dates)
    sizes = columns[0][1]
    ranked = sorted(range(len(found.entries)), key=lambda number: -sizes.get(number, -1))
    return [found.entries[number] for number in ranked]
