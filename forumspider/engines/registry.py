"""The shipped profiles, and the markup by which each engine gives itself away."""

import re
from functools import cache
from importlib.resources import files

import msgspec

from forumspider.pages.document import Document
from forumspider.pages.profile import Profile

MARKERS = {
    "phpbb": ('phpbb"', "topiclist", "postprofile"),
    "xenforo2": ('XF"', "p-pageWrapper"),
    "xenforo1": ('XenForo"',),
    "invision": ("ipsApp", "ipsLayout_"),
    "discourse": ("Discourse ", "discourse_theme_id", "crawler", "topic-body crawler-post"),
    "vbulletin5": ("js-post__content", "forum-list-container", "topic-title js-topic-title"),
    "vbulletin4": ("postbitlegacy", "postbit postbitim", "threadbit", "forumbit_post"),
    "vbulletin3": ("post_message_", "td_threadtitle_", "alt1Active"),
    "smf": ("boardindex_table", "messageindex", "forumposts"),
    "mybb": ("my_post_key", "forum_status", "inline_row", "post_body"),
    "discuz": ("Discuz!", "fl_tb", "normalthread_", "postmessage_"),
    "vanilla": ("vanilla_", "Discussion_"),
    "woltlab": ("tpl_wbb_", "wbbPost", "wbbThread", "wbbBoard"),
    "bbpress": ("bbpress-forums", "bbp-"),
    "stackexchange": ("postcell post-layout",),
}
"""How the values of some attributes begin. A marker only earns its profile a trial."""

# A common beginning makes one pass over the text ten times as fast as a search for each.
_MARKER = re.compile(
    "=[\"']({})".format("|".join(re.escape(mark) for marks in MARKERS.values() for mark in marks))
)


@cache
def shipped(name: str) -> Profile:
    data = files(__package__).joinpath("profiles").joinpath(f"{name}.json").read_bytes()
    return msgspec.json.decode(data, type=Profile)


def recognise(document: Document) -> list[Profile]:
    """The profiles of the engines that may have written the page."""
    found = set(_MARKER.findall(document.text))
    return [shipped(name) for name, marks in MARKERS.items() if not found.isdisjoint(marks)]
