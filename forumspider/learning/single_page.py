"""Learn a profile with one page as the only evidence."""

from collections.abc import Mapping

from msgspec.structs import replace

from forumspider.learning.headings import main_heading, title_selector
from forumspider.learning.lists import LinkList
from forumspider.learning.row_fields import RowFields
from forumspider.learning.time_format import time_format
from forumspider.learning.view import View, lists_boards
from forumspider.pages.document import Document
from forumspider.pages.profile import Profile
from forumspider.urls import SessionIds, host_of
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
    kinds: dict[str, bool] = {}
    for found in view.lists[:6]:
        if found is main or _belongs_beside(found, main):
            is_boards = kinds.setdefault(
                main.pattern if found.fits([main.pattern]) else found.pattern, lists_boards(found)
            )
            if is_boards or not kinds[main.pattern]:
                profile = with_list(profile, found, is_boards)
    return profile


def _belongs_beside(found: LinkList, main: LinkList) -> bool:
    """Pinned threads and sub-boards get tables of their own. Teasers state no counts."""
    if found.is_aside or found.appeal < 0.3:
        return False
    return bool(found.counters and (found.times or found.pattern == main.pattern))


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
        return replace(profile, board_id=ids, boards=(*profile.boards, fields.board_rule()))
    ids = (
        profile.thread_id if found.fits(profile.thread_id) else (*profile.thread_id, found.pattern)
    )
    known = {n: totals[e.url] for n, e in enumerate(found.entries) if totals and e.url in totals}
    count = fields.count_by(known) or fields.proven_count(profile.threads)
    return replace(profile, thread_id=ids, threads=(*profile.threads, fields.thread_rule(count)))
