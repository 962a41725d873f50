import asyncio
import subprocess
import sys

import pytest
from msgspec.structs import replace

from forumspider.fleet.hosts import leased_host
from forumspider.fleet.identity import is_dead, this_process
from forumspider.fleet.leaseholder import Leaseholder, Taken
from forumspider.store.leases import Holder, LeaseLost

ME, FAR = this_process("me"), Holder("far", 1)


class Direct:
    def __init__(self, store):
        self._store = store

    async def recall(self, query):
        return query(self._store)


@pytest.fixture
def ended():
    process = subprocess.Popen([sys.executable, "-c", ""])
    process.wait()
    return replace(ME, pid=process.pid)


def test_only_a_process_that_can_be_seen_is_taken_for_dead(ended):
    assert is_dead(ended, ME) and not is_dead(ME, ME)
    assert is_dead(replace(ME, since=1.0), ME), "a later process has its pid"
    assert not is_dead(replace(ended, machine="far"), ME)
    assert not is_dead(replace(ended, process_table="another container"), ME)


def test_a_host_has_one_name():
    assert leased_host("HTTP://me:pw@www.Bücher.example.:8080/a") == leased_host(
        "xn--bcher-kva.example"
    )


def test_a_host_is_freed_by_its_last_user_and_taken_from_the_dead(store, ended):
    async def check():
        leases = Leaseholder(Direct(store), ME, 60)
        store.leases.claim("left", ended, 60)
        store.leases.claim("busy", FAR, 60)
        assert await leases.held_by_others() == {"busy"}
        with pytest.raises(Taken, match="far, pid 1"):
            await leases.take("busy")
        first, second = await asyncio.gather(leases.take("left"), leases.take("left"))
        await leases.give_back(first)
        assert store.leases.held("left")[0].holder == ME
        await leases.give_back(second)
        assert not store.leases.held("left")

    asyncio.run(check())


def test_an_overdue_lease_is_confirmed_before_a_request(store):
    async def check():
        leases = Leaseholder(Direct(store), ME, 0.01)
        await leases.take("kept"), await leases.take("lost")
        await asyncio.sleep(0.05)
        assert store.leases.claim("lost", FAR, 60)
        await leases.permit("kept")
        with pytest.raises(LeaseLost):
            await leases.permit("www.lost")

    asyncio.run(check())
