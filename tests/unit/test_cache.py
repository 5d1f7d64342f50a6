"""The server's cache of results."""

import threading

import pytest

from fairdash.server import cache
from fairdash.server.cache import Key

A_THIRD = cache.MEGABYTES * 2**20 // 3


@pytest.fixture(autouse=True)
def empty_cache():
    cache.forget("")
    yield
    cache.forget("")


def store(name, size=A_THIRD):
    return cache.get_or_compute(Key(name, 0), lambda: name, size)


def held(names):
    return [cache.get(Key(name, 0)) for name in names]


def test_the_entry_that_has_gone_unused_for_longest_is_dropped():
    for name in "abc":
        store(name)
    cache.get(Key("a", 0))
    store("d")
    assert held("abcd") == ["a", None, "c", "d"]


def test_an_entry_larger_than_the_cache_is_kept_alone():
    store("a")
    store("b", size=10 * A_THIRD)
    assert held("ab") == [None, "b"]


def test_an_owners_entries_can_be_forgotten():
    for name in ("study 1", "study 2", "other"):
        store(name)
    cache.forget("study")
    assert held(["study 1", "study 2", "other"]) == [None, None, "other"]


def test_threads_that_ask_at_once_share_one_computation():
    calls, found, all_have_asked = [], [], threading.Barrier(5)

    def compute():
        calls.append(1)
        threading.Event().wait(0.1)
        return "value"

    def ask():
        all_have_asked.wait(30)
        found.append(cache.get_or_compute(Key("a", 0), compute, 1))

    threads = [threading.Thread(target=ask) for _ in range(5)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(30)
    assert (len(calls), found) == (1, ["value"] * 5)


def test_a_failure_is_not_cached():
    with pytest.raises(ZeroDivisionError):
        cache.get_or_compute(Key("a", 0), lambda: 1 / 0, 1)
    assert store("a") == "a"
