from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from forumspider.store import open_store
from forumspider.store.leases import Holder, LeaseLost
from forumspider.store.records import Batch
from tests.support.records import SITE, post, put, thread

ONE, TWO = Holder("one", 1, "job"), Holder("two", 2)
EXPIRED = -1


def test_a_held_host_cannot_be_claimed(store):
    lease = store.leases.claim("a", ONE, 60)
    assert lease.holder == ONE
    assert lease.expires_at > store.leases.now()
    assert store.leases.claim("a", TWO, 60) is store.leases.claim("a", ONE, 60) is None
    other = store.leases.claim("b", TWO, 60)
    assert store.leases.held() == [lease, other]
    assert store.leases.held("b") == [other]


def test_of_many_who_claim_at_once_one_wins(store, store_url):
    def claim(pid):
        with closing(open_store(store_url)) as own:
            return [own.leases.claim(host, Holder("m", pid), 60) for host in ("new", "expired")]

    store.leases.claim("expired", ONE, EXPIRED)
    with ThreadPoolExecutor(6) as pool:
        won = [lease for leases in pool.map(claim, range(6)) for lease in leases if lease]
    assert sorted(lease.host for lease in won) == ["expired", "new"]


def test_the_token_rises_after_expiry_release_and_takeover(store):
    first = store.leases.claim("a", ONE, EXPIRED)
    second = store.leases.claim("a", TWO, 60)
    store.leases.release(second)
    assert store.leases.held() == []
    third = store.leases.claim("a", ONE, 60)
    assert store.leases.claim("a", TWO, 60, replacing=second) is None
    fourth = store.leases.claim("a", TWO, 60, replacing=third)
    assert first.token < second.token < third.token < fourth.token


def test_only_leases_still_held_are_renewed(store):
    late, taken, released = (store.leases.claim(host, ONE, EXPIRED) for host in "abc")
    successor = store.leases.claim("b", TWO, 60)
    store.leases.release(released)
    store.leases.release(taken)
    [renewed] = store.leases.renew([late, taken, released], 60)
    assert (renewed.host, renewed.token) == ("a", late.token)
    assert store.leases.claim("a", TWO, 60) is None
    assert store.leases.held() == [renewed, successor]
    assert store.leases.renew([], 60) == []


def test_a_stale_write_fails_and_costs_other_sites_nothing(store):
    stale, good = store.leases.claim("a", ONE, EXPIRED), store.leases.claim("b", ONE, 60)
    put(store, thread(title="before"), leases={SITE: stale})
    store.leases.claim("a", TWO, 60)
    batches = [
        Batch(site_id=name, threads=[thread(title="after")], posts=[post("p1")])
        for name in (SITE, "other")
    ]
    with pytest.raises(LeaseLost) as lost:
        store.write(batches, {SITE: stale, "other": good})
    assert lost.value.site_ids == {SITE}
    assert [t.title for s in (SITE, "other") for t in store.threads(s)] == ["before", "after"]
    assert store.posts(SITE, "t1") == []


def test_a_site_that_moves_to_a_host_with_lower_tokens_is_still_written(store):
    for _ in range(3):
        old = store.leases.claim("old", ONE, EXPIRED)
    put(store, thread(title="before"), leases={SITE: old})
    put(store, thread(title="after"), leases={SITE: store.leases.claim("new", ONE, 60)})
    assert store.threads(SITE)[0].title == "after"
