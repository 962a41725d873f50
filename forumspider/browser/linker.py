"""Gives an address to each control that leads on. A kind is learned from a click or two."""

import re
from collections import Counter
from contextlib import suppress

from forumspider.browser.addresses import Address, Place
from forumspider.browser.clicks import Clicks, view_of
from forumspider.browser.controls import Group, menu_entries, title_groups
from forumspider.browser.identities import Identities
from forumspider.browser.memory import Rendering, Way
from forumspider.browser.sight import Control, Sight
from forumspider.browser.states import StateGraph
from forumspider.browser.templates import Template, identifying_fact, learn_template, spell
from forumspider.learning.view import lists_boards
from forumspider.urls import target_of

PROBES = 3
"""A kind leads nowhere if so many of its controls do."""
CONFIRMATIONS = 2
MAX_MENU_ENTRIES = 100


class Linker:
    def __init__(self, memory: Rendering, graph: StateGraph) -> None:
        self._memory, self._graph = memory, graph
        self._identities = Identities()
        self._misses: Counter[str] = Counter()
        self._on_front_page: set[tuple[str, str]] = set()
        self._start: str | None = None

    async def links(self, clicks: Clicks, address: Address) -> dict[int, str]:
        """By the numbers of the controls in `clicks.origin`."""
        sight = clicks.origin
        self._start = self._start or address.url
        is_start = address == Address(self._start)
        links: dict[int, str] = {}
        groups = self._groups(sight, address)
        unknown = [g for g in groups if self._is_untried(self._key(g, address))]
        is_thread = bool(unknown) and not address.clicks and view_of(sight).is_thread
        revealed: dict[int, str] = {}
        for group in () if is_thread else unknown:
            await self._learn(clicks, group, address, revealed)
        for group in groups:
            way = self._memory.ways.get(self._key(group, address))
            if way and way.leads_to == "url" and (new := [c for c in group if not c.old]):
                links |= await self._urls(clicks, new, way, revealed)
        if is_start and (is_thread or not self._shows_boards(sight, address)):
            await self._learn_menus(clicks)
        if address.place != "thread":  # There the learner would take a menu for breadcrumbs.
            links |= self._menu_links(sight, address)
        for control, target in self.rows(sight, address):
            links[control.number] = str(target)
        return links

    def rows(self, sight: Sight, address: Address) -> list[tuple[Control, Address]]:
        """The controls that are known to lead to a page with no URL."""
        by_place: dict[Place, Group] = {"board": [], "thread": []}
        for group in self._groups(sight, address):
            way = self._memory.ways.get(self._key(group, address))
            if way and way.leads_to in ("board", "thread"):
                by_place["board" if way.leads_to == "board" else "thread"] += group
        identities = self._memory.identities
        if not address.clicks:
            self._on_front_page |= {(c.signature, c.text) for c in sight.controls if c.aside}
            if by_place["board"] and not identities.get("thread"):
                # Known by title alone, a teaser could not be told for the thread in its board.
                by_place["thread"] = []
            if not by_place["board"]:
                by_place["board"] = self._entries(sight, "board")
        rows = []
        for place, group in by_place.items():
            ids = self._identities.of(group, identities.get(place, ""), address)
            rows += [(c, address.child(place, i)) for c, i in zip(group, ids, strict=True)]
        for control, target in rows:
            self._graph.link(address, control.text, target)
        return rows

    def closed_menus(self, sight: Sight) -> Group:
        return self._entries(sight, "menu")

    def _entries(self, sight: Sight, leads_to: str) -> Group:
        ways = self._memory.ways
        if not any(
            key.startswith("menu ") and way.leads_to == leads_to for key, way in ways.items()
        ):
            return []
        entries = (entry for group in menu_entries(sight) for entry in group)
        return [e for e in entries if (way := ways.get(_entry_key(e))) and way.leads_to == leads_to]

    def _groups(self, sight: Sight, address: Address) -> list[Group]:
        if not address.clicks:
            return title_groups(sight)
        if address.place == "thread":
            return []
        return [
            group
            for group in title_groups(sight)
            if not group[0].aside or (group[0].signature, group[0].text) not in self._on_front_page
        ]

    def _key(self, group: Group, address: Address) -> str:
        """Rows of boards and of threads may be built alike, but seldom stand on like pages."""
        is_front = not address.clicks and target_of(address.url).count("/") <= 1
        return f"{'front' if is_front and address.url == self._start else 'inner'} {group[0].kind}"

    def _is_untried(self, key: str) -> bool:
        return key not in self._memory.ways and self._misses[key] < 2 * PROBES

    async def _learn(
        self, clicks: Clicks, group: Group, address: Address, urls: dict[int, str]
    ) -> None:
        key, found = self._key(group, address), None
        for control in sorted(group, key=_busyness, reverse=True)[:PROBES]:
            way = await clicks.way_of(control)
            landing = clicks.tab.sight
            if way.url:
                urls[control.number], way.url = way.url, None
            elif way.leads_to == "board" and self._graph.is_above(landing, address):
                way = Way("nowhere")
            elif way.leads_to != "thread" and self._is_like_a_thread(control, clicks):
                way = Way("thread")
            if way.leads_to in ("nowhere", "menu"):
                self._misses[key] += 1
                continue
            found = way
            # A list of one row may be a thread of one post, so another control is tried.
            if way.leads_to != "board" or any(len(rows) > 1 for rows in title_groups(landing)):
                break
        if found is None:
            return
        if found.leads_to != "url":
            place: Place = "board" if found.leads_to == "board" else "thread"
            self._memory.identities.setdefault(place, identifying_fact(group) or "")
        self._memory.ways.setdefault(key, found)

    def _is_like_a_thread(self, control: Control, clicks: Clicks) -> bool:
        """A thread of one post is hard to know, but its title is built like the others'."""
        landing, built = clicks.tab.sight, f" {control.signature} "
        kin = {way.leads_to for key, way in self._memory.ways.items() if built in key}
        lists_more = any(one.signature == control.signature for one in landing.controls)
        return kin == {"thread"} and not lists_more and landing.mentions(control.text)

    async def _urls(
        self, clicks: Clicks, group: Group, way: Way, revealed: dict[int, str]
    ) -> dict[int, str]:
        async def reveal(control: Control) -> str | None:
            if control.number not in revealed and (url := await clicks.url_behind(control)):
                revealed[control.number] = url
            return revealed.get(control.number)

        template = way.template
        if template and (way.confirmed < CONFIRMATIONS or _may_vary(template, clicks.origin.url)):
            holds = await reveal(group[0]) == spell(template, group[0])
            template, way.confirmed = (template, way.confirmed + 1) if holds else (None, 0)
        if template is None and len(group) > 2:
            samples = [(c, url) for c in (group[0], group[-1]) if (url := await reveal(c))]
            template = way.template = learn_template(samples) if len(samples) > 1 else None
        urls = {}
        for control in group:
            if url := (template and spell(template, control)) or await reveal(control):
                urls[control.number] = url
        return urls

    def _shows_boards(self, sight: Sight, address: Address) -> bool:
        ways = (self._memory.ways.get(self._key(g, address)) for g in title_groups(sight))
        if any(way and way.leads_to == "board" for way in ways):
            return True
        return any(one.has_facts and lists_boards(one) for one in view_of(sight).lists[:1])

    def _menu_links(self, sight: Sight, address: Address) -> dict[int, str]:
        """Wherever a menu shows, its boards are reached from the front page."""
        front, boards = Address(address.url), self._entries(sight, "board")
        ids = self._identities.of(boards, self._memory.identities.get("board", ""), front)
        links = {c.number: str(front.child("board", i)) for c, i in zip(boards, ids, strict=True)}
        for entry in self._entries(sight, "url"):
            links[entry.number] = self._memory.ways[_entry_key(entry)].url or ""
        return links

    async def _learn_menus(self, clicks: Clicks) -> None:
        """A menu's entries differ in what they do, so each is tried, once for all visits."""
        ways = self._memory.ways
        for group in menu_entries(clicks.origin):
            misses = 0
            for entry in group[:MAX_MENU_ENTRIES]:
                if (way := ways.get(_entry_key(entry))) is None:
                    way = ways[_entry_key(entry)] = await clicks.way_of(entry)
                if way.leads_to == "board":
                    self._memory.identities.setdefault("board", "")
                misses = misses + 1 if way.leads_to in ("nowhere", "thread") else 0
                if misses == PROBES:
                    break


def _entry_key(entry: Control) -> str:
    return f"menu {entry.signature} {entry.text}"


def _busyness(control: Control) -> int:
    """An empty board or a thread of one post tells least of its kind."""
    with suppress(ValueError):
        return min(
            int(number)
            for number in re.findall(r"(?<![\w:./-])\d{1,6}\b(?![:./-])", control.around)
        )
    return 0


def _may_vary(template: Template, page: str) -> bool:
    """Its fixed text may be this page's own, such as the id of the board."""
    fixed = target_of(" ".join(template[::2]))
    here = set(re.findall(r"[^\W_]+", target_of(page)))
    return any(word.isdecimal() or word in here for word in re.findall(r"[^\W_]+", fixed))
