"""The manual leads nowhere dead, and leaves out no command or setting."""

import re

import pytest

from forumspider import settings
from forumspider.commands import SUMMARIES
from tests.support.crawling import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def links(page):
    found = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8"))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors(target), f"{target.name}#{anchor}"


def test_the_readme_links_to_every_page():
    linked = {target for target, _ in links(ROOT / "README.md")}
    assert set(ROOT.resolve().glob("docs/*.md")) - linked == set()


def test_every_command_is_listed():
    listed = (ROOT / "docs/commands.md").read_text("utf-8")
    assert [name for name in SUMMARIES if f"[`{name}`]" not in listed] == []


def test_every_setting_is_explained():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    ours = {name for name in vars(settings) if name.startswith("FORUM_")} - {"FORUM_RESOLVER"}
    assert [name for name in sorted(ours) if name not in manual] == []
