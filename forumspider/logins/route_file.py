"""A login route: a URL and steps in TOML or JSON, with secrets named by environment variables."""

import os
import re
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from forumspider.failures import CrawlError, Outcome
from forumspider.logins.files import read_text, refusal
from forumspider.routes import Route, Step
from forumspider.urls import resolve

MAX_STEPS = 50
MAX_WAIT = 60
_VARIABLE = re.compile(r"\$\{(\w+)\}|^\$([A-Za-z_]\w*)$")
_SECRET = re.compile(r"pass|pwd|secret|token|pin\b|key|otp", re.IGNORECASE)


@dataclass(frozen=True)
class Login:
    route: Route = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)


def read_route(name: str) -> Route:
    """Raises CrawlError."""
    text = read_text("login", name)
    decode = msgspec.json.decode if text.lstrip().startswith("{") else msgspec.toml.decode
    try:
        route: Route = decode(text, type=Route)
    except (msgspec.DecodeError, RecursionError) as error:
        fault = f"is no route ({error}); give a url, and steps with action, selector and value"
        raise refusal("login", name, fault) from None
    if len(route.steps) > MAX_STEPS:
        raise refusal("login", name, f"has more than {MAX_STEPS} steps; shorten it")
    for number, step in enumerate(route.steps, 1):
        if not step.selector and step.action != "scroll" and not _is_pause(step):
            wanted = f"a selector, or up to {MAX_WAIT} seconds as its value"
            fault = f"needs, in step {number}, {wanted if step.action == 'wait' else 'a selector'}"
            raise refusal("login", name, fault)
    return route


def read_login(name: str, site: str) -> Login:
    """With the environment's values filled in. The URL may be relative to the site's."""
    route = read_route(name)
    url = resolve(site if "://" in site else f"https://{site}", route.url.strip())
    if url is None:
        raise refusal("login", name, "has a url that is no web address; give the login page's")
    steps = tuple(replace(step, value=_filled(step.value, name)) for step in route.steps)
    pairs = [pair for pair in zip(route.steps, steps, strict=True) if pair[0].action == "fill"]
    secrets = [step.value for raw, step in pairs if _SECRET.search(f"{raw.selector} {raw.value}")]
    from_outside = [step.value for raw, step in pairs if raw.value != step.value]
    return Login(Route(url, steps), tuple(filter(None, secrets or from_outside[-1:])))


def _is_pause(step: Step) -> bool:
    is_number = re.fullmatch(r"\d{1,3}(\.\d+)?", step.value)
    return step.action == "wait" and bool(is_number) and float(step.value) <= MAX_WAIT


def _filled(value: str, name: str) -> str:
    def look_up(found: re.Match[str]) -> str:
        variable = found[1] or found[2]
        if not os.environ.get(variable):
            cure = f"set {variable} in the environment, as {name} asks"
            raise CrawlError(Outcome.LOGIN_NEEDED, f"Login needed: {cure}.")
        return os.environ[variable]

    return _VARIABLE.sub(look_up, value)
