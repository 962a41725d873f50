"""Boxes that stand on every page, and look like posts or lists of threads."""

from collections.abc import Callable
from heapq import nlargest
from random import Random
from typing import NamedTuple

_THREAD = '<a href="{thread_href}">{title}</a>'


def _latest(pen):
    lasts = (thread.last for thread in pen.forum.threads.values())
    return nlargest(6, lasts, key=lambda post: post.at)


def _oldest(pen):
    return list(pen.forum.posts.values())[:7]


def _similar(pen):
    """On a thread's pages only, and others for each thread."""
    threads = Random(pen.place.id).sample(list(pen.forum.threads.values()), 5)
    return [thread.last for thread in threads] if pen.place.kind == "thread" else []


class Box(NamedTuple):
    whole: str
    item: str
    posts: Callable = _latest
    """Those that its items are made from."""
    is_in_column: bool = True


BOXES = {
    "chat": Box(
        "<div{c[chat]}><h3>Chat</h3>{items}</div>",
        "<div{c[line]}><span{c[when]}>{time}</span> {member}: <span{c[said]}>{excerpt:.60}</span>"
        "</div>",
        _oldest,
        is_in_column=False,
    ),
    "latest": Box(
        "<div{c[block]}><h3>{say[Latest]}</h3><ul>{items}</ul></div>",
        "<li>" + _THREAD + "<br><small>{member}, {time}</small></li>",
    ),
    "teasers": Box(
        "<div{c[panel]}><h4>{say[Latest posts]}</h4>{items}</div>",
        "<div{c[item]}><div{c[item-head]}>" + _THREAD + "</div><div{c[item-text]}>{excerpt}</div>"
        "<div{c[item-foot]}>{member} <span>{time}</span></div></div>",
    ),
    "similar": Box(
        "<div{c[related]}><h3>{say[Topics]}</h3><table>{items}</table></div>",
        "<tr><td>" + _THREAD + "</td><td>{member}</td><td>{replies}</td><td>{time}</td></tr>",
        _similar,
        is_in_column=False,
    ),
    "notice": Box(
        "<div{c[notice]}>{items}</div>",
        "<b>{member}</b> <span>{time}</span><div{c[message]}>The yard has moved to a new server. "
        "If a picture has gone missing, or you cannot log in, tell us in " + _THREAD + ".</div>",
        lambda pen: _oldest(pen)[:1],
        is_in_column=False,
    ),
    "news": Box(
        "<h3>News</h3>{items}",
        '<article><h4><a href="/news/report-{number}">The committee’s report number {number}</a>'
        "</h4>{time}<p>{excerpt}</p></article>",
        lambda pen: _oldest(pen)[:4],
    ),
    "top_members": Box(
        "<h3>{say[Members]}</h3><table>{items}</table>",
        "<tr><td>{member}</td><td>{score}</td><td>{time}</td></tr>",
        _oldest,
    ),
    "jump_list": Box(
        "<div{c[jump]}><span>{say[Forums]}</span><ul>{boards}</ul></div>", "", is_in_column=False
    ),
    "statistics": Box(
        "<div{c[stats]}><h3>{say[Who is online]}</h3>{items}</div>",
        "<p>Our newest member is {member}.</p><p>The most visitors at one time were {score}, "
        "on {time}. Times follow the clock of the server.</p>",
        lambda pen: _oldest(pen)[:1],
        is_in_column=False,
    ),
}

AXES = {name: {"no": None, "top": "top", "end": "end"} for name in BOXES} | {
    "column": {
        "aside": "<aside>{box}</aside>",
        "sidebar": "<div{c[sidebar]}>{box}</div>",
        "unnamed": "<div{c[col-3]}>{box}</div>",
    }
}


def boxes(hand, where):
    return "".join(_box(hand, box) for name, box in BOXES.items() if hand.recipe[name] == where)


def _box(hand, box):
    pen = hand.pen
    items = [
        hand.write(
            box.item,
            number=number,
            score=400 - 37 * number,
            replies=len(post.thread.posts) - 1,
            **hand.about(post),
        )
        for number, post in enumerate(box.posts(pen), 1)
    ]
    boards = "".join(f"<li>{pen.link('board', board)}</li>" for board in pen.forum.open_boards)
    drawn = hand.write(box.whole, items="".join(items), boards=boards) if items else ""
    return hand.fill("column", box=drawn) if box.is_in_column else drawn
