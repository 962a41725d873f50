"""Lists of boards and of threads. An option that is a dict holds cells, by their class names."""

from html import escape

from tests.support.forum import words
from tests.support.forum.themes.base import description
from tests.support.forum.themes.medley.grids import GRIDS

_TITLE = '<a href="{thread_href}"{c[topic-title]}>{title}</a>'
_BY = "{say[by]} {member}"

AXES = {
    "index": GRIDS,
    "categories": {
        "none": "",
        "heading": "<div{c[category]}><h2>{name}</h2>{boards}</div>",
        "link": "<div{c[category]}><h2>{link}</h2>{boards}</div>",
    },
    "board_counts": {
        "cells": {"topics": "{threads}", "posts": "{posts}"},
        "phrase": {"counts": "{threads} {say[Topics]}, {posts} {say[Posts]}"},
        "threads": {"topics": "<b>{threads}</b> {say[Topics]}"},
        "none": {},
    },
    "board_last": {
        "post": {"lastpost": '<a href="{post_href}">{title}</a><br>' + _BY + "<br>{time}"},
        "thread": {"lastpost": '<a href="{thread_href}">{title}</a><br>' + _BY + "<br>{time}"},
        "time": {"lastpost": "{time}"},
        "none": {},
    },
    "description": {"yes": "<p{c[forum-desc]}>{description}</p>", "no": ""},
    "sub_boards": {"unnamed": "", "named": "<div{c[subforums]}>{links}</div>"},
    "rows": GRIDS,
    "row_title": {
        "plain": _TITLE,
        "heading": f"<h3>{_TITLE}</h3>",
        "strong": f"<strong>{_TITLE}</strong>",
        "labelled": "{label} " + _TITLE,
        "icon": '<a href="{thread_href}"{c[icon]}><img src="/folder.png" alt=""></a> ' + _TITLE,
    },
    # What the title's cell becomes, and further cells.
    "starter": {
        "cell": ("{lead}", {"author": "{member}"}),
        "below": ("{lead}<div{c[starter]}>" + _BY + "</div>", {}),
        "dated": ("{lead}<div{c[starter]}>" + _BY + " » {time}</div>", {}),
        "avatar": ("{avatar} {lead}", {}),
        "none": ("{lead}", {}),
    },
    "row_counts": {
        "cells": {"replies": "{replies}", "views": "{views}"},
        "views_first": {"views": "{views}", "replies": "{replies}"},
        "labelled": {"counts": "{say[Replies]}: {replies}<br>{say[Views]}: {views}"},
        "replies": {"replies": "{replies} {say[Replies]}"},
        "posts": {"posts": "<b>{posts}</b> {say[Posts]}"},
        "slash": {"counts": "{replies} / {views}"},
        "icons": {"counts": "<i{c[eye]}></i> {views} <i{c[bubble]}></i> {replies}"},
        "none": {},
    },
    "row_last": {
        "time_first": {"lastpost": "{time}<br>" + _BY},
        "phrase": {"lastpost": "{say[Last post]}: {name}, {time}"},
        "linked_time": {"lastpost": '<a href="{post_href}">{time}</a> {member}'},
        "arrow": {"lastpost": '{member} <a href="{post_href}">»</a><br>{time}'},
        "none": {},
    },
    "row_pages": {"no": "", "yes": " <span{c[mini-pager]}>[ {links} ]</span>"},
    "excerpt": {"no": "", "yes": "<p{c[excerpt]}>{excerpt}</p>"},
    "tags": {"no": "", "yes": "<div{c[tags]}>{links}</div>"},
    "pins": {"unmarked": "", "labelled": "<b>{say[Pinned]}:</b> ", "apart": "", "in_title": ""},
}

_CAPTIONS = {
    "topics": "Topics",
    "posts": "Posts",
    "counts": "Replies",
    "replies": "Replies",
    "views": "Views",
    "author": "by",
    "lastpost": "Last post",
}


def boards(hand, category, boards):
    drawn = _grid(hand, "index", "forum", "Board", [_board(hand, board) for board in boards])
    if not category:
        return drawn
    link = hand.pen.link("board", category)
    return hand.fill("categories", name=escape(category.name), link=link, boards=drawn)


def threads(hand, threads):
    groups = [threads]
    if hand.recipe.has("pins=apart"):
        groups = [[one for one in threads if one.pinned is pinned] for pinned in (True, False)]
    tables = ([_thread(hand, thread) for thread in group] for group in groups if group)
    return "".join(_grid(hand, "rows", "topic", "Topic", rows) for rows in tables)


def _grid(hand, axis, kind, caption, rows):
    captions = [caption, *(_CAPTIONS[name] for name, _ in rows[0][1:])]
    return hand.recipe[axis].draw(hand, kind, captions, rows)


def _board(hand, board):
    pen, totals = hand.pen, hand.pen.listings.totals(board)
    lead = hand.element("h3", "forum-name", pen.link("board", board))
    lead += hand.fill("description", description=description(board))
    if board.children:
        links = ", ".join(pen.link("board", child) for child in board.children)
        lead += hand.fill("sub_boards", links=links)
    counts = _cells(hand, hand.recipe["board_counts"], threads=totals.threads, posts=totals.posts)
    return [lead, *counts, *_cells(hand, hand.recipe["board_last"], **hand.about(totals.last))]


def _thread(hand, thread):
    recipe, first, size = hand.recipe, hand.about(thread.posts[0]), len(thread.posts)
    around_title, starter = recipe["starter"]
    lead = hand.write(around_title, lead=_title(hand, thread, first), **first)
    tags = (f'<a href="/tag/{tag}">{tag}</a>' for tag in words.slug(thread.title).split("-")[:2])
    lead += hand.fill("excerpt", **first) + hand.fill("tags", links=" ".join(tags))
    counts = {"replies": size - 1, "posts": size, "views": hand.pen.views(thread)}
    return [
        lead,
        *_cells(hand, starter, **first),
        *_cells(hand, recipe["row_counts"], **counts),
        *_cells(hand, recipe["row_last"], **hand.about(thread.last)),
    ]


def _title(hand, thread, first):
    pen = hand.pen
    label = hand.element("span", "label", ("Solved", "Idea")[thread.id % 2]) * (thread.id % 3 == 0)
    if thread.pinned and hand.recipe.has("pins=in_title"):
        first = first | {"title": f"📌 {first['title']}"}
    title = hand.fill("pins") * thread.pinned + hand.fill("row_title", label=label, **first)
    if (pages := pen.site.page_of(thread.last)) > 1:
        links = (pen.link("thread", thread, str(page), page) for page in range(1, pages + 1))
        title += hand.fill("row_pages", links=" ".join(links))
    return title


def _cells(hand, templates, /, **values):
    return [(name, hand.write(template, **values)) for name, template in templates.items()]
