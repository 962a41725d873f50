"""With no index in sight, the links that may lead to a thread's own board."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from forumspider.learning import hints, navigation
from forumspider.learning.link_kinds import kind_of_link
from forumspider.learning.links import Link, link_groups, site_links
from forumspider.learning.outline import HEADINGS
from forumspider.learning.samples import Sample
from forumspider.learning.view import View

_FROM_THE_HEADING = 40


class BoardLinks:
    def __init__(
        self, listing: View, samples: Sequence[Sample], authors: Collection[object]
    ) -> None:
        self._listing, self._samples, self._authors = listing, samples, authors
        trail = navigation.trail(samples[0].pages[0])
        self.crumbs = [link for link in reversed(trail) if link[0].text not in authors]
        self._by_heading = self._beside_headings()

    def likeliest(self) -> list[Link]:
        row = self._samples[0].entry.row
        in_row = [link for link in reversed(self._links(self._listing)) if row.holds(link[0])]
        own = [*in_row, *self._over_the_rows(), *(links[0] for links in self._by_heading)]
        # A thread has one board, but any number of tags.
        own.sort(key=lambda link: bool(hints.TAG.search(f"{link[0].words} {link[1]}")))
        links = [*self.crumbs[:1], *own, *self.crumbs[1:2], *navigation.board_menu(self._listing)]
        # A crumb that only says "Forum" leads to all the threads.
        return sorted(links, key=lambda link: bool(hints.FORUM_LINK.fullmatch(link[0].text)))

    def siblings(self, url: str) -> list[str]:
        """Other links in the same role as this one."""
        groups = [*link_groups(self._listing.outline, self._listing.sessions), *self._by_heading]
        alike = ([other for _, other in group] for group in groups)
        fullest = max((g for g in alike if url in g), key=lambda g: len(set(g)), default=[])
        return [other for other in fullest if other != url]

    def _links(self, view: View) -> list[Link]:
        return [
            link
            for link in site_links(view.outline, view.sessions)
            if navigation.may_be_board(*link) or (link[0].size and self._holds_a_thread(link[1]))
            if link[0].text not in self._authors
        ]

    def _holds_a_thread(self, url: str) -> bool:
        """Its address may look like a member's, as /~garden does."""
        return any(sample.entry.url.startswith(f"{url}/") for sample in self._samples)

    def _over_the_rows(self) -> list[Link]:
        """A list of all threads may group them under their boards' names."""
        frames = list(self._samples[0].entry.row.ancestors())[:3]
        headings = (node for frame in frames for node in frame.children if node.tag in HEADINGS)
        heading = next(headings, None)
        return [link for link in self._links(self._listing) if heading and heading.holds(link[0])]

    def _beside_headings(self) -> list[list[Link]]:
        """Each kind of link that every thread has once by its title, with a name for each page."""
        kinds: defaultdict[str, list[Link]] = defaultdict(list)
        for sample in self._samples:
            view = sample.pages[0]
            titles = [n.order for n in view.outline.nodes if n.own and sample.entry.title in n.own]
            for link in self._links(view):
                if any(abs(link[0].order - order) < _FROM_THE_HEADING for order in titles[:3]):
                    kinds[kind_of_link(link[0].raw)].append(link)
        return [
            links
            for links in kinds.values()
            if len(links) == len(self._samples)
            if len({url for _, url in links}) == len({anchor.text for anchor, _ in links}) > 1
        ]
