"""The frame and the style that all our pages share."""

from functools import cache
from importlib.resources import files

from forumspider import __version__
from forumspider.reporting.markup import Content, Html, tag

# Even if some markup slipped through, it could neither run nor fetch anything.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def page(title: str, *contents: Content, style: str = "", local_images: bool = False) -> str:
    """`style` is the page's own CSS, which must hold nothing from a forum."""
    policy = f"{_POLICY} 'self' file:" if local_images else _POLICY
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", Html(style_of(__package__) + style)),
    )
    body = tag("body", tag("main", contents), tag("footer", f"forumspider {__version__}"))
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"


@cache
def style_of(package: str) -> str:
    return files(package).joinpath("style.css").read_text("utf-8")
