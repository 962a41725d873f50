"""A help desk's look: the opening post is a question, with markup that no reply shares."""

from html import escape

from tests.support.forum.themes import base
from tests.support.forum.themes.base import each


class Questions(base.Theme):
    style = """
    body{font:16px serif;max-width:50em;margin:auto} .ask{background:#fed;padding:1em}
    .ans,.q-item,.desk{border-top:1px solid #ccc;padding:.5em} menu li,.tally *{display:inline}
    """

    def frame(self, pen, heading, board, content):
        unread = (
            f"{pen.thread_link(post.thread)} <q>{escape(post.text[:40])}…</q>"
            for post in pen.listings.newest()
        )
        return f"""<div id="top"><h1>{escape(pen.forum.name)}</h1>
<menu>{each("<li>{}</li>", pen.menu())}</menu>{base.board_menu(pen, pen.forum.top)}</div>
<div id="sheet"><ol class="whereabouts">{each("<li>{}</li>", pen.crumbs(board))}</ol>
<h2 class="sheet-title">{escape(heading)}</h2>
{content}</div>
<div id="bottom"><h4>{pen.say("Latest posts")}</h4>
{each('<p class="teaser">{}</p>', unread)}</div>"""

    def boards(self, pen, category, boards):
        heading = f"<h3>{escape(category.name)}</h3>" if category else ""
        return f'{heading}<ul class="desks">{"".join(self.board(pen, b) for b in boards)}</ul>'

    def board(self, pen, board):
        totals = pen.listings.totals(board)
        last = pen.time(totals.last.at, in_list=True) if totals.last else ""
        return f"""<li class="desk">{pen.link("board", board, css="desk-name")}
<p>{base.description(board)}</p>{self.tally(pen, Topics=totals.threads, Posts=totals.posts)}
<span class="desk-activity">{last}</span></li>"""

    def threads(self, pen, rows, name_boards):
        items = "".join(self.thread(pen, row, name_boards) for row in rows)
        return f'<ul class="q-list">{items}</ul>'

    def thread(self, pen, row, name_boards):
        thread, flag = row.thread, base.flag(pen, row)
        where = pen.link("board", thread.board, css="q-desk") if name_boards else ""
        title = f"{flag and f'<em>{flag}</em>'} {pen.thread_link(thread, 'q-title')} {where}"
        if row.moved_at:
            return f'<li class="q-item">{title}</li>'
        return f"""<li class="q-item">{title}
{self.tally(pen, Posts=len(thread.posts), Views=pen.views(thread))}
<p class="q-activity">{pen.say("Last post")} {pen.time(thread.last.at, in_list=True)}
{pen.say("by")} {pen.author(thread.last)}</p></li>"""

    def posts(self, pen, thread, posts, first):
        """The question stands above the answers on every page."""
        answers = "".join(self.answer(pen, post) for post in posts if post is not thread.posts[0])
        count = f"<h3>{pen.say('Replies')}: {len(thread.posts) - 1}</h3>"
        question = self.question(pen, thread.posts[0])
        advert = f'<div class="partner">{base.ADVERT}</div>'
        return f'{question}{advert}{count}<ol class="answers">{answers}</ol>'

    def question(self, pen, post):
        return f"""<section class="ask"{pen.anchor(post)}>
<div class="ask-text">{self.body(pen, post)}</div>
<p class="ask-credit">{pen.author(post, "asker")} · <span class="asked">{pen.time(post.at)}</span>
· {pen.say("Views")}: {pen.views(post.thread)}</p>
<p class="ask-actions">{pen.button("reply", "Reply", post.thread)}</p></section>"""

    def answer(self, pen, post):
        signature, edited = base.signature(post), base.edit_note(pen, post)
        return f"""<li class="ans"{pen.anchor(post)}><header>{pen.author(post, "ans-name")}
<small>{" · ".join(pen.member_facts(post))}</small>
{pen.post_link(post, pen.time(post.at), "ans-time")}</header>
<div class="ans-text">{self.body(pen, post)}</div>
<footer>{edited and f'<p class="ans-revised">{edited}</p>'}
{signature and f'<p class="ans-motto">{signature}</p>'}
{pen.button("reply", "Quote", post.thread)}</footer></li>"""

    def body(self, pen, post):
        quote = post.quoted and (
            f'<div class="quoted"><div class="quoted-from">{base.quote_header(pen, post)}</div>'
            f"<blockquote>{escape(post.quote)}</blockquote></div>"
        )
        return (quote or "") + each("<p>{}</p>", pen.paragraphs(post))

    def tally(self, pen, **figures):
        pairs = "".join(f"<dt>{pen.say(word)}</dt><dd>{n}</dd>" for word, n in figures.items())
        return f'<dl class="tally">{pairs}</dl>'

    def pager(self, pen, page, pages):
        """Only arrows: the pages have no numbers."""
        arrows = {pen.say("Previous"): "‹", pen.say("Next"): "›"}
        links = [
            f'<a href="{href}" title="{label}">{arrows[label]}</a>'
            for label, href in pen.page_links(page, pages)
            if label in arrows
        ]
        return f'<p class="turn">{" ".join(links)}</p>' if links else ""
