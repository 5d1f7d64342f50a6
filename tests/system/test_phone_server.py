"""Many phones against real servers, which are killed in mid-vote."""

import asyncio
import json
import random
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from benchmarks.phone import Phone
from fairdash.storage.database import configured_url
from tests.rooms import Rooms, rankings, typed
from tests.system.databases import new_postgres_database
from tests.system.nginx import PREFIX, nginx
from tests.system.server import dashboard, free_port

PEOPLE, PROGRAMME = 40, rankings("7", each=14, questions=10)


def run(scene):
    with ThreadPoolExecutor(1) as apart:  # Playwright's own loop may be running in this thread
        return apart.submit(asyncio.run, asyncio.wait_for(scene, 120)).result()


async def vote(link, interrupt):
    """The answers that were confirmed, and how many phones lost their connection."""
    phones, confirmed, halfway = [Phone(link) for _ in range(PEOPLE)], [], asyncio.Event()

    async def take_part(phone, chance):
        while (step := phone.step) is not None:
            value = await phone.answer(chance)
            assert (phone.problem, phone.step in (step + 1, None)) == ("", True)
            confirmed.append([int(phone.screen["small"].split("P")[-1]), step, value])
            if len(confirmed) > PEOPLE * 5:
                halfway.set()
        await phone.close()

    async def strike():
        await halfway.wait()
        interrupt()

    await asyncio.gather(*(phone.send(start=True) for phone in phones))
    await asyncio.gather(strike(), *(take_part(p, random.Random(n)) for n, p in enumerate(phones)))
    return sorted(confirmed), sum(phone.reconnections > 0 for phone in phones)


def stored(store, key):
    return store.answers_with_key(key)[["number", "step", "answer"]].values.tolist()


def test_killing_the_only_server_loses_and_doubles_nothing(url):
    store, port, settings = Rooms(url), free_port(), {"FAIRDASH_DATABASE_URL": url}
    key = store.room_of(PROGRAMME)
    with ExitStack() as server:

        def restart():
            server.close()
            return server.enter_context(dashboard(port=port, environment=settings))

        confirmed, cut_off = run(vote(store.link(restart(), key), restart))
    assert cut_off > PEOPLE / 2
    assert len(confirmed) == PEOPLE * 24 and stored(store, key) == confirmed


def test_two_servers_behind_nginx_pace_one_room_and_survive_the_loss_of_one(postgres, tmp_path):
    store, ports = Rooms(url := new_postgres_database(postgres)), (free_port(), free_port())
    key, paced = store.room_of(PROGRAMME), store.room_of(typed(paced=True))
    settings = {"FAIRDASH_DATABASE_URL": url, **PREFIX}

    async def both_hear_the_presenter():
        phones = [Phone(store.link(f"http://127.0.0.1:{port}/fairdash", paced)) for port in ports]
        await asyncio.gather(*(phone.send(start=True) for phone in phones))
        store.ask(paced, 1)
        for phone in phones:
            await phone.wait_for_a_question()
            await phone.close()
        return [phone.step for phone in phones]

    with ExitStack() as doomed, dashboard(port=ports[1], environment=settings):
        doomed.enter_context(dashboard(port=ports[0], environment=settings))
        assert run(both_hear_the_presenter()) == [1, 1]
        with nginx(tmp_path, *ports) as proxy:
            confirmed, cut_off = run(vote(store.link(f"{proxy}/fairdash", key), doomed.close))
    assert 0 < cut_off < PEOPLE  # so both were in use
    assert len(confirmed) == PEOPLE * 24 and stored(store, key) == confirmed


@pytest.fixture(scope="module")
def port():
    with dashboard(port=(port := free_port())):
        yield port


def test_one_connection_takes_one_place_and_one_address_takes_many(port):
    store = Rooms(configured_url())
    room = store.room_with_key(key := store.room_of(PROGRAMME))
    with connect(f"ws://127.0.0.1:{port}/Join", proxy=None) as connection:
        for serial in range(1, 21):
            message = {"serial": serial, "room": room.code, "me": f"{key}{serial}", "start": True}
            connection.send(json.dumps(message))
        problems = [json.loads(connection.recv(60))["problem"] for _ in range(20)]
    assert problems[0] == "" and all("already joined" in one for one in problems[1:])
    assert store.progress(room).joined == 1

    async def an_audience_joins():
        phones = [Phone(store.link(f"http://127.0.0.1:{port}", key)) for _ in range(PEOPLE)]
        await asyncio.gather(*(phone.send(start=True) for phone in phones))
        await asyncio.gather(*(phone.close() for phone in phones))

    run(an_audience_joins())
    assert store.progress(room).joined == 1 + PEOPLE


@pytest.mark.parametrize("path", ["Join", "_stcore/stream"])
def test_a_huge_message_is_refused_from_its_header(port, path):
    with connect(f"ws://127.0.0.1:{port}/{path}", proxy=None) as connection:
        text_frame, masked_and_long, mask = b"\x81", b"\xff", bytes(4)
        connection.socket.sendall(text_frame + masked_and_long + (190_000_000).to_bytes(8) + mask)
        with pytest.raises(ConnectionClosed) as closed:
            connection.recv(60)
    assert closed.value.rcvd.code == 1009


def test_a_message_longer_than_any_phone_sends_ends_the_connection(port):
    with connect(f"ws://127.0.0.1:{port}/Join", proxy=None) as connection:
        connection.send('{"serial": 1}' + " " * 10_000)
        with pytest.raises(ConnectionClosed) as closed:
            connection.recv(60)
    assert closed.value.rcvd.code == 1009


@pytest.mark.parametrize("method", ["GET", "POST"])
@pytest.mark.parametrize("header", ["Content-Length: 190000000", "Transfer-Encoding: chunked"])
def test_the_phones_page_refuses_a_body_unread(port, method, header):
    with socket.create_connection(("127.0.0.1", port), 60) as connection:
        connection.sendall(
            f"{method} /Join HTTP/1.1\r\nHost: 127.0.0.1\r\n{header}\r\n\r\n".encode()
        )
        reply = connection.makefile("rb").read()
    assert reply.startswith(b"HTTP/1.1 413") and b"connection: close" in reply


@pytest.mark.parametrize("asked_to_stop", [signal.SIGINT, signal.SIGTERM])
def test_the_server_stops_cleanly_with_a_phone_connected(asked_to_stop):
    store, port = Rooms(configured_url()), free_port()
    link = store.link(f"http://127.0.0.1:{port}", store.room_of(typed()))
    server = subprocess.Popen([sys.executable, "-m", "fairdash", "--port", str(port)])

    async def stop():
        await Phone(link).send(start=True)
        server.send_signal(asked_to_stop)
        return await asyncio.to_thread(server.wait, 30)

    try:
        assert run(stop()) == 0
    finally:
        server.kill()
