"""`python -m` this to see that the tests have a browser, and React."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright
from scrapy.settings import Settings

from forumspider.browser.chromium import find_program
from tests.support.scripted.npm import react


def has_browser():
    if find_program(Settings({"FORUM_BROWSER": os.environ.get("FORUM_BROWSER")})):
        return True
    with sync_playwright() as playwright:
        return Path(playwright.chromium.executable_path).exists()


def installers():
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    if is_root and shutil.which("apt-get"):
        yield ["apt-get", "update", "-qq"]
        yield ["apt-get", "install", "-y", "-qq", "--no-install-recommends", "chromium"]
    yield [sys.executable, "-m", "playwright", "install", *["--with-deps"] * is_root, "chromium"]


if __name__ == "__main__":
    for command in installers():
        if has_browser():
            break
        subprocess.call(command, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"})
    if not has_browser():
        sys.exit("The tests need Chromium: install it, or name it in FORUM_BROWSER.")
    react()
