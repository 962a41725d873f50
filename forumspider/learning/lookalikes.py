"""Pages of members, tags and posts whose addresses have the shape of a board's or a thread's."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from forumspider.learning.hints import TAG
from forumspider.learning.links import site_links
from forumspider.learning.samples import Sample
from forumspider.learning.url_patterns import outside
from forumspider.learning.view import View
from forumspider.pages import titles
from forumspider.pages.profile import Profile
from forumspider.pages.profile_reader import ProfileReader
from forumspider.urls import target_of

_MAX_FOLDERS = 4


def without_lookalikes(
    profile: Profile, listing: View, samples: Sequence[Sample], boards: list[str]
) -> Profile:
    """Keeps the patterns out of their folders, unless a known board or thread is in one."""
    reader = ProfileReader(profile)
    known = [target_of(url) for url in (*boards, *(sample.entry.url for sample in samples))]
    found = {
        (bool(reader.identity.thread_key(url)), folder)
        for sample in samples
        for url, is_member in _keyed_links(reader, sample.pages[0])
        if (folder := _own_folder(url, known)) and (is_member or TAG.search(folder))
    }
    posts = (url for url in _last_posts(listing, samples) if reader.identity.board_key(url))
    found |= {(False, folder) for url in posts if (folder := _own_folder(url, known))}
    patterns = {False: profile.board_id, True: profile.thread_id}
    for is_thread, folder in sorted(found)[:_MAX_FOLDERS]:
        # What is no longer a thread must not become a board.
        for kind in {False, is_thread}:
            patterns[kind] = tuple(outside(pattern, folder) for pattern in patterns[kind])
    return replace(profile, board_id=patterns[False], thread_id=patterns[True])


def members_pass_for_boards(profile: Profile, thread: View) -> bool:
    """A member's list of threads may even share the boards' folder."""
    reader = ProfileReader(profile)
    links = _keyed_links(reader, thread)
    return any(is_member and reader.identity.board_key(url) for url, is_member in links)


def _keyed_links(reader: ProfileReader, thread: View) -> Iterator[tuple[str, bool]]:
    """Those that pass for a board's or another thread's, and whether each is an author's name."""
    page = reader.read_thread(thread.document)
    authors = {post.author for post in page.posts}
    for anchor, url in site_links(thread.outline, thread.sessions):
        key = reader.identity.thread_key(url)
        if key != page.key if key else reader.identity.board_key(url):
            yield url, anchor.text in authors


def _last_posts(listing: View, samples: Sequence[Sample]) -> Iterator[str]:
    """A row's links that show a time, a picture or the title again, as one to a board does not."""
    for anchor, url in site_links(listing.outline, listing.sessions):
        for entry in (one.entry for one in samples if one.entry.row.holds(anchor)):
            if anchor.dates or not anchor.size or titles.stem(entry.title) in anchor.text:
                yield url


def _own_folder(url: str, known: list[str]) -> str | None:
    path = target_of(url).partition("?")[0].rstrip("/")
    above = (path[: end + 1] for end, mark in enumerate(path) if mark == "/" and end)
    return next((one for one in above if not any(k.startswith(one) for k in known)), None)
