import asyncio
import random
from concurrent.futures import ThreadPoolExecutor

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from fairdash.server import bursts
from tests.frames import unpacked

END = {"bytes": ForwardMsg(script_finished=ForwardMsg.FINISHED_SUCCESSFULLY).SerializeToString()}


def element(words):
    message = ForwardMsg()
    message.delta.new_element.markdown.body = words
    return {"bytes": message.SerializeToString()}


def status(running):
    message = ForwardMsg()
    message.session_status_changed.script_is_running = running
    return {"bytes": message.SerializeToString()}


def sent_after_each(*steps, greeted=False):
    """A step is a message, or seconds to wait."""

    async def play():
        sent, seen = [], []

        async def send(message):
            await asyncio.sleep(0)
            sent.append(message)

        click = {"bytes": BackMsg(rerun_script={}).SerializeToString()}
        asked = [{"bytes": bursts.CAN_UNPACK}] * greeted + [click]

        async def receive():
            return asked.pop(0)

        burst = bursts.Burst(receive, send)
        assert await burst.receive() == click  # Streamlit never hears the greeting
        for step in steps:
            await (burst.add(step) if isinstance(step, dict) else asyncio.sleep(step))
            seen.append(list(sent))
        return seen

    with ThreadPoolExecutor() as pool:  # Playwright keeps a loop running in this thread
        return pool.submit(asyncio.run, play()).result()


def test_elements_wait_for_the_end_of_the_run_and_keep_their_order():
    steps = [element("a"), element("b"), END]
    assert sent_after_each(*steps) == [[], [], steps]


def test_a_slow_runs_elements_go_without_it_and_only_once(monkeypatch):
    monkeypatch.setattr(bursts, "LONGEST_WAIT", 0)
    a, b = element("a"), element("b")
    seen = sent_after_each(a, *[0] * 10, b, END, *[0] * 10)
    assert (seen[10], seen[-1]) == ([a], [a, b, END])


def test_closing_the_socket_is_never_held_back():
    steps = [element("a"), {"type": "websocket.close"}]
    assert sent_after_each(*steps)[-1] == steps
    assert sent_after_each(*steps, greeted=True)[-1] == steps


def test_a_browser_that_has_not_greeted_sees_the_run_start():
    assert sent_after_each(status(True)) == [[status(True)]]


def test_a_browser_that_can_unpack_gets_a_whole_run_in_one_frame():
    sizes = [0, 120, 127, 128, 16_380, *random.Random(1).sample(range(70_000), 20)]
    steps = [status(True), *(element("é" * size) for size in sizes), END, status(False)]
    *before, [frame] = sent_after_each(*steps, greeted=True)
    assert not any(before)
    assert ForwardMsg.FromString(frame["bytes"]).WhichOneof("type") == "heartbeat_ack"
    assert unpacked(frame["bytes"]) == [ForwardMsg.FromString(step["bytes"]) for step in steps]
