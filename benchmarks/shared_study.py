"""Measures memory while wave after wave of thirty readers opens one large shared study."""

import asyncio
import sys
import tempfile
import time
from statistics import median

import numpy as np
import pandas as pd
import psutil

import fairdash
from benchmarks.browser import DASHBOARD, FORGET_DEPARTED_VISITORS, Server, serve
from benchmarks.timing import at_most
from benchmarks.visitor import visit
from fairdash.findings.study_file.writing import study_to_bytes
from fairdash.storage.keys import new_secret
from fairdash.storage.studies import StudyStore

READERS = 30
WAVES = 8
PEOPLE = 3_000
EVERY_CELL = "Comparisons?{link}&factors=topic&factors=condition&of=(every cell)"
ROUTE = [
    "?{link}",
    "Preferences?{link}",
    EVERY_CELL,
    EVERY_CELL + "&detail=contrasts",
    EVERY_CELL + "&{region_filter}",  # No other reader asks for this model.
    "Present?{link}&stop=3",
]


def large_study() -> fairdash.Study:
    """60,000 ratings in 200 cells: everyone rates 20 topics, in one of ten conditions."""
    rng = np.random.default_rng(14)
    person, topic = np.divmod(np.arange(PEOPLE * 20), 20)
    latent = rng.normal(size=PEOPLE)[person] + rng.normal(0, 0.5, (20, 10))[topic, person % 10]
    rating = np.searchsorted(np.linspace(-2.4, 2.4, 5), latent + rng.logistic(size=len(person)))
    table = pd.DataFrame({"participant": person, "rating": rating + 1, "data_origin": "Simulated"})
    table["topic"] = [f"T{n}" for n in topic]
    table["condition"] = [f"C{n % 10}" for n in person]
    table["region"] = [f"R{n // 10 % 20}" for n in person]
    return fairdash.Study(fairdash.read_ratings(table))


async def read(server: Server, link: str, number: int) -> None:
    """Take one reader along the route. The reader's number picks two regions to filter out."""
    left_out = {number % 20, (number + 1 + number // 20) % 20}
    region_filter = "&".join(f"only.region=R{n}" for n in range(20) if n not in left_out)
    async with visit(f"{server.address}/Data") as visitor:
        for address in ROUTE:
            await visitor.go_to(address.format(link=link, region_filter=region_filter))
            await visitor.wait_for_job()
            components = [element.bidi_component.component_name for element in visitor.elements]
            alerts = [element.alert.body for element in visitor.elements if element.alert.body]
            assert "chart" in components, alerts


async def megabytes_during_wave(server: Server, link: str, wave: int) -> list[float]:
    """Send one wave of readers, and sample the server's memory until they have all finished."""
    process = psutil.Process(server.pid)
    readers = asyncio.gather(*(read(server, link, wave * READERS + n) for n in range(READERS)))
    samples = []
    while not readers.done():
        samples.append(process.memory_info().rss / 2**20)
        await asyncio.sleep(0.05)
    await readers
    return samples


async def measure(server: Server, link: str) -> bool:
    peaks = []
    medians = []
    for wave in range(WAVES):
        started = time.perf_counter()
        samples = await megabytes_during_wave(server, link, wave)
        seconds = time.perf_counter() - started
        peaks.append(max(samples))
        medians.append(median(samples))
        print(
            f"Wave {wave + 1}: median {medians[-1]:.0f} MB, peak {peaks[-1]:.0f}, {seconds:.0f} s",
            flush=True,
        )
    # Growth is judged by the medians, because a peak depends on which fits happen to overlap.
    return all(
        [
            at_most("Peak MB", max(peaks), 1000),
            at_most("The last wave's median over the second's", medians[-1] / medians[1], 1.1),
        ]
    )


def main() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/rooms.db"
        store = StudyStore(url)
        key = new_secret()
        store.keep(key, study_to_bytes(large_study()))
        store.share(key)
        link = f"data=shared-{store.with_key(key).link}"
        with serve(DASHBOARD, {"FAIRDASH_DATABASE_URL": url, **FORGET_DEPARTED_VISITORS}) as server:
            return asyncio.run(measure(server, link))


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
