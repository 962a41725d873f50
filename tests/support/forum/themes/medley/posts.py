"""A page of posts."""

from html import escape

from tests.support.forum.themes.base import quote_header, signature

_BLOCKS = (
    "<div{c[post-user]}>{who}</div><div{c[post-main]}><div{c[post-head]}>{head}</div>"
    "<div{c[post-content]}>{body}</div><div{c[post-foot]}>{foot}</div></div>"
)
_HEAD_ROW = '<tr{c[post-head]}{id}><td{c[post-user]} rowspan="2">{who}</td><td>{head}</td></tr>'
_THREE_ROWS = (
    _HEAD_ROW + "<tr><td{c[post-content]}>{body}</td></tr>"
    '<tr{c[post-foot]}><td><a href="#top">↑</a></td><td>{foot}</td></tr>'
)
_OPENING = (
    "<div{c[opening]}><div{c[opening-meta]}>{who}{head}</div>"
    "<div{c[opening-content]}>{body}</div><div{c[opening-foot]}>{foot}</div></div>"
)
_AUTHOR = "<div{c[post-author]}>{member}</div>"
_SUBJECT = '<h3{c[subject]}><a href="{post_href}">{re}{title}</a></h3>'
_SIGNATURE = "<div{c[signature]}>{signature}</div>"
_EDITED = "{say[Last edited]} {say[by]} {name} ({time})"

AXES = {
    # The element around all posts, and one post.
    "post": {
        "div": ("div", "<div{c[post]}{id}>" + _BLOCKS + "</div>"),
        "item": ("ol", "<li{c[post]}{id}>" + _BLOCKS + "</li>"),
        "article": (
            "div",
            "<article{c[post]}{id}><header>{who}{head}</header>"
            "<div{c[post-content]}>{body}</div><footer>{foot}</footer></article>",
        ),
        "one_row": (
            "table",
            "<tr{stripe}{id}><td{c[post-user]}>{who}</td><td{c[post-main]}>"
            "<div{c[post-head]}>{head}</div><hr>{body}<div{c[post-foot]}>{foot}</div></td></tr>",
        ),
        "two_rows": ("table", _HEAD_ROW + "<tr><td{c[post-content]}>{body} {foot}</td></tr>"),
        "three_rows": ("table", _THREE_ROWS),
        "own_table": ("div", "<table{c[post]}>" + _THREE_ROWS + "</table>"),
        "definitions": (
            "dl",
            "<dt{c[post-head]}{id}>{who}{head}</dt>"
            "<dd{c[post-content]}>{body}<div{c[post-foot]}>{foot}</div></dd>",
        ),
        "flat": (
            "div",
            "<div{c[post-head]}{id}>{who}{head}</div><div{c[post-content]}>{body}</div>"
            "<div{c[post-foot]}>{foot}</div><hr>",
        ),
    },
    "opening": {"like_replies": "", "own": _OPENING, "on_every_page": _OPENING},
    # What stands beside the post, in its head, and in its foot.
    "byline": {
        "link": (_AUTHOR, "{stamp}", ""),
        "bold": ("<strong{c[post-author]}>{name}</strong> ", "{stamp}", ""),
        "heading": ("<h4>{member}</h4>", "{stamp}", ""),
        "avatar": ("{avatar}" + _AUTHOR, "{stamp}", ""),
        "menu": (
            '<div{c[dropdown]}><a href="#"{c[toggle]}>{name}</a><ul{c[dropdown-menu]}>'
            '<li><a href="{profile}">{say[Profile]}</a></li></ul></div>',
            "{stamp}",
            "",
        ),
        "by": ("", "{say[by]} {member} · {stamp}", ""),
        "wrote": ("", "<b>{name}</b> {say[wrote]}: {stamp}", ""),
        "below": ("", "", "{say[by]} {member} · {stamp} "),
    },
    "member_facts": {
        "none": "",
        "rank": "<div{c[rank]}>{facts[0]}</div>",
        "joined": "<div{c[joined]}>{say[Joined]}: {joined}</div>",
        "all": "<div{c[rank]}>{facts[0]}</div><div{c[user-info]}>{facts[2]}<br>{facts[1]}</div>",
    },
    "stamp": {
        "plain": "<span{c[post-date]}>{time}</span>",
        "link": '<a href="{post_href}"{c[post-date]}>{time}</a>',
    },
    # Of the opening post, and of a reply.
    "subject": {"none": ("", ""), "first": (_SUBJECT, ""), "all": (_SUBJECT, _SUBJECT)},
    "number": {
        "none": "",
        "plain": "<span{c[number]}>#{number}</span> ",
        "link": '<a href="{post_href}"{c[number]}>#{number}</a> ',
    },
    # An attribute of the post, and an element within it.
    "post_id": {
        "id": (' id="m{}"', ""),
        "data": (' data-id="{}"', ""),
        "anchor": ("", '<a name="m{}"></a>'),
        "none": ("", ""),
    },
    "body": {
        "div": "<div{css}>{words}</div>",
        "section": "<section{css}>{words}</section>",
        "bare": "{words}",
    },
    # A paragraph, and what stands between two.
    "paragraphs": {"p": ("<p>{}</p>", ""), "div": ("<div>{}</div>", ""), "br": ("{}", "<br><br>")},
    "quote": {
        "cite": "<blockquote><cite>{header}</cite><p>{quote}</p></blockquote>",
        "nameless": "<blockquote>{quote}</blockquote>",
        "div": '<div class="quote"><div class="quote-head">{header}</div>{quote}</div>',
        "table": '<table><tr><td><b>{header}</b></td></tr><tr><td class="quote">{quote}</td></tr>'
        "</table>",
        "fieldset": "<fieldset><legend>{header}</legend>{quote}</fieldset>",
        "captioned": '<div class="said">{header}</div><blockquote>{quote}</blockquote>',
        "aside": '<aside class="quote"><div class="title">{name}:</div>'
        "<blockquote><p>{quote}</p></blockquote></aside>",
    },
    "code": {
        "pre": "<pre><code>{code}</code></pre>",
        "box": '<div class="codebox"><p>Code: <a href="#" onclick="mark()">Select</a></p>'
        "<pre>{code}</pre></div>",
    },
    # For the next two axes: what stands within the body, and what stands after it.
    "edit_note": {
        "none": ("", ""),
        "inside": ("<p{c[edit-note]}><em>" + _EDITED + "</em></p>", ""),
        "after": ("", "<div{c[edit-note]}>" + _EDITED + "</div>"),
    },
    "signature": {
        "none": ("", ""),
        "after": ("", _SIGNATURE),
        "small": ("", "<hr><small>{signature}</small>"),
        "inside": (_SIGNATURE, ""),
        "rule": ("<hr>{signature}", ""),
        "underscores": ("<br>______________<br>{signature}", ""),
    },
    "buttons": {
        "none": "",
        "links": '<a href="{reply}">{say[Quote]}</a> | <a href="{reply}">{say[Reply]}</a>',
        "list": '<ul{c[buttons]}><li><a href="{reply}">{say[Quote]}</a></li>'
        '<li><a href="{reply}">{say[Reply]}</a></li></ul>',
        "icons": '<a href="{reply}"><img src="/quote.gif" alt="{say[Quote]}"></a>',
        "form": '<form method="post"><button>{say[Reply]}</button></form> <span>♥ {likes}</span>',
    },
    "reply_form": {
        "no": "",
        "yes": "<form{c[quick-reply]}><h3>{say[Reply]}</h3><p>Read the whole thread before you "
        "answer, and write as you would speak at the bench.</p><textarea></textarea></form>",
    },
}


