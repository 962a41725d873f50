"""A look from 1999: tables within tables, not one class name, and two rows to a post."""

from html import escape

from tests.support.forum.themes import base
from tests.support.forum.themes.base import each

GRID = '<table width="100%" cellpadding="4" cellspacing="1" bgcolor="#999999">{}</table>'


class Tables(base.Theme):
    def frame(self, pen, heading, board, content):
        latest = (pen.thread_link(post.thread) for post in pen.listings.newest())
        return f"""<center><table width="760"><tr><td colspan="2" bgcolor="#223355">
<font size="5" color="white">{escape(pen.forum.name)}</font></td></tr>
<tr><td colspan="2" align="right"><font size="1">[ {" | ".join(pen.menu())} ]</font></td></tr>
<tr><td width="130" valign="top"><font size="1">{base.board_menu(pen, pen.forum.top)}
<b>{pen.say("Latest posts")}</b><br>{each("· {}<br>", latest)}</font></td>
<td valign="top"><font size="2">{" &gt; ".join(pen.crumbs(board))}</font><br>
<font size="4"><b>{escape(heading)}</b></font>
{content}</td></tr></table><font size="1">Best viewed at 800 × 600</font></center>"""

    def boards(self, pen, category, boards):
        rows = self.headings(pen, "Board", "Topics", "Posts", "Last post")
        if category:
            rows += f'<tr bgcolor="#ddddcc"><td colspan="4">{pen.link("board", category)}</td></tr>'
        return GRID.format(rows + "".join(self.board(pen, board) for board in boards)) + "<br>"

    def board(self, pen, board):
        totals = pen.listings.totals(board)
        children = each("<br>└ {}", (pen.link("board", child) for child in board.children))
        name = f"<b>{pen.link('board', board)}</b><br>"
        name += f'<font size="1">{base.description(board)}{children}</font>'
        return self.row(name, totals.threads, totals.posts, self.last(pen, totals.last))

    def threads(self, pen, rows, name_boards):
        headings = self.headings(pen, "Topic", "by", "Views", "Replies", "Last post")
        return GRID.format(headings + "".join(self.thread(pen, row, name_boards) for row in rows))

    def thread(self, pen, row, name_boards):
        thread = row.thread
        title = f"{base.flag(pen, row)} {pen.thread_link(thread)}"
        if name_boards:
            title += f'<br><font size="1">{pen.link("board", thread.board)}</font>'
        starter = pen.author(thread.posts[0])
        if row.moved_at:
            return self.row(title, starter, "-", "-", "-")
        figures = pen.views(thread), len(thread.posts) - 1
        return self.row(title, starter, *figures, self.last(pen, thread.last))

    def posts(self, pen, thread, posts, first):
        rows = [self.post(pen, post, number) for number, post in enumerate(posts, first)]
        rows.insert(1, f'<tr bgcolor="#ffffcc"><td colspan="2"><i>{base.ADVERT}</i></td></tr>')
        return GRID.format(self.headings(pen, "by", "Topic") + "".join(rows))

    def post(self, pen, post, number):
        shade = "#f4f4f4" if number % 2 else "#e4e8ee"
        anchor = f'<a name="m{post.id}"></a>' if pen.settings.post_ids else ""
        quote = post.quoted and (
            f"<blockquote><b>{base.quote_header(pen, post)}</b><br>"
            f"{escape(post.quote)}</blockquote>"
        )
        notes = filter(None, (base.edit_note(pen, post), base.signature(post)))
        tools = pen.button("reply", "Quote", post.thread), pen.button("print", "Print", post.thread)
        return f"""<tr bgcolor="{shade}"><td width="130">{anchor}<b>{pen.author(post)}</b></td>
<td><font size="1">{pen.time(post.at)} &nbsp; {" ".join(tools)}</font></td></tr>
<tr bgcolor="{shade}" valign="top"><td><font size="1">{"<br>".join(pen.member_facts(post))}</font>
</td><td><font size="2">{quote or ""}{"<br><br>".join(pen.paragraphs(post))}</font>
{each('<hr width="30%" align="left"><font size="1">{}</font>', notes)}</td></tr>"""

    def last(self, pen, post):
        if not post:
            return "-"
        time = pen.time(post.at, in_list=True)
        return f'<font size="1">{time}<br>{pen.author(post)} {pen.post_link(post, "→")}</font>'

    def headings(self, pen, *words):
        return f'<tr bgcolor="#bbbbcc">{each("<td><b>{}</b></td>", map(pen.say, words))}</tr>'

    def row(self, *cells):
        return f'<tr bgcolor="#f4f4f4">{each("<td>{}</td>", cells)}</tr>'
