"""From a selection to pages. Posts wait in a file until it is known where every link leads."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from html import escape
from itertools import groupby
from math import ceil, inf
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import quote

from msgspec import json

from forumspider.archiving.catalogue import SavedFiles
from forumspider.archiving.layout import site_folders
from forumspider.corpus.posts import PlacedPost, placed_posts
from forumspider.exporting.pseudonyms import pseudonymise
from forumspider.exporting.website import pages
from forumspider.exporting.website.addresses import Addresses
from forumspider.exporting.website.bodies import Bodies
from forumspider.exporting.website.destination import Destination
from forumspider.exporting.website.media import Media
from forumspider.exporting.website.outline import (
    POSTS_A_PAGE,
    THREADS_A_PAGE,
    Board,
    Site,
    anchor,
    page_file,
)
from forumspider.reporting.markup import Content, Html, tag
from forumspider.store.groups import in_groups
from forumspider.store.protocols import Store
from forumspider.store.queries import Selection
from forumspider.store.records import PostRecord, ThreadRecord
from forumspider.urls import resolve


class Website:
    def __init__(self, path: Path, versions: bool = False) -> None:
        self._destination, self._versions = Destination(path), versions
        self.secret: str | None = None
        """The key for pseudonyms, if they are wanted."""
        self.posts = self.lacking_pictures = 0

    @property
    def path(self) -> Path:
        return self._destination.index

    @property
    def earlier(self) -> Path | None:
        return self._destination.earlier

    def run(self, store: Store, selection: Selection) -> None:
        posts = placed_posts(store, selection)
        if self.secret is not None:
            posts = pseudonymise(store, self.secret, posts)
        destination = self._destination
        with (
            destination.staged() as stage,
            TemporaryFile(dir=stage) as spool,
            closing(Addresses(list(store.sites()))) as addresses,
        ):
            sites = self._outline(store, posts, spool, addresses)
            spool.seek(0)
            writer = _Writer(stage / destination.pages.name, destination.index.name, addresses)
            records = {site.id: site for site in store.sites()}
            waiting = map(json.Decoder(PlacedPost).decode, spool)
            for site_id, of_site in groupby(waiting, lambda placed: placed.site_id):
                folders = site_folders(store, records[site_id]) if site_id in records else []
                with closing(SavedFiles(folders)) as saved:
                    writer.write_site(sites[site_id], of_site, saved)
            index = pages.index_page(list(sites.values()), f"{quote(destination.pages.name)}/")
            (stage / destination.index.name).write_text(index, "utf-8")
            self.lacking_pictures = writer.lacking_pictures

    def _outline(
        self, store: Store, posts: Iterable[PlacedPost], spool: IO[bytes], addresses: Addresses
    ) -> dict[str, Site]:
        sites: dict[str, Site] = {}
        for placed in posts:
            site_id, post = placed.site_id, placed.post
            if site_id not in sites:
                boards = store.boards(site_id)
                sites[site_id] = Site(site_id, boards, masked=self.secret is not None)
            thread = sites[site_id].add(placed)
            if thread.posts == 1:
                addresses.add_thread(site_id, placed.thread, page_file(thread.name))
            file = page_file(thread.name, ceil(thread.posts / POSTS_A_PAGE))
            addresses.add_post(site_id, placed.thread, post, f"{file}#{anchor(post)}")
            if not self._versions:
                post.versions = []
            spool.write(json.encode(_slim(placed)) + b"\n")
            self.posts += 1
        for board in (board for site in sites.values() for board in site.boards):
            addresses.add(board.url, page_file(board.name))
        return sites


def _slim(placed: PlacedPost) -> PlacedPost:
    """A thread's record may be long, and would be written out with each of its posts."""
    thread = placed.thread
    slim = ThreadRecord(
        id=thread.id, keys=thread.keys[:1], board_id=None, title="", url="", route=thread.route
    )
    return PlacedPost(placed.site_id, None, slim, placed.post)


class _Writer:
    def __init__(self, folder: Path, index_name: str, addresses: Addresses) -> None:
        self._folder, self._addresses = folder, addresses
        self._home = f"../{quote(index_name)}"
        self.lacking_pictures = 0

    def write_site(self, site: Site, posts: Iterable[PlacedPost], saved: SavedFiles) -> None:
        media = Media(saved, self._folder)
        bodies = Bodies(self._addresses, media)
        for thread_id, of_thread in groupby(posts, lambda placed: placed.post.thread_id):
            board, thread = site.threads[thread_id]
            boxes = (self._box(placed, bodies) for placed in of_thread)
            for number, some in enumerate(in_groups(boxes, POSTS_A_PAGE), 1):
                page = pages.thread_page(site, board, thread, some, number, self._home)
                self._write(page_file(thread.name, number), page)
        self._write_boards(site)
        self.lacking_pictures += media.lacking

    def _write_boards(self, site: Site) -> None:
        boards = site.boards
        below: dict[str, list[Board]] = {board.name: [] for board in boards}
        for board in boards:
            for above in board.lineage[:-1]:
                below[above.name].append(board)
        for board in boards:
            board.threads.sort(key=lambda one: -one.last_at.timestamp if one.last_at else inf)
            for number, some in enumerate(
                list(in_groups(board.threads, THREADS_A_PAGE)) or [[]], 1
            ):
                page = pages.board_page(site, board, below[board.name], some, number, self._home)
                self._write(page_file(board.name, number), page)

    def _box(self, placed: PlacedPost, bodies: Bodies) -> Html:
        post = placed.post
        markup = bodies.html(post.body, post.url)
        versions = [
            pages.earlier_version(f"{old.fetched_at:%Y-%m-%d}", bodies.html(old.body, post.url))
            for old in post.versions
        ]
        answers = post.reply_to and self._addresses.in_thread(
            placed.site_id, placed.thread, post.reply_to
        )
        unseen = list(_attachments_apart(post, markup, bodies))
        files = tag("ul", unseen) if unseen else None
        return pages.post_box(post, (pages.words(markup), files, versions), answers)

    def _write(self, name: str, page: str) -> None:
        (self._folder / name).write_text(page, "utf-8")


def _attachments_apart(post: PostRecord, markup: Html, bodies: Bodies) -> Iterator[Content]:
    """Many engines list them below the post, outside its body."""
    for file in post.body.attachments:
        if resolve(file.url, file.url) and escape(href := bodies.href(file.url)) not in markup:
            yield tag("li", tag("a", file.text or "Attachment", href=href, rel="noreferrer"))
