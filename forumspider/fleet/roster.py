"""What the workers and the commands tell each other through the store."""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from secrets import token_hex
from typing import Literal, TypeVar

from msgspec import Struct, json

from forumspider.fleet.identity import is_dead
from forumspider.store.leases import Holder
from forumspider.store.protocols import Store

T = TypeVar("T")

Leave = Literal["paused", "dropped"]

_WORKER, _WANT, _ENROLMENT, _LEAVE, _REVISION = "worker", "want", "enrolment", "leave", "revision"


class Presence(Struct, kw_only=True):
    """A process's word, which stands until it expires by the store's clock."""

    holder: Holder
    expires_at: datetime

    def is_live(self, now: datetime, asker: Holder) -> bool:
        return self.expires_at > now and not is_dead(self.holder, asker)


class Worker(Presence, kw_only=True):
    """A `watch`. One that stops in good order leaves no record."""

    version: str
    seen_at: datetime
    hosts: int = 0
    sites: int = 0

    @property
    def id(self) -> str:
        return f"{self.holder.machine} {self.holder.pid} {self.holder.since}"


class Enrolment(Struct, omit_defaults=True):
    """A site for `watch`, until a visit with these arguments has gone well."""

    arguments: dict[str, str]
    added_at: datetime
    failure: str = ""
    left_out: bool = False
    """Trying again would not help."""


class Roster:
    """Enrolments go by the key of their address, and leaves by that or by the site's id."""

    def __init__(self, store: Store) -> None:
        self._notes, self.now = store.notes, store.leases.now

    def workers(self) -> list[Worker]:
        return list(self._read(_WORKER, Worker).values())

    def report(self, worker: Worker) -> None:
        self._put(_WORKER, {worker.id: worker})

    def strike_off(self, workers: Collection[Worker]) -> None:
        self._notes.remove(_WORKER, [worker.id for worker in workers])

    def want(self, hosts: Collection[str], holder: Holder, seconds: float) -> None:
        wish = Presence(holder=holder, expires_at=self.now() + timedelta(seconds=seconds))
        self._put(_WANT, dict.fromkeys(hosts, wish))

    def stop_wanting(self, hosts: Collection[str]) -> None:
        self._notes.remove(_WANT, hosts)

    def wants(self) -> dict[str, Presence]:
        return self._read(_WANT, Presence)

    def enrolments(self) -> dict[str, Enrolment]:
        return self._read(_ENROLMENT, Enrolment)

    def enrol(self, enrolments: Mapping[str, Enrolment]) -> None:
        self.annotate(enrolments)
        self._revise()

    def annotate(self, enrolments: Mapping[str, Enrolment]) -> None:
        """Only `status` cares for the change."""
        self._put(_ENROLMENT, enrolments)

    def withdraw(self, keys: Collection[str]) -> None:
        self._notes.remove(_ENROLMENT, keys)

    def leaves(self) -> dict[str, Leave]:
        return {key: leave for key, (leave,) in self._read(_LEAVE, tuple[Leave]).items()}

    def set_leave(self, keys: Collection[str], leave: Leave | None) -> None:
        if leave:
            self._put(_LEAVE, dict.fromkeys(keys, (leave,)))
        else:
            self._notes.remove(_LEAVE, keys)
        self._revise()

    def forget(self, keys: Collection[str]) -> None:
        self.withdraw(keys)
        self.set_leave(keys, None)

    def copy_to(self, other: "Roster") -> None:
        """What a person has said, and nothing about processes."""
        other._put(_LEAVE, self._read(_LEAVE, tuple[Leave]))
        other.enrol(self.enrolments())

    def revision(self) -> str:
        """Changes whenever workers should read the enrolments and leaves again."""
        return self._notes.read(_REVISION).get("", "")

    def _revise(self) -> None:
        self._notes.put(_REVISION, {"": token_hex(8)})

    def _read(self, kind: str, record: type[T]) -> dict[str, T]:
        decode = json.Decoder(record).decode
        return {name: decode(text) for name, text in self._notes.read(kind).items()}

    def _put(self, kind: str, records: Mapping[str, object]) -> None:
        self._notes.put(kind, {name: json.encode(one).decode() for name, one in records.items()})
