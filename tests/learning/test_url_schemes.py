"""The same forum under many spellings of its addresses. Each is crawled with no configuration."""

from hashlib import md5

import pytest

from tests.support.forum import Fetcher, Site, differences, generate, words
from tests.support.forum.addresses import InQuery, Place
from tests.visits.bench import Bench

# A board, its later pages, a thread, its later pages. `in` is the thread's or board's own board.
SCHEMES = [
    "f{id}-{slug} f{id}p{skip}-{slug} t{id}-{slug} t{id}p{skip}-{slug}",
    "topics/{id}-{slug} topics/{id}p{page}-{slug} posts/t{id}-{slug} posts/t{id}p{page}-{slug}",
    "forum-{id}-1.html forum-{id}-{page}.html thread-{id}-1-1.html thread-{id}-{page}-1.html",
    "forum-{id}.html forum-{id}-page-{page}.html thread-{id}.html thread-{id}-page-{page}.html",
    "{slug}-f{id}/ {slug}-f{id}/index{skip}.html {in}/{slug}-t{id}.html {in}/{slug}-t{id}-{skip}.html",
    "{slug}-f{id}.html {slug}-f{id}-s{skip}.html {slug}-t{id}.html {slug}-t{id}s{skip}.html",
    "{slug}/ {slug}/index{page}.html {in}/{id}-{slug}.html {in}/{id}-{slug}-{page}.html",
    "f{id}/ f{id}/index{page}.html f{in_id}/{slug}-{id}/ f{in_id}/{slug}-{id}/index{page}.html",
    "{slug}/ {slug}/{skip}/ {in}/{name}/ {in}/{name}/{skip}/",
    "{slug} {slug}?page={page} {in}/{id}-{slug} {in}/{id}-{slug}?start={skip}",
    "Forum-{slug} Forum-{slug}?page={page} Thread-{name} Thread-{name}?page={page}",
    "board/{id}/{slug} board/{id}/{slug}?page={page} thread/{id}/{slug} thread/{id}/{slug}?page={page}",
    "forums/{slug}.{id}/ forums/{slug}.{id}/page-{page} threads/{slug}.{id}/ threads/{slug}.{id}/page-{page}",
    "categories/{slug} categories/{slug}/p{page} discussion/{id}/{slug} discussion/{id}/{slug}/p{page}",
    "forum/{path}/ forum/{path}/page/{page}/ topic/{name}/ topic/{name}/page/{page}/",
    "forum/{slug}/ forum/{slug}/paged/{page}/ forum/{in}/{name}/ forum/{in}/{name}/paged/{page}/",
    "forum/{path} forum/{path}/page{page} forum/{path}/{id}-{slug} forum/{path}/{id}-{slug}/page{page}",
    "forums/{id}/topics forums/{id}/topics?page={page} forums/{in_id}/topics/{id} forums/{in_id}/topics/{id}?page={page}",
    "forum/{id} forum/{id}/{page} forum/{in_id}/topic/{id} forum/{in_id}/topic/{id}/{page}",
    "forum/{id}/ forum/{id}/?page={page} forum/{in_id}/{id}/ forum/{in_id}/{id}/?page={page}",
    "{id}/{slug}/ {id}/{slug}/page/{page}/ topic/{id}/{slug}/ topic/{id}/{slug}/page/{page}/",
    "c/{slug} c/{slug}?p={page} c/{in}/{hash} c/{in}/{hash}?p={page}",
    "b/{hash} b/{hash}/{page} t/{hash} t/{hash}/{page}",
    "r/{slug}/ r/{slug}/?after={skip} r/{in}/comments/{hash}/{slug}/ r/{in}/comments/{hash}/{slug}/?page={page}",
    "t5/{slug}/bd-p/{hash} t5/{slug}/bd-p/{hash}/page/{page} t5/{in}/{slug}/td-p/{id} t5/{in}/{slug}/td-p/{id}/page/{page}",
    "{slug}_forum{id}.html {slug}_forum{id}_page{page}.html {slug}_topic{id}.html {slug}_topic{id}_page{page}.html",
    "{id}_0.html {id}_{skip}.html {in_id}_{id}_0.html {in_id}_{id}_{skip}.html",
    "forum{id}/ forum{id}/p{page}/ topic{id}/ topic{id}/p{page}/",
    "forums/show/{id}.page forums/show/{skip}/{id}.page posts/list/{id}.page posts/list/{skip}/{id}.page",
    "index.php/board,{id}.0.html index.php/board,{id}.{skip}.html index.php/topic,{id}.0.html index.php/topic,{id}.{skip}.html",
    "index.php?showforum={id} index.php?showforum={id}&prune_day=100&st={skip} index.php?showtopic={id} index.php?showtopic={id}&st={skip}",
    "index.php?/forum/{id}-{slug}/ index.php?/forum/{id}-{slug}/page/{page}/ index.php?/topic/{id}-{slug}/ index.php?/topic/{id}-{slug}/page/{page}/",
    "index.php?page=Board&boardID={id} index.php?page=Board&boardID={id}&pageNo={page} index.php?page=Thread&threadID={id} index.php?page=Thread&threadID={id}&pageNo={page}",
    "?f={id} ?f={id}&p={page} ?f={in_id}&t={id} ?f={in_id}&t={id}&p={page}",
    "?view=forum&id={id} ?view=forum&id={id}&part={page} ?view=topic&id={id} ?view=topic&id={id}&part={page}",
    "?forum={slug} ?forum={slug}&paged={page} ?topic={name} ?topic={name}&paged={page}",
    "?q=forum/{id} ?q=forum/{id}&page={before} ?q=node/{id} ?q=node/{id}&page={before}",
    "list.php?{id} list.php?{id},page={page} read.php?{in_id},{id} read.php?{in_id},{id},page={page}",
    "forum.php?{id} forum.php?{id}.{skip} topic.php?{id} topic.php?{id}.{skip}",
    "ubb.php/forums/{id}/1/{slug} ubb.php/forums/{id}/{page}/{slug} ubb.php/topics/{id}/{slug} ubb.php/topics/{id}/{page}/{slug}",
    "Forum{id}-1.aspx Forum{id}-{page}.aspx Topic{id}-{in_id}-1.aspx Topic{id}-{in_id}-{page}.aspx",
    "forums/{id}/ShowForum.aspx forums/{page}/{id}/ShowForum.aspx forums/{id}/ShowThread.aspx forums/{page}/{id}/ShowThread.aspx",
    "{slug}/list.html {slug}/list{page}.html {in}/topics/{id}.html {in}/topics/{id}-{page}.html",
    "forum/{slug}/liste_sujet-1.htm forum/{slug}/liste_sujet-{page}.htm forum/{in}/{slug}-sujet_{id}_1.htm forum/{in}/{slug}-sujet_{id}_{page}.htm",
]


