"""A page that is only frames, put together as one document with no browser."""

from html import escape

from forumspider.failures import PageError
from forumspider.pages.document import Document, Fetch
from forumspider.routes import Route
from forumspider.urls import host_of

MAX_FRAMES = 8
MAX_DEPTH = 3


def frame_urls(document: Document) -> list[str]:
    """A frame from another site counts only if it is all that the page has."""
    tree = document.tree
    links = (document.link(frame.attrs.get("src")) for frame in tree.css("frame[src], iframe[src]"))
    urls = [url for url in dict.fromkeys(links) if url and url != document.url]
    own = [url for url in urls if host_of(url) == host_of(document.url)]
    return own[:MAX_FRAMES] or (urls[:1] if tree.css_first("frameset") else [])


async def with_frames(document: Document, fetch: Fetch, depth: int = 0) -> Document:
    urls = frame_urls(document) if depth < MAX_DEPTH else []
    frames = []
    for url in urls:
        try:
            frames.append(await with_frames(await fetch(Route(url)), fetch, depth + 1))
        except PageError as error:
            if error.is_passing:
                raise
    if not frames or host_of(frames[0].url) != host_of(document.url):
        return frames[0] if frames else document
    root, title = frames[-1].tree.root, document.tree.css_first("title")
    language = escape((root and root.attrs.get("lang")) or "")
    parts = "".join(f"<div>{_content(part)}</div>" for part in (document, *frames))
    html = f'<html lang="{language}"><head>{title.html if title else ""}</head><body>{parts}'
    return Document(document.url, f"<!DOCTYPE html>{html}</body></html>", document.fetched_at)


def _content(document: Document) -> str:
    """Its body, with addresses that hold wherever it is put."""
    body = document.tree.clone().css_first("body")
    if body is None:
        return ""
    for name in ("href", "src"):
        for node in body.css(f"[{name}]"):
            if url := document.link(node.attrs.get(name)):
                node.attrs[name] = url
    return body.inner_html or ""
