"""A full room against the real server, with the projector showing live results.

Everyone joins within the first five seconds, and then answers every five. The room has 38
questions, so a run of more than 190 seconds goes quiet. Exits with 1 if an answer is lost.
"""

import argparse
import asyncio
import random
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks.browser import DASHBOARD, Server, serve
from benchmarks.visitor import visit
from fairdash.workshop.programme import Programme
from fairdash.workshop.store import Store, screen_token

PROGRAMME = Programme(("8",), 14, comments=True, questions=20, votes=("cancer", "crime"))
PAUSE = 5.0


@dataclass
class Tally:
    latencies: list[float] = field(default_factory=list)
    confirmed_at: list[float] = field(default_factory=list)
    lags: list[float] = field(default_factory=list)
    megabytes: float = 0
    refused: int = 0


async def participant(link: str, seed: int, end: float, tally: Tally) -> None:
    chance = random.Random(seed)
    await asyncio.sleep(chance.uniform(0, PAUSE))
    async with visit(link) as phone:
        await phone.run(phone.answer_buttons[0])
        due = time.monotonic() + chance.uniform(0, PAUSE)
        while due < end and (before := phone.question):
            await asyncio.sleep(due - time.monotonic())
            tapped = time.monotonic()
            await phone.run(chance.choice(phone.answer_buttons))
            tally.latencies.append(time.monotonic() - tapped)
            if phone.question == before + 1 or (not phone.question and before == PROGRAMME.length):
                tally.confirmed_at.append(time.monotonic())
            else:
                tally.refused += 1
            due = tapped + PAUSE


async def projector(link: str, server: Server, end: float, tally: Tally) -> None:
    async with visit(link) as screen:
        assert screen.refresh, "the projector does not refresh itself"
        interval, fragment = screen.refresh
        due = time.monotonic()
        while (due := max(due + interval, time.monotonic())) < end:
            shown = int(screen.metric("Answers"))
            await asyncio.sleep(due - time.monotonic())
            await screen.run(fragment=fragment)
            # The screen was at its stalest just now: how long had the first unseen answer waited?
            if unseen := tally.confirmed_at[shown:]:
                tally.lags.append(time.monotonic() - unseen[0])
            used = psutil.Process(server.pid).memory_info().rss / 2**20
            tally.megabytes = max(tally.megabytes, used)


async def run_room(server: Server, store: Store, key: str, people: int, seconds: float) -> Tally:
    room, tally = store.room_with_key(key), Tally()
    join = f"{server.address}/Join?room={room.code}&pass={room.link_pass}"
    screen = f"{server.address}/Workshop?screen={screen_token(key)}"
    async with visit(join), visit(f"{screen}&rehearsal=true"):
        pass  # as a presenter would, before the audience arrives
    end = time.monotonic() + seconds
    phones = (participant(join, seed, end, tally) for seed in range(people))
    await asyncio.wait_for(
        asyncio.gather(projector(screen, server, end, tally), *phones), seconds + 120
    )
    return tally


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--participants", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        store = Store(url := f"sqlite:///{folder}/rooms.db")
        store.set_revealed(key := store.create_room("Load", PROGRAMME), True)
        settings = {"FAIRDASH_DATABASE_URL": url, "FAIRDASH_MAX_PEOPLE": str(options.participants)}
        with serve(DASHBOARD, settings) as server:
            tally = asyncio.run(run_room(server, store, key, options.participants, options.seconds))
        stored = len(store.answers_with_key(key))
    lost = abs(len(tally.confirmed_at) - stored)
    median, p95 = np.percentile(tally.latencies or [np.nan], [50, 95])
    print(
        f"{options.participants} participants, {stored} answers: latency median {median:.3f} s, "
        f"p95 {p95:.3f} s; projector at most {max(tally.lags, default=0):.1f} s behind; "
        f"memory {tally.megabytes:.0f} MB; refused {tally.refused}; lost answers {lost}"
    )
    return not lost and not tally.refused


if __name__ == "__main__":
    sys.exit(not main())
