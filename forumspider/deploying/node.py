"""One scrapyd, through scrapyd-client."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import requests
from msgspec import Struct, convert
from scrapyd_client.exceptions import ErrorResponse, MalformedResponse
from scrapyd_client.pyclient import ScrapydClient, _process_response

from forumspider.deploying.targets import Target

TIMEOUTS = (10, 120)
"""Seconds to connect, and for an answer."""
_VARIABLE = re.compile(r"\$\{?[A-Z_]+\}?")


class NodeError(Exception):
    """One sentence: the cause and the cure."""


class _Job(Struct):
    id: str


class _Listing(Struct):
    pending: list[_Job]
    running: list[_Job]


@dataclass(frozen=True)
class Jobs:
    pending: list[str]
    running: list[str]

    @property
    def unfinished(self) -> list[str]:
        return [*self.running, *self.pending]


class Node(ScrapydClient):  # type: ignore[misc]
    """The stock client cannot upload, and would wait for a hung node for ever."""

    def __init__(self, target: Target) -> None:
        super().__init__(target.url, target.username, target.password)
        self.project = target.project
        self._login_cure = "check username and password in scrapy.cfg"
        # A variable that is not set stays as it was written.
        if _VARIABLE.fullmatch(target.password):
            self._login_cure = "set the environment variable that scrapy.cfg gives as its password"

    def eggs(self) -> list[str]:
        """Their versions, the latest last."""
        return list(self.versions(self.project))

    def upload(self, version: str, egg: bytes) -> None:
        """An egg that the node cannot load is removed, or it would be every job's default."""
        try:
            fields = {"project": self.project, "version": version}
            self._ask("POST", "addversion", data=fields, files={"egg": ("project.egg", egg)})
        except NodeError as error:
            if version not in self.eggs():
                raise
            self.delversion(self.project, version)
            raise NodeError(f"{error} Install requirements.txt on the node.") from None

    def unfinished_jobs(self) -> Jobs:
        listing = convert(self.jobs(self.project), _Listing)
        return Jobs([job.id for job in listing.pending], [job.id for job in listing.running])

    def kill(self, job: str) -> None:
        self._post("cancel", {"project": self.project, "job": job, "signal": "KILL"})

    def _get(self, basename: str, params: Mapping[str, str] | None = None) -> Any:
        return self._ask("GET", basename, params=params)

    def _post(self, basename: str, data: Mapping[str, str] | Sequence[tuple[str, str]]) -> Any:
        return self._ask("POST", basename, data=data)

    def _ask(self, method: str, name: str, **parts: Any) -> Any:
        url = f"{self.url}/{name}.json"
        try:
            response = requests.request(method, url, auth=self.auth, timeout=TIMEOUTS, **parts)
            if response.status_code in (401, 403):
                raise NodeError(f"It refuses this login: {self._login_cure}.")
            return _process_response(response)
        except requests.RequestException:
            raise NodeError(f"{self.url} cannot be reached: check that scrapyd runs.") from None
        except ErrorResponse as error:
            last_line = str(error).strip().rpartition("\n")[2]
            raise NodeError(f"It refuses {name}.json ({last_line[:300]}).") from None
        except (MalformedResponse, KeyError, TypeError, RuntimeError):
            raise NodeError(f"{self.url} does not answer as scrapyd does: check the url.") from None
