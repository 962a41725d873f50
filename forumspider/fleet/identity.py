"""Who this process is, and whether another on the same machine still lives."""

import os
import socket
import time
from pathlib import Path

from forumspider.store.leases import Holder, Leases

CLOCK_SLACK = 2


def this_process(job: str = "", node: str | None = None) -> Holder:
    return Holder(node or socket.gethostname(), os.getpid(), job, _process_table(), time.time())


def is_dead(other: Holder, asker: Holder) -> bool:
    """False where that cannot be known, as for a process on another machine."""
    if (other.machine, other.process_table) != (asker.machine, asker.process_table):
        return False
    import psutil

    try:
        process = psutil.Process(other.pid)
        successor = process.create_time() > other.since + CLOCK_SLACK
        return successor or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
    except psutil.Error:
        return False


def live_holders(leases: Leases, asker: Holder) -> dict[str, Holder]:
    """By host, for the leases that have neither expired nor lost their process."""
    now, held = leases.now(), leases.held()
    alive = {holder for holder in {lease.holder for lease in held} if not is_dead(holder, asker)}
    return {one.host: one.holder for one in held if one.holder in alive and one.expires_at > now}


def _process_table() -> str:
    """Machines and containers may share a name, and yet not see each other's processes."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{boot} {Path('/proc/self/ns/pid').readlink()}"
    except OSError:
        return ""
