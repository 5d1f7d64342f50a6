"""A full room against the real server, with the projector showing live results.

Everyone joins within the first five seconds, and then answers every five. The room has 38
questions, so a run of more than 190 seconds goes quiet. Then as many join a paced room, and answer
each of its questions in the same instant. Exits with 1 if an answer is lost.
"""

import argparse
import asyncio
import random
import resource
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil

from fairdash import audit
from fairdash.auditing import example
from fairdash.auditing.decision import Decision
from fairdash.classification.short_quiz import MOST_QUESTIONS
from fairdash.wording.stories import LENDING_STORY

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks.browser import DASHBOARD, Server, serve
from benchmarks.phone import Phone
from benchmarks.visitor import visit
from fairdash.rooms.programme import Programme
from fairdash.rooms.store import RoomStore, screen_token
from fairdash.studies.two_papers.workshop.questionnaire import paper_questionnaire

PROGRAMME = Programme(
    paper_questionnaire(["8"], 14), comments=True, questions=20, votes=("cancer", "crime")
)
PACED = Programme(paper_questionnaire(["8"], 14, paced=True), comments=True, paced=True)
PAUSE = 5.0  # The seconds between one participant's answers.
BURSTS = 5  # The questions that the paced room is asked.


@dataclass
class Tally:
    """What was measured in one room. Times are in seconds."""

    joins: list[float] = field(default_factory=list)
    latencies: list[float] = field(default_factory=list)
    confirmed: list[tuple[str, int, str]] = field(default_factory=list)  # Who, step and answer.
    confirmed_at: list[float] = field(default_factory=list)
    lags: list[float] = field(default_factory=list)
    megabytes: float = 0
    refused: int = 0

    def lost(self, store: RoomStore, key: str) -> int:
        """Answers that were confirmed and are not stored as they were given, or the reverse."""
        rows = store.answers_with_key(key)[["number", "step", "answer"]].to_numpy()
        return len({(f"P{number}", *rest) for number, *rest in rows} ^ set(self.confirmed))


async def joined(link: str, rng: random.Random, tally: Tally) -> Phone:
    await asyncio.sleep(rng.uniform(0, PAUSE))
    phone = Phone(link)
    scanned = time.monotonic()
    await phone.scan()
    await phone.send(start=True)
    tally.joins.append(time.monotonic() - scanned)
    return phone


async def tap(phone: Phone, rng: random.Random, tally: Tally, tapped: float) -> None:
    step = phone.step
    value = await phone.answer(rng)
    tally.latencies.append(time.monotonic() - tapped)
    if step is None or phone.problem or phone.step == step:
        tally.refused += 1
    else:
        tally.confirmed.append((phone.screen["small"].split()[-1], step, value))
        tally.confirmed_at.append(time.monotonic())


async def participant(link: str, seed: int, end: float, tally: Tally) -> None:
    rng = random.Random(seed)
    phone = await joined(link, rng, tally)
    due = time.monotonic() + rng.uniform(0, PAUSE)
    while due < end and phone.step is not None:
        await asyncio.sleep(due - time.monotonic())
        await tap(phone, rng, tally, due)
        due += PAUSE
    await phone.close()


async def projector(link: str, server: Server, end: float, tally: Tally, count: str) -> None:
    """Refresh the projector until `end`, and measure how far its metric `count` lags behind."""
    async with visit(link) as screen:
        assert screen.refresh, "the projector does not refresh itself"
        interval, fragment = screen.refresh
        due = time.monotonic()
        while (due := max(due + interval, time.monotonic())) < end:
            shown = int(screen.metric(count)) if count else sys.maxsize
            await asyncio.sleep(due - time.monotonic())
            await screen.run(fragment=fragment)
            # The screen was at its stalest just now: how long had the first unseen answer waited?
            if unseen := tally.confirmed_at[shown:]:
                tally.lags.append(time.monotonic() - unseen[0])
            used = psutil.Process(server.pid).memory_info().rss / 2**20
            tally.megabytes = max(tally.megabytes, used)


async def opened(server: Server, store: RoomStore, key: str) -> tuple[str, str]:
    """The join link and the projector's, tried once as a presenter would before people arrive."""
    room = store.room_with_key(key)
    join = f"{server.address}/Join?room={room.code}&pass={room.link_pass}"
    screen = f"{server.address}/Workshop?screen={screen_token(key)}"
    async with visit(f"{screen}&rehearsal=true"):
        phone = Phone(join)
        await phone.scan()
        await phone.close()
    return join, screen


