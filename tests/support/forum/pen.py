"""What a theme writes one response with: links, words and times, as the site's settings want."""

from datetime import timedelta
from html import escape
from zoneinfo import ZoneInfo

from tests.support.forum import words
from tests.support.forum.addresses import Place


class Pen:
    def __init__(self, site, place, session):
        self.site, self.place, self.session = site, place, session
        self.forum, self.settings, self.listings = site.forum, site.settings, site.listings
        self.zone = ZoneInfo(self.settings.timezone)
        self.say = self.settings.language.dictionary().__getitem__
        depth = site.spell(place).partition("?")[0].count("/")
        roots = {"rooted": self.settings.folder, "relative": "../" * depth or "./", "base": "./"}
        self.root = roots[self.settings.links]

    def url(self, place):
        target = self.root + self.site.spell(place)
        if name := self.settings.session_parameter:
            joint = self.settings.addresses.separator if "?" in target else "?"
            target += f"{joint}{name}={self.session}"
        return target

    def href(self, kind, item=None, page=1):
        return escape(self.url(self.site.place_of(kind, item, page)))

    def link(self, kind, item=None, text=None, page=1, css=""):
        """`text` is markup; by default it is the item's title or name."""
        text = text or escape(getattr(item, "title", None) or item.name)
        css = css and f' class="{css}"'
        return f'<a{css} href="{self.href(kind, item, page)}">{text}</a>'

    def button(self, kind, word, item=None, css=""):
        return self.link(kind, item, self.say(word), css=css)

    def thread_link(self, thread, css=""):
        if self.settings.theme.threaded:
            return self.link("post", thread.posts[0], escape(thread.title), css=css)
        return self.link("thread", thread, css=css)

    def post_link(self, post, text, css=""):
        if self.settings.theme.threaded:
            return self.link("post", post, text, css=css)
        if self.settings.post_ids:
            return self.link("jump", post, text, css=css)
        return self.link("thread", post.thread, text, self.site.page_of(post), css)

    def anchor(self, post):
        return f' id="m{post.id}"' if self.settings.post_ids else ""

    def author(self, post, css=""):
        member = post.author
        if member and member.joined:
            return self.link("member", member, css=css)
        css = css and f' class="{css}"'
        return f"<span{css}>{escape(member.name)}</span>" if member else ""

    def member_facts(self, post):
        """The rank, join date and post count that stand beside a name."""
        member, say = post.author, self.say
        if not member or not member.joined:
            return [say("Guest")] if member else []
        rank = say(("Newcomer", "Regular", "Old hand")[member.id % 3])
        joined = self.settings.language.date(member.joined)
        return [rank, f"{say('Joined')}: {joined}", f"{say('Posts')}: {member.posts}"]

    def time(self, at, *, in_list=False):
        text = self._time_text(at, in_list)
        if self.settings.machine_times:
            return f'<time datetime="{at.astimezone(self.zone).isoformat()}">{text}</time>'
        return text

    def views(self, thread):
        """It grows with the clock, so that no two visits see the same count."""
        age = self.forum.now - thread.posts[0].at
        return 11 * len(thread.posts) + thread.id % 17 + age // timedelta(hours=7)

    def paragraphs(self, post):
        if not (text := post.text):
            picture = f"{self.settings.folder}uploads/{words.mark(post.id)}.png"
            return [f'<img src="{picture}" alt="" width="320" height="200">']
        return escape(text).split("\n\n")

    def menu(self):
        home = self.settings.home
        entries = [("home", "Home")]
        entries += [("index", "Forums")] * (home == "blog")
        entries += [("latest", "Latest")] * self.settings.latest_list
        entries += [("search", "Search"), ("members", "Members"), ("help", "Help")]
        entries += [("login", "Log in"), ("logout", "Log out")]
        others = [f'<a href="{href}">{text}</a>' for text, href in self.settings.neighbours.items()]
        return [self.button(kind, word) for kind, word in entries] + others

    def crumbs(self, board):
        trail = [self.button("home", "Home")]
        if self.settings.home == "blog" and self.place.kind not in ("home", "article"):
            trail.append(self.button("index", "Forums"))
        if board and self.settings.home != "boardless":
            trail += [self.link("board", each) for each in board.path()]
        return trail

    def page_links(self, page, pages):
        """(label, href) for a window of pages. The current page and the gaps have no href."""

        def to(number):
            return escape(self.url(Place(self.place.kind, self.place.id, number, self.place.slug)))

        if pages == 1 and not self.settings.endless:
            return []
        links = [(self.say("Previous"), to(page - 1))] if page > 1 else []
        shown = sorted({1, page - 1, page, page + 1, pages} & set(range(1, pages + 1)))
        for before, number in zip([0, *shown], shown, strict=False):
            links += [("…", None)] * (number - before > 1)
            links.append((str(number), None if number == page else to(number)))
        if page < pages or self.settings.endless:
            links.append((self.say("Next"), to(page + 1)))
        return links

    def _time_text(self, at, in_list):
        language, now = self.settings.language, self.forum.now
        if self.settings.times == "ago" and in_list and (now - at).days < 30:
            return language.time_ago(now - at)
        local = at.astimezone(self.zone)
        day = language.date(local)
        if self.settings.times == "today":
            days = (now.astimezone(self.zone).date() - local.date()).days
            day = {0: self.say("Today"), 1: self.say("Yesterday")}.get(days, day)
        return f"{day} {local.strftime(language.clock)}"
