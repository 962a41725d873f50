"""What stands around a page's content, and its pager."""

from html import escape

from tests.support.forum.addresses import Place
from tests.support.forum.themes.base import each

_LOGO = "<div{c[logo]}>{site}</div>"

AXES = {
    # The site's name, and the page's.
    "heading": {
        "h1": (_LOGO, "<h1{c[page-title]}>{heading}</h1>"),
        "h2": ("<h1{c[logo]}>{site}</h1>", "<h2{c[page-title]}>{heading}</h2>"),
        "bold": (_LOGO, "<div{c[page-title]}><b>{heading}</b></div>"),
        "with_board": (_LOGO, "<h1{c[page-title]}>{board}{heading}</h1>"),
    },
    "crumbs": {
        "list": "<ol{c[breadcrumb]}>{items}</ol>",
        "line": "<div{c[nav-path]}>{line} » {heading}</div>",
        "parent": "<p{c[back]}>← {parent}</p>",
        "none": "",
    },
    # The pager, a link to the page before, and one to the page after.
    "pager": {
        "numbers": ("{back} {numbers} {on}", "{say[Previous]}", "{say[Next]}"),
        "only_numbers": ("{say[Page]}: {numbers}", "", ""),
        "only_words": ("{back} {on}", "« {say[Previous]}", "{say[Next]} »"),
        "icons": (
            "{back} {page} / {pages} {on}",
            '<i class="icon chevron-left"></i>',
            '<i class="icon chevron-right"></i>',
        ),
        "ends": ("{say[Page]} {page}/{pages} {first} {back} {on} {last}", "&lt;", "&gt;"),
        "brackets": ("{bracketed}", "", ""),
        "double_arrows": ("<select>{options}</select> {back} {on}", "&lt;&lt;", "&gt;&gt;"),
        "items": ("<ul><li>{back}</li>{items}<li>{on}</li></ul>", "«", "»"),
    },
}


def frame(hand, heading, board, content, above, below):
    pen = hand.pen
    crumbs, heading = pen.crumbs(board), escape(heading)
    logo, title = hand.recipe["heading"]
    return hand.write(
        "<div{c[header]}>{logo}<ul{c[menu]}>{menu}</ul></div>{above}"
        "<div{c[main]}>{trail}{title}{content}</div>{below}"
        "<div{c[footer]}>© 2024 {site}</div>",
        logo=hand.write(logo, site=pen.link("home", text=escape(pen.forum.name))),
        menu=each("<li>{}</li>", pen.menu()),
        trail=hand.fill(
            "crumbs",
            items=each("<li>{}</li>", crumbs),
            line=" » ".join(crumbs),
            parent=crumbs[-1],
            heading=heading,
        ),
        title=hand.write(title, heading=heading, board=f"{board.name}: " if board else ""),
        content=content,
        above=above,
        below=below,
        site=escape(pen.forum.name),
    )


def pager(hand, page, pages):
    pen, (whole, back, on) = hand.pen, hand.recipe["pager"]

    def link(number, label):
        href = escape(pen.url(Place(pen.place.kind, pen.place.id, number, pen.place.slug)))
        return f'<a href="{href}">{hand.write(label)}</a>' if 1 <= number <= pages else ""

    numbers = [
        f'<a href="{href}">{label}</a>' if href else f"<b>{label}</b>"
        for label, href in pen.page_links(page, pages)
        if label.isdecimal() or not href
    ]
    drawn = hand.write(
        whole,
        page=page,
        pages=pages,
        back=link(page - 1, back),
        on=link(page + 1, on),
        first=link(1, "«"),
        last=link(pages, "»"),
        numbers=" ".join(numbers),
        bracketed=each("[{}] ", numbers),
        items=each("<li>{}</li>", numbers),
        options=each("<option>{}</option>", range(1, pages + 1)),
    )
    return hand.element("div", "pagination", drawn) if pages > 1 else ""
