"""The ordinary test forum's pages, in any theme, rewritten to move by scripts or frames."""

import json
import re
from secrets import token_hex
from urllib.parse import parse_qsl

from selectolax.lexbor import LexborHTMLParser

from tests.support.scripted.base import ScriptForum, text

DEEDS = ("reply", "compose", "logout")


class Rewritten(ScriptForum):
    def page(self, target):
        """The tree of the ordinary page, after its redirects."""
        place = self.site.place(target)
        if place and place.kind in DEEDS:
            self.side_effects.append(target)
        response = self.site.respond(target)
        if response.status == 302:
            return self.page(response.headers["Location"].partition("#")[0])
        return LexborHTMLParser(response.body.decode())


def with_script(tree, script):
    return tree.html.replace("</body>", f"<script>{script}</script></body>")


class Postback(Rewritten):
    """One URL. A link is a number, which only the session's last page gives a meaning."""

    def __init__(self, site):
        super().__init__(site)
        self.sessions = {}

    def answer(self, request):
        cookie = request.headers.get("cookie", "").removeprefix("session=")
        session = cookie if cookie in self.sessions else token_hex(12)
        form = dict(parse_qsl(request.body.decode()))
        tree = self.page(self.sessions.get(session, {}).get(form.get("__EVENTTARGET"), "/"))
        self.sessions[session] = targets = {}
        for number, link in enumerate(tree.css("a[href]")):
            targets[name := f"ctl00$main$ctl{number:02}"] = link.attrs["href"]
            link.attrs["href"] = f"javascript:__doPostBack('{name}','')"
        fields = (
            '<input type="hidden" name="__EVENTTARGET">'
            f'<input type="hidden" name="__VIEWSTATE" value="{token_hex(20)}">'
        )
        script = (
            "function __doPostBack(name) { const form = document.forms[0];"
            " form.__EVENTTARGET.value = name; form.submit(); }"
        )
        html = with_script(tree, script).replace("<body>", f'<body><form method="post">{fields}')
        html = html.replace("</body>", "</form></body>")
        return text(html, Set_Cookie=f"session={session}; Path=/; HttpOnly")


class Endless(Rewritten):
    """Real links, and first pages in the HTML. The rest comes by scrolling, or by a button."""

    SCRIPT = """
    const list = document.querySelector(".stream, .talks"), button = document.querySelector("#on");
    let next = %s, busy = false;
    async function more() {
      if (busy || !next) return;
      busy = true;
      const part = await (await fetch(`/part?of=${next}`)).json();
      list.insertAdjacentHTML("beforeend", part.html);
      [next, busy] = [part.next, false];
      if (!next) button?.remove();
    }
    if (button) button.onclick = more;
    else onscroll = () => innerHeight + scrollY > document.body.offsetHeight - 99 && more();
    """

    def __init__(self, site, button=False):
        super().__init__(site)
        self.button = button

    def answer(self, request):
        if request.target == "/endless.js":
            return text(self.SCRIPT % "document.body.dataset.on", "text/javascript")
        tree = self.page(request.target.removeprefix("/part?of="))
        pager = tree.css(".steps a")
        following = next((a.attrs["href"] for a in pager if a.text() == "Next"), None)
        if request.target.startswith("/part?"):
            part = {"html": tree.css_first(".stream, .talks").inner_html, "next": following}
            return text(json.dumps(part), "application/json")
        for node in tree.css(".steps, .hops, .ordinal"):
            node.decompose()
        for link in tree.css("a[href*=jump]"):
            link.unwrap()
        tree.body.attrs["data-on"] = following or ""
        button = '<button id="on">Show more</button>' * bool(following and self.button)
        html = tree.html.replace("</main>", f"{button}</main>")
        return text(html.replace("</body>", '<script src="/endless.js"></script></body>'))


class ScriptLinks(Rewritten):
    """Every page has a URL, but links are calls, and threads open in new windows."""

    SCRIPT = """
    function go(path) { location.href = "/" + path; }
    function pop(number) { window.open("/talk/" + number + "/", "talk", "width=600"); }
    """

    def answer(self, request):
        if request.target == "/enter":
            return text(
                "<html><body><script>setTimeout(() => location = '/', 900)</script></body></html>"
            )
        tree = self.page(request.target)
        for link in tree.css("a[href]"):
            thread = re.fullmatch(r"/talk/(\d+)[^/]*/", link.attrs["href"])
            call = f"pop({thread[1]})" if thread else f"go('{link.attrs['href'][1:]}')"
            link.attrs["href"], link.attrs["onclick"] = "#", f"{call}; return false"
        return text(with_script(tree, self.SCRIPT))


class Frameset(Rewritten):
    """A banner and the forum, each in a frame. With `calls`, links work through the parent."""

    def __init__(self, site, calls=False):
        super().__init__(site)
        self.calls = calls

    def answer(self, request):
        if request.target == "/":
            script = "<script>function show(path) { frames.main.location = path; }</script>"
            return text(
                f"<html><head><title>{self.site.forum.name}</title>{script * self.calls}</head>"
                '<frameset rows="60,*"><frame src="/banner"><frame name="main" src="/?framed">'
                "</frameset></html>"
            )
        if request.target == "/banner":
            return text("<html><body><b>Welcome to the yard</b></body></html>")
        tree = self.page(request.target)
        for link in tree.css("a[href]"):
            href = "/?framed" if link.attrs["href"] == "/" else link.attrs["href"]
            link.attrs["href"] = f"javascript:parent.show('{href}')" if self.calls else href
        return text(tree.html)
