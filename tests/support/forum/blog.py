"""A blog, whose dated articles and comments look much like threads and posts."""

from datetime import timedelta
from random import Random

from tests.support.forum import words
from tests.support.forum.addresses import Place
from tests.support.forum.model import NOON

ARTICLES = range(1, 7)


def front(pen):
    return "".join(_article(pen, number) for number in ARTICLES)


def article(pen, number):
    rng = Random(-number)
    comments = "".join(
        f"<li><b>{words.member_name(n + number)}</b> <i>{pen.time(_written(number - n / 9))}</i>"
        f"<p>{words.sentence(rng)}</p></li>"
        for n in range(1, 5)
    )
    return f'{_article(pen, number)}<ol class="remarks">{comments}</ol>'


def _article(pen, number):
    rng = Random(number)
    title = words.title(rng)
    href = pen.url(Place("article", number, slug=words.slug(title))).replace("&", "&amp;")
    text = " ".join(words.sentence(rng) for _ in range(5))
    return f"""<article class="story"><h2><a href="{href}">{title}</a></h2>
<p class="dateline">{pen.time(_written(number))} {pen.say("by")} {words.member_name(0)}</p>
<p>{text}</p></article>"""


def _written(number):
    return NOON - timedelta(days=9 * number)
