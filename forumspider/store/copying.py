"""One store into another."""

from collections import Counter, defaultdict
from secrets import token_hex

from forumspider.failures import BadArgument
from forumspider.store.groups import in_groups
from forumspider.store.protocols import Store
from forumspider.store.records import Batch, SiteRecord
from forumspider.store.sweep import all_posts, all_threads, sweep

_EVERY_RUN = 2**31 - 1


def copy_privacy(source: Store, target: Store) -> None:
    """The target forgets what the source has, and takes its key for pseudonyms if it has none."""
    if source.queries.identity() == target.queries.identity():
        raise BadArgument("The two stores are the same: name another target.")
    target.queries.secret(source.queries.secret(token_hex(32)))
    marks = defaultdict(list)
    for scope, mark in set(source.erasure.marks()) - set(target.erasure.marks()):
        marks[scope].append(mark)
    for scope, new in marks.items():
        target.erasure.mark(scope, new)
    affected = [site.id for site in target.sites() if site.id in marks]
    for site_id in affected:
        sweep(target, site_id)
    if affected:
        target.erasure.purge()


def copy_site(source: Store, target: Store, site: SiteRecord) -> Counter[str]:
    """State is read before its posts and written after them, since a crawl may be running."""
    boards, threads = source.boards(site.id), list(all_threads(source, site.id))
    counts = Counter(threads=sum(thread.alias_of is None for thread in threads))
    for posts in in_groups(all_posts(source, site.id), 2000):
        target.write([Batch(site_id=site.id, posts=posts)])
        counts["posts"] += len(posts)
    for group in in_groups(threads, 2000):
        target.write([Batch(site_id=site.id, threads=group)])
    runs = [Batch(site_id=site.id, run=run) for run in source.runs(site.id, _EVERY_RUN)]
    schedule = source.schedule(site.id)
    target.write([*runs, Batch(site_id=site.id, boards=boards, site=site, schedule=schedule)])
    return counts
