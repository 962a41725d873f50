"""Fill in the templates that a recipe chose."""

from html import escape


class Hand:
    """Every template may use `{say[Replies]}` for a word, and `<p{c[name]}>` for a class."""

    def __init__(self, pen, recipe):
        self.pen, self.recipe = pen, recipe
        self.common = {"say": pen.settings.language.dictionary(), "c": _Classes(recipe["classes"])}

    def fill(self, axis, /, **values):
        return self.write(self.recipe[axis], **values)

    def write(self, template, /, **values):
        return template.format_map(self.common | values)

    def element(self, tag, name, content):
        return f"<{tag}{self.common['c'][name]}>{content}</{tag}>"

    def time(self, at):
        language, now = self.pen.settings.language, self.pen.forum.now
        day = language.date(at)
        near = {0: "Today", 1: "Yesterday"}.get((now.date() - at.date()).days)
        return self.fill(
            "time",
            at=at,
            day=day,
            near_day=self.pen.say(near) if near else day,
            clock=at.strftime(language.clock),
            ago=language.time_ago(now - at),
            epoch=int(at.timestamp()),
        )

    def about(self, post):
        """What a template may say of any post."""
        pen, member = self.pen, post.author
        name = escape(post.name or "")
        profile = pen.href("member", member) if member and member.joined else None
        picture = profile and f'<img src="/faces/{member.id}.png" alt="{name}">'
        return {
            "name": name,
            "member": pen.author(post, self.recipe["classes"]("username")),
            "profile": profile or "#",
            "avatar": f'<a href="{profile}">{picture}</a>' if profile else "",
            "time": self.time(post.at),
            "title": escape(post.thread.title),
            "thread_href": pen.href("thread", post.thread),
            "post_href": f"{pen.href('thread', post.thread, pen.site.page_of(post))}#m{post.id}",
            # Short of the word that marks the post, so that an excerpt never passes for it.
            "excerpt": escape(post.text.rpartition(" Also ")[0][:140]) + "…",
        }


class _Classes:
    def __init__(self, spell):
        self.spell = spell

    def __getitem__(self, name):
        spelled = name and self.spell(name)
        return spelled and f' class="{spelled}"'
