"""What stands on each kind of page."""

from html import escape

from tests.support.forum import blog
from tests.support.forum.listings import paged


class MissingError(Exception):
    """There is no such page."""


def draw(pen):
    place = pen.place
    heading, board, content = VIEWS.get(place.kind, _form)(pen, pen.site.item_at(place))
    return _document(pen, heading, pen.settings.theme.frame(pen, heading, board, content))


def _home(pen, _):
    home = pen.settings.home
    if home in ("latest", "boardless"):
        return pen.forum.name, None, _thread_list(pen, None)
    if home == "blog":
        return pen.forum.name, None, blog.front(pen)
    if home == "menu":
        return pen.forum.name, None, "<p>Welcome! Pull up a stool, and pick a subject above.</p>"
    return pen.forum.name, None, _board_tables(pen, pen.forum.top)


def _index(pen, _):
    return pen.say("Forums"), None, _board_tables(pen, pen.forum.top)


def _latest(pen, _):
    return pen.say("Latest"), None, _thread_list(pen, None)


def _board(pen, board):
    content = _board_tables(pen, board.children)
    if not board.category:
        tools = pen.button("compose", "New topic", board), pen.button("sorted", "Views", board)
        content += f"<p>{' '.join(tools)}</p>{_thread_list(pen, board)}"
    return board.name, board.parent, content


def _thread(pen, thread):
    theme, size = pen.settings.theme, pen.settings.posts_per_page
    page, posts, pager = _turn(pen, paged(thread.posts, size))
    tools = pen.button("reply", "Reply", thread), pen.button("print", "Print", thread)
    drawn = theme.posts(pen, thread, posts, (page - 1) * size + 1) if posts else _nothing(pen)
    return thread.title, thread.board, f"<p>{' '.join(tools)}</p>{pager}{drawn}{pager}"


def _post(pen, post):
    thread = post.thread
    number = thread.posts.index(post) + 1
    heading = thread.title if number == 1 else f"Re: {thread.title}"
    return heading, thread.board, pen.settings.theme.posts(pen, thread, [post], number)


def _print(pen, thread):
    posts = (
        f"<h4>{escape(post.name or '')}, {pen.time(post.at)}</h4><p>{escape(post.text)}</p><hr>"
        for post in thread.posts
    )
    return thread.title, thread.board, "".join(posts)


def _member(pen, member):
    posts = [post for post in pen.forum.posts.values() if post.author is member][-10:]
    items = (f"<li>{pen.thread_link(post.thread)}<p>{escape(post.text)}</p></li>" for post in posts)
    return f"{pen.say('Profile')}: {member.name}", None, f"<ul>{''.join(items)}</ul>"


def _members(pen, _):
    rows = (
        f"<tr><td>{pen.link('member', member)}</td><td>{pen.time(member.joined)}</td>"
        f"<td>{member.posts}</td></tr>"
        for member in pen.forum.members
    )
    return pen.say("Members"), None, f"<table>{''.join(rows)}</table>"


def _article(pen, _):
    return pen.forum.name, None, blog.article(pen, pen.place.id)


def _help(pen, _):
    return pen.say("Help"), None, "<p>Be kind, stay on the subject, and search before you ask.</p>"


def _search(pen, _):
    return pen.say("Search"), None, '<form><input name="words"><button>→</button></form>'


def _form(pen, _):
    fields = '<input name="name"><input type="password" name="secret">'
    form = f'<form method="post">{fields}<button>{pen.say("Log in")}</button></form>'
    return pen.say("Log in"), None, form


def _board_tables(pen, boards):
    theme = pen.settings.theme
    plain = [board for board in boards if not board.category]
    tables = [theme.boards(pen, board, board.children) for board in boards if board.category]
    return "".join(tables) + (theme.boards(pen, None, plain) if plain else "")


def _thread_list(pen, board):
    settings = pen.settings
    _, rows, pager = _turn(pen, pen.listings.pages(board))
    mixed = board is None or (settings.lists_sub_boards_threads and bool(board.children))
    name_boards = mixed and settings.home != "boardless"
    return (settings.theme.threads(pen, rows, name_boards) if rows else _nothing(pen)) + pager


def _turn(pen, pages):
    """The number, rows and pager of the page that is shown for the one asked for."""
    page, past_the_end = pen.place.page, pen.settings.past_the_end
    if page > len(pages):
        if past_the_end == "missing":
            raise MissingError
        page = {"last": len(pages), "first": 1, "empty": page}[past_the_end]
    rows = pages[page - 1] if page <= len(pages) else []
    return page, rows, pen.settings.theme.pager(pen, page, len(pages))


def _nothing(pen):
    return f"<p>{pen.say('Nothing here')}</p>"


def _document(pen, heading, body):
    settings, name = pen.settings, pen.forum.name
    title = name if heading == name else f"{heading} – {name}"
    base = f'<base href="{settings.folder}">' if settings.links == "base" else ""
    return f"""<!DOCTYPE html>
<html lang="{settings.language.code}"><head>
<meta charset="{settings.declared_encoding or settings.encoding}">{base}
<title>{escape(title)}</title><style>{settings.theme.style}</style></head>
<body>{body}</body></html>"""


VIEWS = {
    "home": _home,
    "index": _index,
    "latest": _latest,
    "board": _board,
    "sorted": _board,
    "thread": _thread,
    "post": _post,
    "print": _print,
    "member": _member,
    "members": _members,
    "article": _article,
    "help": _help,
    "search": _search,
}
