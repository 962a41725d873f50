"""Finds and starts the browser, through scrapy-playwright's settings and provider."""

import asyncio
import logging
import os
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from playwright.async_api import Browser, Error
from scrapy.settings import Settings
from scrapy.utils.misc import load_object
from scrapy_playwright.handler import DEFAULT_BROWSER_PROVIDER, Config

from forumspider.failures import CrawlError, Outcome

logger = logging.getLogger(__name__)

PROGRAMS = (
    *("chromium-headless-shell", "chromium", "chromium-browser"),
    *("google-chrome-stable", "google-chrome", "chrome", "microsoft-edge"),
)
INSTALLED = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
# The crawler makes every request on the browser's behalf. Whatever it is not asked for
# (sockets, prefetches, the browser's own calls home) goes to a proxy that has no address.
NO_NETWORK = (
    "--proxy-server=http://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-quic",
)
# Without these, each context draws a toolbar in processes of its own, at twice the CPU time.
# The list replaces Playwright's, so it repeats those of them that matter here.
_FEATURES_OFF = (
    *("InitialWebUI", "WebUIReloadButton", "PreloadTopChromeWebUI", "WebUIOmniboxPopup"),
    *("WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "SpareRendererForSitePerProcess"),
    *("BackForwardCache", "RenderDocument", "HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable"),
    *("PaintHolding", "AimEnabled", "LensOverlay", "MediaRouter", "OptimizationHints"),
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose"),
    *("NetworkTimeServiceQuerying", "PreconnectToSearch"),
)
FRUGAL = (
    "--blink-settings=imagesEnabled=false",
    "--disable-remote-fonts",
    "--disable-gpu",
    f"--disable-features={','.join(_FEATURES_OFF)}",
)


def find_program(settings: Settings) -> str | None:
    """None leaves it to Playwright's own install."""
    if named := settings.get("FORUM_BROWSER"):
        if found := shutil.which(Path(named).expanduser()):
            return str(found)
        raise _missing(f"FORUM_BROWSER={named} is no program; mend it, or unset it and")
    return next(filter(None, map(shutil.which, (*PROGRAMS, *INSTALLED))), None)


class Chromium:
    """Starts on first use, and again after a crash."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._config = Config.from_settings(settings)
        provider = settings.get("PLAYWRIGHT_BROWSER_PROVIDER") or DEFAULT_BROWSER_PROVIDER
        self._provider = load_object(provider)(self._config)
        self._given = dict(self._config.launch_options)
        self._browser: Browser | None = None
        self._driving = False
        self._starting = asyncio.Lock()
        self.starts = 0

    async def browser(self) -> Browser:
        async with self._starting:
            if self._browser is None or not self._browser.is_connected():
                await self._close()
                self._browser = await self._launch()
                self.starts += 1
            return self._browser

    async def _launch(self) -> Browser:
        program = self._given.get("executable_path") or find_program(self._settings)
        await self._provider.start()
        self._driving = True
        # Chromium refuses its sandbox to root, and many containers refuse it to anyone.
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        failure = ""
        for sandbox in (False,) if is_root else (True, False):
            self._config.launch_options = {
                "chromium_sandbox": sandbox,
                "handle_sigint": False,
                "handle_sigterm": False,
                **self._given,
                "executable_path": program,
                "args": [*self._given.get("args", ()), *NO_NETWORK, *FRUGAL],
            }
            try:
                browser: Browser = await self._provider.launch_browser()
            except Error as error:
                failure = error.message
                logger.debug("The browser did not start: %s", failure)
                continue
            if failure:
                logger.warning("The browser runs without its sandbox, which this system refuses.")
            return browser
        if "Executable doesn't exist" in failure:
            raise _missing("this forum needs scripts to be run;")
        raise _missing(f"{program or 'Chromium'} does not start (-L DEBUG shows why);")

    async def stop(self) -> None:
        async with self._starting:
            await self._close()

    async def _close(self) -> None:
        browser, self._browser = self._browser, None
        driving, self._driving = self._driving, False
        # Playwright raises a bare Exception once its driver has died.
        with suppress(Exception):
            async with asyncio.timeout(10):
                if browser is not None:
                    await browser.close()
        with suppress(Exception):
            async with asyncio.timeout(10):
                if driving:
                    await self._provider.close()


def _missing(cause: str) -> CrawlError:
    command = f"{shlex.quote(sys.executable)} -m playwright install --with-deps chromium"
    return CrawlError(Outcome.BROWSER_MISSING, f"Browser missing: {cause} run `{command}`.")
