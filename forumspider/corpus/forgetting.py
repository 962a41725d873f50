"""Removing a site, a thread, a post or an author for good."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from forumspider.corpus.naming import bare, find_site, site_name, unknown
from forumspider.corpus.posts import all_quotes
from forumspider.failures import BadArgument, CrawlError
from forumspider.fleet.roster import Roster
from forumspider.pages.records import Body, Quote
from forumspider.store.forgotten import (
    WHOLE_SITE,
    Forgotten,
    author_mark,
    post_marks,
    quote_marks,
    request_mark,
    thread_marks,
)
from forumspider.store.protocols import Store
from forumspider.store.queries import Selection
from forumspider.store.records import PostRecord, SiteRecord
from forumspider.store.rows import author_key
from forumspider.store.sweep import Swept, all_posts, all_threads, sweep

_ALIAS = "alias:"
_SHORTEST_EXCERPT = 8


@dataclass
class Plan:
    """What is to be forgotten. Making one changes nothing."""

    site: SiteRecord
    marks: set[str] = field(default_factory=set)
    posts: int = 0
    files: set[str] = field(default_factory=set)
    """The addresses of those posts' attachments and images."""
    words: set[str] = field(default_factory=set)
    """Texts by which a page that holds any of it is known: a name, a title, or what was written."""


def plan(store: Store, kind: str, name: str, site: str | None = None) -> Plan:
    if kind == "site":
        return _plan_site(store, name)
    within_sites = {"author": _plan_author, "thread": _plan_thread, "post": _plan_post}[kind]
    sites = list(store.sites()) if site is None else [find_site(store, site)]
    return within_sites(store, name, sites)


def _plan_site(store: Store, name: str) -> Plan:
    site = find_site(store, name)
    posts = sum(tally.posts + tally.deleted for tally in store.queries.tallies(site.id))
    return Plan(site, {WHOLE_SITE}, posts)


def _plan_author(store: Store, name: str, sites: list[SiteRecord]) -> Plan:
    if len(sites) != 1:
        raise unknown("An author belongs to one site, so --site is needed", map(site_name, sites))
    mark, author = author_mark(name), Forgotten([author_mark(name)])
    known = mark in store.forgotten(sites[0].id).marks
    if not known and all(author.post(post) == post for post in all_posts(store, sites[0].id)):
        raise _not_found("author", name, "give the name as the forum displays it")
    theirs = store.queries.posts(Selection(sites=(sites[0].id,), author=name, deleted=True))
    plan = _with_quotes(store, sites[0], {mark}, (post for _, post in theirs))
    plan.words.add(name)
    return plan


def _plan_thread(store: Store, name: str, sites: list[SiteRecord]) -> Plan:
    request = request_mark("thread", name)
    found = [
        (site, thread)
        for site in sites
        for thread in all_threads(store, site.id)
        if thread.alias_of is None and _is_called(name, thread.id, thread.url)
    ]
    if len(found) != 1:
        return _repeated(store, sites, "thread", name, len(found))
    [(site, thread)] = found
    posts = store.posts(site.id, thread.id)
    marks = {request, *thread_marks(thread)}.union(*map(post_marks, posts))
    plan = _with_quotes(store, site, marks, posts)
    plan.words.add(thread.title)
    return plan


def _plan_post(store: Store, name: str, sites: list[SiteRecord]) -> Plan:
    request = request_mark("post", name)
    found = [
        (site, post)
        for site in sites
        for post in all_posts(store, site.id)
        if _is_called(name, post.id, post.url)
    ]
    if len(found) != 1:
        return _repeated(store, sites, "post", name, len(found))
    [(site, post)] = found
    return _with_quotes(store, site, {request, *post_marks(post)}, [post])


def carry_out(store: Store, plan: Plan) -> Swept:
    """Marks first: from then on no crawl stores these things again, even one that is running."""
    site = plan.site
    if WHOLE_SITE in plan.marks:
        scopes = {site.id, *site.keys}
        for scope in scopes:
            store.erasure.mark(scope, {WHOLE_SITE, *(_ALIAS + other for other in scopes)})
    else:
        store.erasure.mark(site.id, plan.marks)
    swept = sweep(store, site.id)
    if WHOLE_SITE in plan.marks:
        Roster(store).forget({site.id, *site.keys})
    store.erasure.purge()
    return swept


def forgotten_site_scopes(store: Store, name: str) -> set[str]:
    """The id and keys of the forgotten site that has this address, if there is one."""
    scopes = {scope for scope, mark in store.erasure.marks() if mark == WHOLE_SITE}
    return {
        mark.removeprefix(_ALIAS)
        for scope in scopes
        if bare(scope) == bare(name)
        for mark in store.forgotten(scope).marks
        if mark.startswith(_ALIAS)
    }


def allow_site(store: Store, name: str) -> None:
    """Lets a forgotten site be crawled again. Its forgotten authors and posts stay forgotten."""
    scopes = forgotten_site_scopes(store, name)
    if not scopes:
        raise _not_found("forgotten site", name, "give the address that the crawl's refusal names")
    for scope in scopes:
        store.erasure.unmark(scope, {WHOLE_SITE, *(_ALIAS + other for other in scopes)})


def _with_quotes(
    store: Store, site: SiteRecord, marks: set[str], posts: Iterable[PostRecord]
) -> Plan:
    plan, meant = Plan(site, marks), set()
    written: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for post in posts:
        meant.add(post.id)
        plan.posts += 1
        for body in _bodies(post):
            plan.files.update(link.url for link in (*body.attachments, *body.images))
            plan.words.add(body.text)
            written[post.thread_id].append((author_key(post.author or ""), author_key(body.text)))
            for author in {post.author, None}:
                plan.marks.update(quote_marks(author, post.thread_id, body.text))
    # A quote may be a mere part of a sentence, which can be told only while the text is there.
    for thread_id, texts in written.items():
        for post in store.posts(site.id, thread_id):
            for quote in all_quotes([quote for body in _bodies(post) for quote in body.quotes]):
                if post.id not in meant and _is_excerpt(quote, texts):
                    plan.marks.update(quote_marks(quote.author, thread_id, quote.text))
                    plan.words.add(quote.text)
    return plan


def _is_excerpt(quote: Quote, texts: Sequence[tuple[str, str]]) -> bool:
    author, excerpt = author_key(quote.author or ""), author_key(quote.text).strip(" .…[]")
    return len(excerpt) >= _SHORTEST_EXCERPT and any(
        author in ("", writer) and excerpt in text for writer, text in texts
    )


def _bodies(post: PostRecord) -> list[Body]:
    return [post.body, *(version.body for version in post.versions)]


def _is_called(name: str, record_id: str, url: str) -> bool:
    return name == record_id or name.split("://", 1)[-1] == url.split("://", 1)[-1]


def _repeated(store: Store, sites: list[SiteRecord], kind: str, name: str, found: int) -> Plan:
    if found:
        problem = f"{name!r} fits {found} {kind}s: give its {kind}_id and --site."
        raise BadArgument(problem)
    for site in sites:
        if request_mark(kind, name) in store.forgotten(site.id).marks:
            return Plan(site)
    raise _not_found(kind, name, "give its address or id as `export` and `search` show them")


def _not_found(kind: str, name: str, cure: str) -> CrawlError:
    return BadArgument(f"The store has no {kind} {name!r}: {cure}.")
