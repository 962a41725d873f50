"""A threaded board: each post has a page of its own, with the thread's tree of links below it."""

from collections import defaultdict
from html import escape

from tests.support.forum.themes import base
from tests.support.forum.themes.base import each


class Tree(base.Theme):
    threaded = True
    style = "body{font:14px monospace} .letter{border:1px dashed;padding:1em} .ps{color:#777}"

    def __init__(self, unfolded=True):
        self.unfolded = unfolded
        """Whether lists show every reply, or only how many there are."""

    def frame(self, pen, heading, board, content):
        return f"""<p class="masthead"><b>{escape(pen.forum.name)}</b> {" / ".join(pen.menu())}</p>
{base.board_menu(pen, pen.forum.top)}<p class="path">{" : ".join(pen.crumbs(board))}</p><hr>
<h1>{escape(heading)}</h1>
{content}<hr><address>{pen.button("help", "Help")}</address>"""

    def boards(self, pen, category, boards):
        heading = f"<h2>{escape(category.name)}</h2>" if category else ""
        entries = (
            f"<dt>{pen.link('board', board)} ({pen.listings.totals(board).posts})</dt>"
            f"<dd>{base.description(board)}</dd>"
            for board in boards
        )
        return f'{heading}<dl class="groups">{"".join(entries)}</dl>'

    def threads(self, pen, rows, name_boards):
        items = "".join(self.thread(pen, row, name_boards) for row in rows)
        return f'<ul class="roots">{items}</ul>'

    def thread(self, pen, row, name_boards):
        thread = row.thread
        line = f"{base.flag(pen, row)} {self.line(pen, thread.posts[0])}"
        if name_boards:
            line += f" [{pen.link('board', thread.board)}]"
        if row.moved_at:
            return f"<li>{line}</li>"
        if self.unfolded:
            return f"<li>{line}{self.branches(pen, thread)}</li>"
        last = pen.time(thread.last.at, in_list=True)
        return f"""<li>{line}
<span class="size">{pen.say("Replies")}: {len(thread.posts) - 1}</span>
<span class="fresh">{pen.say("Last post")}: {last}</span></li>"""

    def posts(self, pen, thread, posts, first):
        (post,) = posts
        signature, edited = base.signature(post), base.edit_note(pen, post)
        quote = post.quoted and (
            f"<blockquote>{base.quote_header(pen, post)}<br>{escape(post.quote)}</blockquote>"
        )
        tree = self.line(pen, thread.posts[0], post) + self.branches(pen, thread, post)
        return f"""<div class="letter"><p class="sender">{pen.say("by")} {pen.author(post, "nick")},
<span class="sent">{pen.time(post.at)}</span> {edited and f"<small>{edited}</small>"}</p>
<div class="contents">{quote or ""}{each("<p>{}</p>", pen.paragraphs(post))}</div>
{signature and f'<p class="ps">-- <br>{signature}</p>'}</div>
<p>{pen.button("reply", "Reply", thread)} | {pen.button("print", "Print", thread)}</p>
<ul class="roots"><li>{tree}</li></ul>"""

    def branches(self, pen, thread, current=None):
        root, *replies = thread.posts
        answers = defaultdict(list)
        for post in replies:
            kept = post.parent and post.parent.id in pen.forum.posts
            answers[post.parent if kept else root].append(post)

        def below(parent):
            items = (self.line(pen, post, current) + below(post) for post in answers[parent])
            return f"<ul>{each('<li>{}</li>', items)}</ul>" if answers[parent] else ""

        return below(root)

    def line(self, pen, post, current=None):
        subject = escape(("" if post is post.thread.posts[0] else "Re: ") + post.thread.title)
        subject = f"<b>{subject}</b>" if post is current else pen.post_link(post, subject)
        return f"{subject} – <i>{escape(post.name or '')}</i> <small>{pen.time(post.at)}</small>"
