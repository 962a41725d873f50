"""Brings one node to the egg and the workers that it should have. A second run changes nothing."""

import re
import time
from collections.abc import Callable, Collection
from secrets import token_hex

from forumspider.console.text import counted
from forumspider.deploying.egg import Egg
from forumspider.deploying.node import Jobs, Node, NodeError
from forumspider.deploying.targets import Target
from forumspider.visits.ids import digest

WORKER = "worker-"
"""Begins the id of each job that deploy answers for. It leaves all others alone."""
LOOK_AGAIN = 0.5
START_SECONDS = 20
"""scrapyd looks at its queue every five seconds."""
STOP_SECONDS = 120
_OUR_VERSION = re.compile(r"\d+-[0-9a-f]{16}")


class WorkerDied(NodeError):
    """The fault may be the egg's, so no other node should give up a worker for it."""


class Rollout:
    def __init__(self, target: Target, egg: Egg, trial: float, tell: Callable[[str], None]) -> None:
        """`trial` is how many seconds a new worker must last before it is trusted."""
        self._target, self._egg, self._trial, self._tell = target, egg, trial, tell
        self._node = Node(target)
        self._current = f"{WORKER}{digest(egg.digest, target.job)[:10]}-"

    def run(self, *, replaces: bool) -> None:
        self._version = self._upload()
        wanted, jobs = self._target.workers, self._node.unfinished_jobs()
        workers = [job for job in jobs.unfinished if job.startswith(WORKER)]
        current = [job for job in workers if job.startswith(self._current)]
        outdated = [job for job in workers if job not in current]
        if missing := [self._start() for _ in range(wanted - len(workers))]:
            self._try_out(missing)
        if outdated and not replaces:
            raise NodeError("Its outdated workers are kept, since a new one died on another node.")
        to_replace = max(wanted - len(current) - len(missing), 0)
        for job in outdated[:to_replace]:
            self._replace(job)
        for job in (*outdated[to_replace:], *current[wanted:]):
            self._stop(job)
        self._require_running(current[:wanted])
        self._tell(f"{counted(wanted, 'worker')} on version {self._version}")

    def _upload(self) -> str:
        ours = [version for version in self._node.eggs() if _OUR_VERSION.fullmatch(version)]
        if ours and ours[-1].endswith(self._egg.digest):
            return ours[-1]
        # The time comes first, as scrapyd runs the version that sorts last by default.
        version = f"{int(time.time())}-{self._egg.digest}"
        self._node.upload(version, self._egg.content)
        self._tell(f"uploaded version {version}")
        return version

    def _replace(self, old: str) -> None:
        """The new one proves itself first, if the node has room for both."""
        new = self._start()
        if self._wait(lambda jobs: new not in jobs.pending, START_SECONDS):
            self._try_out([new])
            self._stop(old)
        else:
            self._stop(old)
            self._try_out([new])

    def _start(self) -> str:
        job = self._current + token_hex(3)
        fields = [("jobid", job), ("_version", self._version), *self._target.job]
        self._node.schedule(self._target.project, "watch", fields)
        self._tell(f"started {job}")
        return job

    def _try_out(self, new: list[str]) -> None:
        self._require_running(new)
        if self._wait(lambda jobs: not set(new) <= set(jobs.running), self._trial):
            job = min(set(new) - set(self._node.unfinished_jobs().running))
            log = f"{self._target.url}/logs/{self._target.project}/watch/{job}.log"
            raise WorkerDied(f"{job} ended at once: {log} says why.")

    def _require_running(self, workers: Collection[str]) -> None:
        if not self._wait(lambda jobs: set(workers).isdisjoint(jobs.pending), START_SECONDS):
            raise NodeError("A worker is still waiting for its turn: raise scrapyd's max_proc.")

    def _stop(self, job: str) -> None:
        self._node.cancel(self._target.project, job)
        if not self._wait(lambda jobs: job not in jobs.unfinished, STOP_SECONDS):
            self._node.kill(job)
        self._tell(f"stopped {job}")

    def _wait(self, condition: Callable[[Jobs], bool], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not condition(self._node.unfinished_jobs()):
            if time.monotonic() >= deadline:
                return False
            time.sleep(LOOK_AGAIN)
        return True
