"""Every node in turn. One that fails holds up no other."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout
from scrapy.utils.conf import closest_scrapy_cfg

from forumspider.deploying.egg import Egg, build_egg
from forumspider.deploying.node import NodeError
from forumspider.deploying.rollout import Rollout, WorkerDied
from forumspider.deploying.targets import Target, read_targets
from forumspider.failures import BadArgument, CrawlError, Outcome

Tell = Callable[[str, str], None]
"""Takes a target's name, and what happened there."""


def deploy(names: Sequence[str], trial: float, tell: Tell) -> None:
    if not (config := closest_scrapy_cfg()):
        message = "There is no scrapy.cfg here: run deploy in a checkout of forumspider."
        raise BadArgument(message)
    targets, checkout = read_targets(names), Path(config).parent
    try:
        with FileLock(checkout / ".deploy.lock", blocking=False), TemporaryDirectory() as folder:
            failed = _roll_out(targets, build_egg(checkout, Path(folder)), trial, tell)
    except Timeout:
        message = "Another deploy is running in this checkout: let that one finish."
        raise CrawlError(Outcome.PARTIAL, message) from None
    except PermissionError:
        message = f"The egg is built in {checkout}, which cannot be written: check its owner."
        raise BadArgument(message) from None
    if failed:
        message = f"Not in order: {', '.join(failed)}. The lines above give each cause."
        raise CrawlError(Outcome.PARTIAL, message)


def _roll_out(targets: Sequence[Target], egg: Egg, trial: float, tell: Tell) -> list[str]:
    """The names of those that failed."""
    failed, trusted = [], True
    for target in targets:
        try:
            Rollout(target, egg, trial, partial(tell, target.name)).run(replaces=trusted)
        except NodeError as error:
            trusted = trusted and not isinstance(error, WorkerDied)
            failed.append(target.name)
            tell(target.name, str(error))
    return failed
