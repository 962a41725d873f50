"""The shipped profiles, and the markup by which each engine gives itself away."""

from functools import cache
from importlib.resources import files

import msgspec

from forumspider.pages.document import Document
from forumspider.pages.profile import Profile

MARKERS = {
    "phpbb": ('id="phpbb"', 'class="topiclist', 'class="postprofile"'),
    "xenforo2": ('id="XF"', "p-pageWrapper"),
    "xenforo1": ('id="XenForo"',),
    "invision": ("ipsApp", "ipsLayout_"),
    "discourse": ('content="Discourse', "crawler-post", "discourse_theme_id", 'class="crawler'),
    "vbulletin5": ("js-post__content", "forum-list-container", "js-topic-title"),
    "vbulletin4": ("postcontainer", 'class="threadbit', "forumbit_post"),
    "vbulletin3": ('id="post_message_', 'id="td_threadtitle_', "alt1Active"),
    "smf": ('id="boardindex_table"', 'id="messageindex"', 'id="forumposts"'),
    "mybb": ("my_post_key", 'class="forum_status', 'class="inline_row', 'class="post_body'),
    "discuz": ('content="Discuz!', 'class="fl_tb', 'id="normalthread_', 'id="postmessage_'),
    "vanilla": ('id="vanilla_', "ItemDiscussion"),
    "woltlab": ("wbbPost", "wbbThread", "wbbBoard"),
    "bbpress": ("bbpress-forums", "/plugins/bbpress/"),
}
"""Plain text, since that is cheap to look for. A marker only earns its profile a trial."""


@cache
def shipped(name: str) -> Profile:
    data = files(__package__).joinpath("profiles").joinpath(f"{name}.json").read_bytes()
    return msgspec.json.decode(data, type=Profile)


def recognise(document: Document) -> list[Profile]:
    """The profiles of the engines that may have written the page."""
    text = document.text
    return [shipped(name) for name, marks in MARKERS.items() if any(m in text for m in marks)]
