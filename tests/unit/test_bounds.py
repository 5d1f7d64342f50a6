"""What the server runs at once, and what it remembers."""

import threading

import pytest
from streamlit.runtime.scriptrunner import StopException

from fairdash.ui.shell import jobs
from fairdash.ui.shell.lanes import Lane
from fairdash.ui.shell.memo import Memo


def test_the_memo_drops_the_longest_unused_and_always_keeps_the_newest():
    memo = Memo(3)
    for name in "abc":
        memo.put((name, 0), name, 2**20)
    memo.get(("a", 0))
    memo.put(("d", 0), "d", 2**20)
    assert [memo.get((name, 0)) for name in "abcd"] == ["a", None, "c", "d"]
    memo.forget("c")
    assert [memo.get((name, 0)) for name in "acd"] == ["a", None, "d"]
    memo.put(("e", 0), "e", 2**30)
    assert [memo.get((name, 0)) for name in "ade"] == [None, None, "e"]


def test_a_lane_runs_few_at_once_in_order_and_tells_the_rest_their_place():
    lane, told, order = Lane(lambda: 1), {}, []

    def work(number, waiting):
        with lane.turn(lambda said: (told.setdefault(number, said), waiting.set())):
            order.append(number)

    with lane.turn():
        threads = []
        for number in (1, 2):
            waiting = threading.Event()
            threads.append(threading.Thread(target=work, args=[number, waiting]))
            threads[-1].start()
            assert waiting.wait(30)
        assert order == []
    for thread in threads:
        thread.join(30)
    assert order == [1, 2]
    assert all(f"number {number} in line" in said for number, said in told.items())


def test_a_run_that_is_ended_as_it_asks_leaves_no_job_that_never_starts(monkeypatch):
    class Ending(dict):
        def __setitem__(self, key, value):
            raise StopException

    monkeypatch.setattr(jobs.st, "session_state", Ending())
    with pytest.raises(StopException):
        jobs.finished(("test", 0), lambda: 7, Lane(lambda: 1))
    monkeypatch.setattr(jobs.st, "session_state", {})
    monkeypatch.setattr(jobs, "PATIENCE", 10)
    assert jobs.finished(("test", 0), lambda: 7, Lane(lambda: 1)) == 7
