"""A present-day look: nested divs with class names, a sidebar, and adverts between posts."""

from html import escape

from tests.support.forum.themes import base
from tests.support.forum.themes.base import each


class Cards(base.Theme):
    style = """
    body{font:15px sans-serif;margin:0 2em} .split,.card,.line,.bar ul{display:flex;gap:1em}
    main,.grow{flex:1} aside{width:15em} .card,.line{border:1px solid #ccc;margin:6px 0;padding:8px}
    .who,.recent{width:12em} .figure{width:5em} .bar li{list-style:none} .tagline{color:#777}
    """

    def frame(self, pen, heading, board, content):
        return f"""<header class="bar"><div class="brand">{escape(pen.forum.name)}</div>
<nav><ul>{each("<li>{}</li>", pen.menu())}</ul></nav>
<nav class="drawer">{base.board_menu(pen, pen.forum.top)}</nav></header>
<div class="trail">{" › ".join(pen.crumbs(board))}</div>
<div class="split"><main><h1>{escape(heading)}</h1>
{content}</main>
{self.sidebar(pen)}</div>
<footer><p>© {escape(pen.forum.name)} · {pen.button("help", "Help")}</p></footer>"""

    def sidebar(self, pen):
        latest = (
            f"{pen.thread_link(post.thread)}<br><small>{pen.author(post)}, "
            f"{pen.time(post.at, in_list=True)}</small>"
            for post in pen.listings.newest()
        )
        online = ", ".join(pen.link("member", member) for member in pen.forum.members[:6])
        return f"""<aside><section class="box"><h3>{pen.say("Latest posts")}</h3>
<ul>{each("<li>{}</li>", latest)}</ul></section>
<section class="box"><h3>{pen.say("Who is online")}</h3><p>{online}</p></section></aside>"""

    def boards(self, pen, category, boards):
        heading = f"<h2>{pen.link('board', category)}</h2>" if category else ""
        rows = "".join(self.board(pen, board) for board in boards)
        return f'<section class="shelf">{heading}<div class="rooms">{rows}</div></section>'

    def board(self, pen, board):
        totals = pen.listings.totals(board)
        children = ", ".join(pen.link("board", child) for child in board.children)
        children = children and f'<div class="annexes">{pen.say("Sub-boards")}: {children}</div>'
        last = totals.last and (
            f"{pen.post_link(totals.last, escape(totals.last.thread.title))}<br>"
            f"{self.byline(pen, totals.last)}"
        )
        return f"""<div class="line room"><div class="grow"><h3>{pen.link("board", board)}</h3>
<p class="blurb">{base.description(board)}</p>{children}</div>
{self.figure(pen, totals.threads, "Topics")}{self.figure(pen, totals.posts, "Posts")}
<div class="recent">{last or "–"}</div></div>"""

    def threads(self, pen, rows, name_boards):
        lines = "".join(self.thread(pen, row, name_boards) for row in rows)
        return f'<div class="talks">{lines}</div>'

    def thread(self, pen, row, name_boards):
        thread, flag = row.thread, base.flag(pen, row)
        flag = flag and f'<span class="flag">{flag}</span> '
        where = f" · {pen.link('board', thread.board, css='chip')}" if name_boards else ""
        replies, views = ("–", "–") if row.moved_at else (len(thread.posts) - 1, pen.views(thread))
        last = f"{self.byline(pen, thread.last)} {pen.post_link(thread.last, '»')}"
        pages = range(2, pen.site.page_of(thread.last) + 1)[-3:]
        hops = " ".join(pen.link("thread", thread, str(page), page) for page in pages)
        return f"""<div class="line talk{" raised" if thread.pinned else ""}"><div class="grow">
<h3>{flag}{pen.thread_link(thread, "subject")}</h3><span class="hops">{hops}</span>
<div class="origin">{self.byline(pen, thread.posts[0])}{where}</div></div>
{self.figure(pen, replies, "Replies")}{self.figure(pen, views, "Views")}
<div class="recent">{"–" if row.moved_at else last}</div></div>"""

    def posts(self, pen, thread, posts, first):
        cards = [self.post(pen, post, number) for number, post in enumerate(posts, first)]
        if len(cards) > 2:
            cards.insert(2, self.advert(pen))
        return f'<div class="stream">{"".join(cards)}</div>'

    def post(self, pen, post, number):
        signature, edited = base.signature(post), base.edit_note(pen, post)
        return f"""<div class="card {"even" if number % 2 else "odd"}"{pen.anchor(post)}>
<div class="who"><div class="handle">{pen.author(post)}</div>
{each('<div class="fact">{}</div>', pen.member_facts(post))}</div>
<div class="grow"><div class="stamp"><span class="when">{pen.time(post.at)}</span>
{pen.post_link(post, f"#{number}", "ordinal")}</div>
<div class="words">{self.body(pen, post)}</div>
{edited and f'<div class="amended">{edited}</div>'}
{signature and f'<div class="tagline">{signature}</div>'}
<div class="tools">{pen.button("reply", "Reply", post.thread)}
{pen.button("reply", "Quote", post.thread)} <button type="button">♥</button></div></div></div>"""

    def body(self, pen, post):
        quote = post.quoted and (
            f"<blockquote><cite>{base.quote_header(pen, post)}</cite>"
            f"<p>{escape(post.quote)}</p></blockquote>"
        )
        return (quote or "") + each("<p>{}</p>", pen.paragraphs(post))

    def advert(self, pen):
        return f"""<div class="card paid"><small>{pen.say("Advertisement")}</small>
<a href="/offers/whetstones" rel="sponsored">{base.ADVERT}</a></div>"""

    def pager(self, pen, page, pages):
        links = [
            f'<a href="{href}">{label}</a>' if href else f'<span class="here">{label}</span>'
            for label, href in pen.page_links(page, pages)
        ]
        return f'<nav class="steps">{" ".join(links)}</nav>' if links else ""

    def byline(self, pen, post):
        time = pen.time(post.at, in_list=True)
        return f'{pen.say("by")} {pen.author(post, "handle")} <span class="when">{time}</span>'

    def figure(self, pen, number, word):
        return f'<div class="figure"><b>{number}</b> <span>{pen.say(word)}</span></div>'