async def run_room(server: Server, store: RoomStore, people: int, seconds: float) -> bool:
    key = store.create_room("Load", PROGRAMME)
    store.set_revealed(key, True)
    join, screen = await opened(server, store, key)
    tally = Tally()
    end = time.monotonic() + seconds
    phones = (participant(join, seed, end, tally) for seed in range(people))
    await asyncio.gather(projector(screen, server, end, tally, "Answers"), *phones)
    lost = tally.lost(store, key)
    print(
        f"{people} participants, {len(tally.confirmed)} answers: latency {spread(tally.latencies)};"
        f" joining {spread(tally.joins)}; projector at most {max(tally.lags, default=0):.1f} s "
        f"behind; memory {tally.megabytes:.0f} MB; refused {tally.refused}; lost answers {lost}"
    )
    return not lost and not tally.refused


async def run_paced_room(server: Server, store: RoomStore, people: int) -> bool:
    key = store.create_room("Bursts", PACED)
    rng = random.Random(0)
    join, screen = await opened(server, store, key)
    tally = Tally()
    watching = asyncio.create_task(projector(screen, server, float("inf"), tally, ""))
    phones = await asyncio.gather(*(joined(join, rng, tally) for _ in range(people)))

    async def seconds_to_see_it(phone: Phone, asked: float) -> float:
        await phone.wait_for_a_question()
        return time.monotonic() - asked

    seen: list[float] = []
    for step in range(BURSTS):
        store.ask(key, step)
        asked = time.monotonic()
        seen += await asyncio.gather(*(seconds_to_see_it(phone, asked) for phone in phones))
        tapped = time.monotonic()
        await asyncio.gather(*(tap(phone, rng, tally, tapped) for phone in phones))
        store.set_revealed(key, True)
        await asyncio.sleep(2)
    watching.cancel()
    await asyncio.gather(*(phone.close() for phone in phones))
    lost = tally.lost(store, key)
    print(
        f"{people} paced, {BURSTS} bursts: confirmed {spread(tally.latencies)}; a new question "
        f"appears {spread(seen)}; refused {tally.refused}; lost answers {lost}"
    )
    return not lost and not tally.refused


async def run_decision(server: Server, store: RoomStore, people: int) -> bool:
    """Everybody goes through the short quiz and the vote, and then all vote again at once."""
    key = store.create_room("Decision", _decision_programme())
    join, screen = await opened(server, store, key)
    steady, burst = Tally(), Tally()
    watching = asyncio.create_task(projector(screen, server, float("inf"), steady, ""))

    async def take_part(seed: int) -> Phone:
        rng = random.Random(seed)
        phone = await joined(join, rng, steady)
        due = time.monotonic() + rng.uniform(0, PAUSE)
        while phone.step is not None:
            await asyncio.sleep(due - time.monotonic())
            await tap(phone, rng, steady, due)
            due += PAUSE
        return phone

    phones = await asyncio.gather(*map(take_part, range(people)))
    lost = steady.lost(store, key)
    store.vote_again(key, 2)
    await asyncio.gather(*(phone.wait_for_a_question() for phone in phones))
    tapped = time.monotonic()
    await asyncio.gather(*(tap(phone, random.Random(0), burst, tapped) for phone in phones))
    watching.cancel()
    await asyncio.gather(*(phone.close() for phone in phones))
    lost += abs(int((store.answers_with_key(key)["round"] == 2).sum()) - len(burst.confirmed))
    refused = steady.refused + burst.refused
    print(
        f"{people} deciding, {len(steady.confirmed)} answers: latency {spread(steady.latencies)}; "
        f"all voting again {spread(burst.latencies)}; refused {refused}; lost answers {lost}"
    )
    return not lost and not refused


def _decision_programme() -> Programme:
    models = list(example.COLUMNS.models)
    result = audit(example.lending_example(), outcome="repaid", group="area", models=models)
    return Programme(
        questions=MOST_QUESTIONS,
        quiz_method="short",
        own_story=LENDING_STORY,
        decision=Decision.among(result, models),
    )


def spread(seconds: list[float]) -> str:
    median, p95 = np.percentile(seconds or [np.nan], [50, 95])
    return f"median {median:.3f} s, p95 {p95:.3f} s"


async def run(server: Server, store: RoomStore, people: int, seconds: float) -> bool:
    async with asyncio.timeout(seconds + 420):
        steady = await run_room(server, store, people, seconds)
        paced = await run_paced_room(server, store, people)
        return await run_decision(server, store, people) and steady and paced


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--participants", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--database", help="a PostgreSQL URL, in place of a new SQLite file")
    options = parser.parse_args()
    files, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(files, 2 * options.participants + 100), most))
    with tempfile.TemporaryDirectory() as folder:
        url = options.database or f"sqlite:///{folder}/rooms.db"
        store = RoomStore(url)
        settings = {"FAIRDASH_DATABASE_URL": url, "FAIRDASH_MAX_PEOPLE": str(options.participants)}
        with serve(DASHBOARD, settings) as server:
            return asyncio.run(run(server, store, options.participants, options.seconds))


if __name__ == "__main__":
    sys.exit(not main())
