"""Extend a profile from one page that it does not read in full."""

from collections.abc import Set

from msgspec.structs import replace

from forumspider.learning.headings import main_heading
from forumspider.learning.link_kinds import kind_of_link
from forumspider.learning.links import link_groups
from forumspider.learning.lists import LinkList, names_members
from forumspider.learning.navigation import Key, may_be_board, trail
from forumspider.learning.post_author import Clues
from forumspider.learning.posts import is_aside
from forumspider.learning.selectors import page_selectors
from forumspider.learning.single_page import with_list
from forumspider.learning.url_patterns import is_vague
from forumspider.learning.view import View
from forumspider.pages.document import Document
from forumspider.pages.fields import is_within
from forumspider.pages.identity import Identity
from forumspider.pages.posts import locate
from forumspider.pages.profile import PostRule, Profile
from forumspider.pages.profile_reader import ProfileReader
from forumspider.pages.records import ThreadRow
from forumspider.pages.rows import RowReader
from forumspider.urls import SessionIds


def relearn_lists(profile: Profile, document: Document) -> Profile:
    view = View(document, SessionIds(profile.session_parameters))
    identity = Identity(profile)
    for found in view.lists:
        is_known = kind_of_link(found.entries[0].anchor.raw) in profile.not_rows
        if is_known or found.is_aside or not found.has_facts:
            continue
        rows = RowReader(document, identity, view.outline.dates)
        threads = {row.key for row in rows.threads(profile.threads)}
        boards = {row.key for row in rows.boards(profile.boards, None) if row.listing}
        if not rows.outside([entry.anchor.raw for entry in found.entries]):
            continue
        if _has_new(found, identity.thread_key, threads):
            if _is_thread_list(found, view, identity, bool(boards or threads)):
                profile = with_list(profile, found, is_boards=False)
        elif _has_new(found, identity.board_key, {*boards, identity.board_key(document.url)}):
            is_people = is_vague(profile.board_id[0]) and names_members([found.entries[0].url])
            profile = profile if is_people else with_list(profile, found, is_boards=True)
    return _with_bare_boards(profile, view)


def _has_new(found: LinkList, key_of: Key, known: Set[str | None]) -> bool:
    keys = [key for entry in found.entries if (key := key_of(entry.url))]
    return 2 * len(keys) > len(found.entries) and bool(set(keys) - known)


def _is_thread_list(found: LinkList, view: View, identity: Identity, has_rows: bool) -> bool:
    """Not a box of latest threads, the end of a board's row, or one link in the page's foot."""
    first = found.entries[0]
    before = view.outline.nodes[first.row.order : first.anchor.order]
    urls = [identity.link(view.document, node.href) for node in before if node.size]
    if len(found.entries) < 3 and any(url and identity.board_key(url) for url in urls):
        return False
    if len(found.entries) == 1 and has_rows and not found.times:
        return False
    return bool(found.counters) or (found is view.lists[0] and not has_rows)


def _with_bare_boards(profile: Profile, view: View) -> Profile:
    """Sub-boards may be no more than a line of links under the heading."""
    page = ProfileReader(profile).read_list(view.document)
    path = trail(view)
    top = main_heading(view.outline) or (path[-1][0] if path else None)
    key_of = Identity(profile).board_key
    known = {row.key for row in page.boards} | {row.board.key for row in page.threads if row.board}
    rows = [row for rule in profile.threads for row in view.outline.select(rule.row)]
    titles = {row.title for row in page.threads}
    # A sub-board's row may pass for a thread's, by the latest title that follows its name.
    shown = (n for row in rows for n in view.outline.below(row) if n.href and n.text in titles)
    first_title = min((title.order for title in shown), default=len(view.outline.nodes))
    # Links up and across stand above the heading or below the threads, and sub-boards between.
    between = range(top.order + 1 if top and top.order < first_title else 0, first_title)
    crumbs = {key_of(url) for _, url in path}
    for group in link_groups(view.outline, view.sessions) if page.key else ():
        links = [link for link in group if key_of(link[1])]
        keys = {key_of(url) for _, url in links}
        if keys <= known or keys & (crumbs | {page.key}) or not may_be_board(*links[0]):
            continue
        if is_aside(anchor := links[0][0]) or anchor.order not in between:
            continue
        for selector in page_selectors(anchor):
            nodes = (node for node in view.outline.select(selector) if node.href != "#")
            named = [(n, key) for n in nodes if (key := key_of(view.document.link(n.href) or ""))]
            # A menu that holds this board too is the site's, and the index has told of those.
            further = [(node, key) for node, key in named if key not in keys]
            is_whole = keys <= {key for _, key in named}
            if is_whole and all(n.order in between and key != page.key for n, key in further):
                menu = ", ".join(filter(None, (profile.board_menu, selector)))
                return replace(profile, board_menu=menu)
    return profile


def relearn_posts(profile: Profile, document: Document, row: ThreadRow) -> list[PostRule]:
    """Rules for posts that the profile misses. An error page or a login wall teaches nothing."""
    names = {row.listing.last_author or ""}
    view = View(document, SessionIds(profile.session_parameters), Clues(names, row.title))
    if not view.is_headed(row.title):
        return []
    rules: list[PostRule] = []
    for rule in view.posts.rules if view.is_thread else ():
        known = [entry.body for entry in locate(document, [*profile.posts, *rules])]
        found = [entry.body for entry in locate(document, [rule])]
        overlaps = any(
            is_within(new, {old.mem_id}) != is_within(old, {new.mem_id})
            for new in found[:5]
            for old in known[:5]
        )
        is_more = {body.mem_id for body in found} - {body.mem_id for body in known}
        # A chat box would add more lines than the thread is said to lack.
        is_fitting = row.listing.posts is None or len(known) + len(is_more) <= row.listing.posts + 1
        # With no count to bound them, more replies must have the body of those that are read.
        if row.listing.posts is None and known[1:]:
            is_fitting = any(rule.body == old.body for old in profile.posts if not old.opening)
        if rule.time and rule.author and is_more and is_fitting and not overlaps:
            rules.append(rule)
    return rules
