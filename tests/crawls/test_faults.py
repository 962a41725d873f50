"""Behind a proxy that spoils a fifth of the responses, runs end with the store of a clean one."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.crawling import Crawler
from tests.support.faults import FAULTS, FaultProxy
from tests.support.lab import SITES, needs_lab, replay
from tests.support.stored import stored_posts, unlike

RUNS = 8
# One request at a time, so that none is already on its way when a pause begins.
SETTINGS = {"CONCURRENT_REQUESTS_PER_DOMAIN": 1, "DOWNLOAD_TIMEOUT": 1, "RETRY_TIMES": 1}


@needs_lab
def test_every_lab_site(tmp_path):
    # phpbb-large is phpbb again. The crawls mostly wait, so they run side by side.
    names = [name for name in SITES if not name.endswith("-large")]
    with ThreadPoolExecutor(len(names)) as pool:
        checks = {name: pool.submit(check, name, tmp_path / name) for name in names}
    if failed := {name: done.exception() for name, done in checks.items() if done.exception()}:
        pytest.fail("\n\n".join(f"{name}: {str(error)[:3000]}" for name, error in failed.items()))


def check(name, folder):
    clean, spoilt = Crawler(folder / "clean"), Crawler(folder / "spoilt")
    with replay(name) as server, FaultProxy(server.url, seed=name, share=0, pause=0.25) as proxy:
        zone = server.site.info["timezone"]
        result = clean.crawl(proxy.url, timezone=zone)
        assert result.code == 0, result
        proxy.share = 0.2
        for _ in range(RUNS):
            result = spoilt.crawl(proxy.url, timezone=zone, settings=SETTINGS)
            assert result.code in (0, 3, 4), result
            if result.code == 0:
                break
    assert result.code == 0, result
    assert set(proxy.spoilt) == set(FAULTS)
    assert not proxy.too_soon
    assert not (found := unlike(stored_posts(spoilt), stored_posts(clean))), found[:3]