class Spelled(InQuery):
    """Boards and threads by templates. Other pages keep one script of their own."""

    def __init__(self, forum, scheme):
        super().__init__()
        self.forum, self.templates, self.places = forum, scheme.split(), {"": Place("home")}

    def spell(self, place, size):
        if place.kind not in ("board", "thread"):
            return "" if place == Place("home") else super().spell(place, size)
        is_thread = place.kind == "thread"
        board = self.forum.threads[place.id].board if is_thread else self.forum.boards[place.id]
        values = {
            "id": place.id,
            "slug": place.slug,
            "name": f"{place.slug}-{words.mark(place.id)[-4:]}",
            "hash": md5(f"{place.kind}{place.id}".encode()).hexdigest()[:12],
            "page": place.page,
            "before": place.page - 1,
            "skip": (place.page - 1) * size,
            "in": words.slug(board.name),
            "in_id": board.id,
            "path": "/".join(words.slug(each.name) for each in board.path()),
        }
        target = self.templates[2 * is_thread + (place.page > 1)].format_map(values)
        self.places[target] = place
        return target

    def read(self, target, sizes):
        return self.places.get(target) or super().read(target, sizes)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_post_is_found_once(scheme):
    forum = generate(3, threads=45)
    site = Site(forum, addresses=Spelled(forum, scheme), threads_per_page=4, posts_per_page=5)
    result = Bench(Fetcher(site)).visit()
    assert not differences(site, result.feed, fields=("text", "board", "thread_title"))
    assert len(result.requests) <= 1.15 * site.floor() + 4
