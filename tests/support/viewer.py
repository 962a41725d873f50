"""Opens our own pages in a real browser, and notes all that they must not do."""

import os
from contextlib import contextmanager

from playwright.sync_api import sync_playwright
from scrapy.settings import Settings

from forumspider.browser.chromium import find_program

HOSTILE_TEXT = "<script>window.ran=1</script><img src=x onerror=window.ran=1>"
FORMULA = '=HYPERLINK("http://127.0.0.1:9/"&A1;"click")'


@contextmanager
def viewer(**options):
    """A page whose `trouble` lists requests to any network, dialogs and script errors.

    It ignores the pages' Content-Security-Policy, so that the markup alone must be safe.
    """
    program = find_program(Settings({"FORUM_BROWSER": os.environ.get("FORUM_BROWSER")}))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        usual = {"viewport": {"width": 1000, "height": 800}, "bypass_csp": True, "offline": True}
        page = browser.new_context(**usual | options).new_page()
        page.trouble = []

        def note(request):
            if not request.url.startswith(("file:", "data:")):
                page.trouble.append(request.url)

        page.on("request", note)
        page.on("requestfailed", lambda request: page.trouble.append(request.url))
        page.on("dialog", lambda dialog: (page.trouble.append(dialog.message), dialog.dismiss()))
        page.on("pageerror", lambda error: page.trouble.append(error.message))
        try:
            yield page
        finally:
            browser.close()


def assert_inert(page):
    assert page.evaluate("window.ran") is None
    active = "script, iframe, object, embed, form, base, link, body style, body meta"
    assert page.locator(active).count() == 0
    attributes = page.evaluate(
        "[...document.querySelectorAll('*')].flatMap(e => [...e.attributes].map(a => a.name))"
    )
    assert not [name for name in attributes if name.startswith("on")]
    schemes = page.evaluate("[...document.links].map(a => a.protocol)")
    assert set(schemes) <= {"file:", "http:", "https:", "mailto:"}
    assert page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")
    assert page.trouble == []
