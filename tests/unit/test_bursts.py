import asyncio
from concurrent.futures import ThreadPoolExecutor

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from fairdash.ui.shell import bursts

END = {"bytes": ForwardMsg(script_finished=ForwardMsg.FINISHED_SUCCESSFULLY).SerializeToString()}


def element(words):
    message = ForwardMsg()
    message.delta.new_element.markdown.body = words
    return {"bytes": message.SerializeToString()}


def sent_after_each(*steps):
    """A step is a message, or seconds to wait."""

    async def play():
        sent, seen = [], []

        async def send(message):
            await asyncio.sleep(0)
            sent.append(message)

        burst = bursts.Burst(send)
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
