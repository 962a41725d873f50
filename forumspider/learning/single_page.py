"""Learn a profile with one page as the only evidence."""

from collections.abc import Mapping

from msgspec.structs import replace

from forumspider.learning.headings import main_heading, title_selector
from forumspider.learning.lists import LinkList
from forumspider.learning.mining import ALIKE
from forumspider.learning.row_fields import RowFields
from forumspider.learning.time_format import time_format
from forumspider.learning.url_patterns import compiled, is_vague
from forumspider.learning.view import View, lists_boards
from forumspider.pages.document import Document
from forumspider.pages.profile import Profile, RowRule
from forumspider.urls import SessionIds, host_of, target_of
from forumspider.urls.sessions import session_parameters


def learn_page(document: Document) -> Profile:
    sessions = page_sessions(document)
    view = View(document, SessionIds(sessions))
    profile = Profile(session_parameters=sessions)
    profile = _with_posts(profile, view) if view.is_thread else _with_lists(profile, view)
    return replace(profile, dates=time_format(profile, [document], view.outline.format.language))


def page_sessions(document: Document) -> tuple[str, ...]:
    hrefs = (anchor.attrs.get("href") or "#" for anchor in document.tree.css("a[href]"))
    host = host_of(document.url)
    internal = (href for href in hrefs if href[0] != "#" and ("//" not in href or host in href))
    return tuple(session_parameters(internal))


def _with_posts(profile: Profile, view: View) -> Profile:
    heading = main_heading(view.outline)
    title = heading and title_selector([(view.outline, heading.text)])
    return replace(profile, posts=tuple(view.posts.rules), title=title)


def _with_lists(profile: Profile, view: View) -> Profile:
    if not view.lists or view.lists[0].score < 0.5:
        return profile
    main = view.lists[0]
    is_index = lists_boards(main)
    profile = with_list(profile, main, is_index)
    for found in view.lists[1:6]:
        if found.is_aside or found.appeal < 0.3 or not found.counters or found.is_vague:
            continue
        # Pinned threads and sub-boards get tables of their own, above the main one.
        is_above = found.entries[0].anchor.order < main.entries[0].anchor.order
        if found.fits([main.pattern]):
            if found.entries[1:] or is_index or _is_like(found, main):
                profile = with_list(profile, found, is_index)
        elif found.entries[1:] or (is_above and found.times and not is_index):
            is_boards = lists_boards(found) or (is_above and _fits_page(found))
            if is_boards or (is_above and not is_index and found.times):
                profile = with_list(profile, found, is_boards)
    return profile


def _is_like(found: LinkList, main: LinkList) -> bool:
    return found.entries[0].row.likeness(main.entries[0].row) > ALIKE


def _fits_page(found: LinkList) -> bool:
    """A sub-board's URL has the same shape as its parent's."""
    return bool(compiled(found.board_pattern).search(target_of(found.outline.document.url)))


def with_list(
    profile: Profile, found: LinkList, is_boards: bool, totals: Mapping[str, int] | None = None
) -> Profile:
    """The profile, able to read this list too. `totals` are threads' known lengths, by URL."""
    fields = RowFields(found)
    if is_boards:
        ids = (
            profile.board_id
            if found.fits(profile.board_id)
            else (*profile.board_id, found.board_pattern)
        )
        return replace(profile, board_id=ids, boards=_added(profile.boards, fields.board_rule()))
    ids = profile.thread_id
    if not found.fits(ids):
        if ids and (found.fits_page or is_vague(found.pattern)):
            return profile  # Lists would pass for threads.
        ids = (*ids, found.pattern)
    known = {n: totals[e.url] for n, e in enumerate(found.entries) if totals and e.url in totals}
    count = fields.count_by(known) or fields.proven_count(profile.threads)
    # What one of a site's lists does, its others do too.
    if count and any(rule.posts and rule.posts.hides_zero for rule in profile.threads):
        count = fields.hiding_zero(count, known, is_habit=True)
    return replace(
        profile, thread_id=ids, threads=_added(profile.threads, fields.thread_rule(count))
    )


def _added(rules: tuple[RowRule, ...], rule: RowRule) -> tuple[RowRule, ...]:
    return rules if rule in rules else (*rules, rule)
