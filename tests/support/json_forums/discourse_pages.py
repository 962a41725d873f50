"""The plain pages that Discourse gives to crawlers."""

from html import escape

from tests.support.json_forums.base import iso


def categories(site):
    rows = "".join(
        f'<tr><td class="category"><div><h3><a href="{site.folder}{site.board_path(board)}">'
        f'<span itemprop="name">{escape(board.name)}</span></a></h3>'
        f'<div itemprop="description">All about it.</div>{_children(site, board)}</div></td>'
        f'<td class="topics"><div title="Topics">{len(board.threads)}</div></td></tr>'
        for board in site.forum.top
    )
    return _page(site, "Categories", f'<table class="category-list"><tbody>{rows}</tbody></table>')


def topics(site, threads, more, board):
    rows = "".join(
        f'<tr class="topic-list-item"><td class="main-link"><span class="link-top-line">'
        f'<a href="{site.folder}{site.thread_path(thread)}" class="title raw-link raw-topic-link">'
        f'{escape(thread.title)}</a></span><div class="link-bottom-line">'
        f"{'' if thread.board is board else _badge(site, thread.board)}</div></td>"
        f'<td class="replies"><span class="posts">{len(site.visible(thread)) - 1}</span></td>'
        f'<td class="views"><span class="views">{thread.id * 3}</span></td>'
        f"<td>{thread.last.at:%B %-d, %Y}</td></tr>"
        for thread in threads
    )
    name = escape(board.name) if board else "Latest"
    table = (
        f'<div class="topic-list-container"><table class="topic-list"><tbody>{rows}</table></div>'
    )
    heading = f"<h1>{_badge(site, board)}</h1>{_children(site, board)}" if board else ""
    return _page(site, name, heading + table + _next(more))


def topic(site, thread, entries, has_more, page):
    url, title = site.folder + site.thread_path(thread), escape(thread.title)
    posts = "".join(
        f'<div id="post_{entry.number}" class="topic-body crawler-post">'
        f'<div class="crawler-post-meta"><span class="creator" itemprop="author">'
        f'<span itemprop="name">{escape(entry.post.name or "")}</span></span>'
        f'<span class="crawler-post-infos"><time datetime="{iso(entry.at)[:19]}Z"'
        f' class="post-time">{entry.at:%B %-d, %Y, %-I:%M%P}</time>'
        f'<span itemprop="position">{entry.number}</span></span></div>'
        f'<div class="post" itemprop="text">{site.html(entry.post)}</div></div>'
        for entry in entries
        if entry.post
    )
    crumbs = "".join(_badge(site, board) for board in thread.board.path())
    heading = (
        f'<div id="topic-title"><h1><a href="{url}">{title}</a></h1>'
        f'<div class="topic-category">{crumbs}</div></div>'
    )
    return _page(site, title, heading + posts + _next(has_more and f"{url}?page={page + 1}"))


def _badge(site, board):
    return (
        f'<a href="{site.folder}{site.board_path(board)}" class="badge-wrapper bullet">'
        f'<span class="category-name">{escape(board.name)}</span></a>'
    )


def _children(site, board):
    return f'<div class="subcategories">{" ".join(_badge(site, b) for b in board.children)}</div>'


def _next(url):
    link = f'<div class="navigation"><b><a rel="next" href="{url}">next page →</a></b></div>'
    return link if url else ""


def _page(site, title, content):
    return site.send(
        f'<!DOCTYPE html><html lang="en"><head><title>{title}</title>'
        f'<meta name="generator" content="Discourse 3.4.0">'
        f'<link rel="search" href="{site.origin}{site.folder}opensearch.xml"></head>'
        f'<body class="crawler"><header><a href="{site.folder}">{escape(site.forum.name)}</a>'
        f'</header><div id="main-outlet" class="wrap" role="main">{content}</div>'
        f'<footer><nav class="crawler-nav"><a href="{site.folder}">Home</a>'
        f' <a href="{site.folder}categories">Categories</a></nav></footer></body></html>'
    )
