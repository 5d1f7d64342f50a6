"""The server's job runner."""

import threading

import pytest

from fairdash import progress
from fairdash.server import jobs


@pytest.fixture
def one_at_a_time(monkeypatch):
    monkeypatch.setenv("FAIRDASH_MAX_JOBS", "1")


class Endless:
    """Work that goes on, reporting its progress, until it is stopped or released."""

    def __init__(self, between_steps=lambda: None):
        self.began, self.ended, self.released = (threading.Event() for _ in range(3))
        self.between_steps = between_steps

    def __call__(self):
        self.began.set()
        try:
            while not self.released.wait(0.005):
                self.between_steps()
                progress.report("still going")
        finally:
            self.ended.set()
        return "done"


def wait_for_stage(ticket, text):
    for _ in range(3000):
        if text in ticket.stage:
            return
        ticket.wait(0.01)
    raise AssertionError(f"The job says {ticket.stage!r}, and never said {text!r}.")


def test_a_result_or_an_error_comes_back():
    assert jobs.start(lambda: 7, is_heavy=False).result() == 7
    with pytest.raises(ZeroDivisionError):
        jobs.start(lambda: 1 / 0, is_heavy=False).result()


def test_a_cancelled_job_stops_working():
    ticket = jobs.start(work := Endless(), is_heavy=False)
    assert work.began.wait(30)
    ticket.cancel()
    assert work.ended.wait(30)
    with pytest.raises(jobs.Stopped):
        ticket.result()


def test_a_shared_job_goes_on_while_anybody_waits_for_it():
    work, unused = Endless(), Endless()
    first = jobs.start(work, is_heavy=False, key="same")
    second = jobs.start(unused, is_heavy=False, key="same")
    first.cancel()
    wait_for_stage(second, "still going")
    assert not work.ended.is_set()
    work.released.set()
    assert second.result() == "done"
    assert not unused.began.is_set()


def test_a_job_that_nobody_asks_about_is_abandoned(monkeypatch):
    ticket = jobs.start(work := Endless(), is_heavy=False)
    assert work.began.wait(30)
    monkeypatch.setattr(jobs, "_SECONDS_UNTIL_ABANDONED", 0)
    assert work.ended.wait(30) and ticket.wait(30)
    assert ticket.was_abandoned


def test_heavy_jobs_wait_in_order_and_are_given_their_place(one_at_a_time):
    order, tickets = [], []
    jobs.start(work := Endless(), is_heavy=True)
    assert work.began.wait(30)
    for number in (1, 2):
        tickets.append(jobs.start(lambda number=number: order.append(number), is_heavy=True))
        wait_for_stage(tickets[-1], f"number {number} in line")
    assert jobs.start(lambda: "light", is_heavy=False).result() == "light"
    assert order == []
    work.released.set()
    for ticket in tickets:
        ticket.result()
    assert order == [1, 2]


def test_a_job_of_many_steps_lets_others_through(one_at_a_time):
    long = jobs.start(work := Endless(jobs.let_others_go_first), is_heavy=True)
    assert work.began.wait(30)
    short = jobs.start(lambda: 7, is_heavy=True)
    assert short.wait(30) and not work.ended.is_set()
    work.released.set()
    assert long.result() == "done"
