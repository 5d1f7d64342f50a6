"""Plan's simulation and the playground's search show their progress, and can be stopped."""

import threading
import time

import pytest

from fairdash import progress
from fairdash.ui.plan import simulation
from fairdash.ui.playground import fairer
from fairdash.ui.session import results
from tests.pages.steps import charts, open_page, press, text

SIZES = 6  # Each round simulates one study of each size.


class SlowWork:
    """Reports progress until it is released, as a long calculation does."""

    def __init__(self):
        self.begun = threading.Event()
        self.ended = threading.Event()
        self.released = threading.Event()

    def run(self):
        try:
            while not self.released.is_set():
                progress.report("step 7")
                self.begun.set()
                time.sleep(0.01)
        finally:
            self.ended.set()


@pytest.fixture
def slow(monkeypatch):
    monkeypatch.setattr(results, "PATIENCE", 0.01)
    work = SlowWork()
    yield work
    work.released.set()


@pytest.fixture
def finished_rounds(monkeypatch, slow):
    """The round of each simulated study. The fourth round waits until `slow` is released."""
    numbers = []

    def simulated_p(population, target, people, number, items):
        if number == 3:
            with progress.stage("Testing term 1 of 1"):
                slow.run()
        numbers.append(number)
        return 0.01

    monkeypatch.setattr(simulation, "simulated_p", simulated_p)
    return numbers


@pytest.fixture
def simulating(slow, finished_rounds):
    """The Plan page, in its fourth round."""
    app = open_page("Plan", view="stated", runs="100")
    next(button for button in app.button if button.label == "Simulate").click().run()
    assert slow.begun.wait(30)
    ticket = app.session_state["job"].ticket
    yield app.run()
    ticket.cancel()  # Otherwise the job would run on into the next test.
    assert ticket.wait(30)


def labels(app):
    return [button.label for button in app.button]


def test_the_plan_counts_its_rounds_and_not_the_steps_of_a_fit(simulating):
    assert "Simulating: 3 of 100, about" in text(simulating)
    assert "step 7" not in text(simulating)


def test_stop_keeps_the_rounds_so_far_and_carry_on_adds_the_rest(simulating, slow, finished_rounds):
    app = press(simulating, "Stop")
    assert slow.ended.wait(30)
    assert charts(app)
    assert "Simulated: 3 studies of each size" in text(app)
    slow.released.set()
    assert "Simulated: 100 studies of each size" in text(press(app, "Carry on"))
    assert finished_rounds == [number for number in range(100) for _ in range(SIZES)]
    assert "Carry on" not in labels(app)


def test_changing_a_control_stops_the_simulation_and_drops_its_rounds(simulating, slow):
    app = simulating.number_input(key="Plan:odds").set_value(3.0).run()
    assert slow.ended.wait(30)
    assert "Simulate" in labels(app)
    assert not charts(app)


def test_leaving_the_page_stops_the_simulation(simulating, slow):
    open_page("Quiz", simulating)
    assert slow.ended.wait(30)


def test_a_job_is_stopped_even_if_the_run_that_asked_for_it_was_cut_short(
    simulating, slow, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(results, "end_run", lambda: None)  # A click ends a run before it gets here.
        simulating.run()
    simulating.number_input(key="Plan:odds").set_value(3.0).run()
    assert slow.ended.wait(5)


def test_a_long_search_can_be_stopped_and_started_again(slow, monkeypatch):
    search = fairer.search

    def slow_search(ranking, metric):
        slow.run()
        return search(ranking, metric)

    monkeypatch.setattr(fairer, "search", slow_search)
    app = open_page("Playground")
    app.query_params.update(tab="fairer", metric="arp")
    app.run()
    assert slow.begun.wait(30)
    assert "Searching: step 7" in text(app.run())
    app = press(app, "Stop")
    assert slow.ended.wait(30)
    assert "Stopped. Another metric or a shorter list would be quicker." in text(app)
    slow.released.set()
    assert "Load this ranking" in labels(press(app, "Start again"))
