"""Keeps what a page's scripts see of the cookies in step with the crawler's jar."""

from playwright.async_api import BrowserContext
from scrapy.http.cookies import CookieJar

from forumspider.logins.jar import is_http_only, make_cookie, plain_domain

Key = tuple[str, str, str]


class CookieBridge:
    """The jar alone is sent. An HttpOnly cookie never enters the browser."""

    def __init__(self, context: BrowserContext, jar: CookieJar) -> None:
        self._context, self._jar = context, jar.jar
        self._agreed: dict[Key, str] = {}

    async def push(self) -> None:
        visible = {
            (plain_domain(cookie), cookie.path, cookie.name): cookie.value or ""
            for cookie in self._jar
            if not is_http_only(cookie) and not cookie.is_expired()
        }
        earlier, self._agreed = self._agreed, visible
        for domain, path, name in earlier.keys() - visible.keys():
            await self._context.clear_cookies(name=name, domain=domain, path=path)
        for (domain, path, name), value in visible.items() - earlier.items():
            secure = name.startswith(("__Secure-", "__Host-"))
            await self._context.add_cookies(
                [{"name": name, "value": value, "domain": domain, "path": path, "secure": secure}]
            )

    async def pull(self, header: str | None = None) -> None:
        """Take what scripts have set. A request's `Cookie` header tells if there is any."""
        known = {f"{name}={value}" for (*_, name), value in self._agreed.items()}
        if header is not None and known.issuperset(filter(None, header.split("; "))):
            return
        for cookie in await self._context.cookies():
            key = cookie["domain"], cookie["path"], cookie["name"]
            if self._agreed.get(key) != cookie["value"]:
                self._agreed[key] = cookie["value"]
                self._jar.set_cookie(make_cookie(*key, cookie["value"], secure=cookie["secure"]))