def page(hand, thread, posts, first):
    recipe, opening = hand.recipe, ""
    tag, layout = recipe["post"]
    numbered = list(enumerate(posts, first))
    if recipe.has("opening=on_every_page") or (recipe["opening"] and first == 1):
        opening = _post(hand, recipe["opening"], thread.posts[0], 1, "lead-text")
        numbered = [(number, post) for number, post in numbered if number > 1]
    replies = "\n".join(_post(hand, layout, post, number, "post-text") for number, post in numbered)
    return opening + hand.element(tag, "posts", replies) + hand.fill("reply_form")


def _post(hand, layout, post, number, body_class):
    recipe, about = hand.recipe, hand.about(post)
    stamp = hand.fill("stamp", **about)
    who, head, foot = (hand.write(part, stamp=stamp, **about) for part in recipe["byline"])
    attribute, anchor = (part.format(post.id) for part in recipe["post_id"])
    subject = hand.write(recipe["subject"][number > 1], re="Re: " * (number > 1), **about)
    buttons = hand.fill("buttons", reply=hand.pen.href("reply", post.thread), likes=post.id % 5)
    return hand.write(
        layout,
        id=attribute,
        stripe=hand.common["c"][f"row{number % 2}"],
        who=who + _member_facts(hand, post),
        head=anchor + subject + hand.fill("number", number=number, **about) + head,
        body=_body(hand, post, body_class),
        foot=foot + buttons,
    )


def _member_facts(hand, post):
    if not (joined := post.author and post.author.joined):
        return ""
    return hand.fill("member_facts", facts=hand.pen.member_facts(post), joined=hand.time(joined))


def _body(hand, post, body_class):
    additions = []
    if post.edited_at and post.name:
        values = {"name": escape(post.name), "time": hand.time(post.edited_at)}
        additions.append([hand.write(part, **values) for part in hand.recipe["edit_note"]])
    if text := signature(post):
        additions.append([hand.write(part, signature=text) for part in hand.recipe["signature"]])
    words = _words(hand, post) + "".join(inside for inside, _ in additions)
    body = hand.fill("body", css=hand.common["c"][body_class], words=words)
    return body + "".join(after for _, after in additions)


def _words(hand, post):
    """Now and then the last of several paragraphs is set as code."""
    paragraphs, quote, code = hand.pen.paragraphs(post), "", ""
    if post.quoted:
        header, name = quote_header(hand.pen, post), escape(post.quoted.name)
        quote = hand.fill("quote", header=header, name=name, quote=escape(post.quote))
    if paragraphs[1:] and post.id % 7 == 0:
        code = hand.fill("code", code=paragraphs.pop())
    paragraph, gap = hand.recipe["paragraphs"]
    return quote + gap.join(map(paragraph.format, paragraphs)) + code
