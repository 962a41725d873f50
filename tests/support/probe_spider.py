"""Fetches given URLs through the real Scrapy stack, and prints what came of each."""

import asyncio
import json
import os
import socket

from forumspider.failures import CrawlError, PageError
from forumspider.routes import Route
from forumspider.spiders import base
from forumspider.visits.options import Options

_ANSWERS = json.loads(os.environ.get("PROBE_NAMES", "{}"))


async def stub_resolver(name):
    """Knows only the test's names. A name with several answers gives the next one each time."""
    if name not in _ANSWERS:
        raise socket.gaierror(name)
    answers = _ANSWERS[name]
    return [answers.pop(0) if len(answers) > 1 else answers[0]]


class ProbeSpider(base.VisitSpider):
    name = "probe"

    async def main(self):
        visits = json.loads(self.arguments["visits"])
        print(json.dumps(await asyncio.gather(*map(self._visit, visits))))

    async def _visit(self, steps):
        ports = self.ports(steps[0])
        if self.settings["FORUM_RENDER"] == "always":
            ports.access.begin(Options(steps[0]), None)
        if "rate" in self.arguments:
            ports.set_rate(float(self.arguments["rate"]))
        results = []
        for step in steps:
            urls = [step] if isinstance(step, str) else step
            results += await asyncio.gather(*(_fetch(ports, url) for url in urls))
        return results


async def _fetch(ports, url):
    try:
        page = await ports.fetch(Route(url))
    except PageError as error:
        return {"kind": "failed", "text": error.reason, "outcome": error.outcome.name}
    except CrawlError as error:
        return {"kind": "left", "text": str(error), "outcome": error.outcome.name}
    return {"kind": "page", "text": page.text, "url": page.url, "time": page.fetched_at.isoformat()}
