"""Memory while wave after wave of thirty readers opens one large shared study."""

import asyncio
import sys
import tempfile
import time
from statistics import median

import numpy as np
import pandas as pd
import psutil

import fairdash
from benchmarks.browser import DASHBOARD, Server, serve
from benchmarks.timing import at_most
from benchmarks.visitor import Visitor, visit
from fairdash.findings.study_file.writing import packed
from fairdash.storage.keys import new_secret
from fairdash.storage.studies import KeptStudies

READERS, WAVES, PEOPLE = 30, 8, 3_000
EVERY_CELL = "Comparisons?{link}&factors=topic&factors=condition&of=(every cell)"
ROUTE = [
    "?{link}",
    "Preferences?{link}",
    EVERY_CELL,
    EVERY_CELL + "&detail=contrasts",
    EVERY_CELL + "&{own}",  # a model that no other reader asks for
    "Present?{link}&stop=3",
]


def large_study() -> fairdash.Study:
    """60,000 ratings in 200 cells: everyone rates 20 topics, in one of ten conditions."""
    rng = np.random.default_rng(14)
    person, topic = np.divmod(np.arange(PEOPLE * 20), 20)
    latent = rng.normal(size=PEOPLE)[person] + rng.normal(0, 0.5, (20, 10))[topic, person % 10]
    rating = np.searchsorted(np.linspace(-2.4, 2.4, 5), latent + rng.logistic(size=len(person)))
    table = pd.DataFrame({"participant": person, "rating": rating + 1, "data_origin": "Simulated"})
    table["topic"], table["condition"] = [f"T{n}" for n in topic], [f"C{n % 10}" for n in person]
    table["region"] = [f"R{n // 10 % 20}" for n in person]
    return fairdash.Study(fairdash.read_ratings(table))


async def read(server: Server, link: str, number: int) -> None:
    left_out = {number % 20, (number + 1 + number // 20) % 20}
    own = "&".join(f"only.region=R{n}" for n in range(20) if n not in left_out)
    async with visit(f"{server.address}/Data") as visitor:
        for stop in ROUTE:
            visitor.page, _, visitor.query = stop.format(link=link, own=own).partition("?")
            await _drawn(visitor)
            charts = [e for e in visitor.elements if e.bidi_component.component_name == "chart"]
            assert charts, [e.alert.body for e in visitor.elements if e.alert.body]


async def _drawn(visitor: Visitor) -> None:
    await visitor.run()
    while visitor.refresh and any("s so far" in e.markdown.body for e in visitor.elements):
        await asyncio.sleep(visitor.refresh[0])
        await visitor.run(fragment=visitor.refresh[1])


async def measure(server: Server, link: str) -> bool:
    process, peaks, usual = psutil.Process(server.pid), [], []
    for wave in range(WAVES):
        started, sizes = time.perf_counter(), []
        readers = asyncio.gather(*(read(server, link, wave * READERS + n) for n in range(READERS)))
        while not readers.done():
            sizes.append(process.memory_info().rss / 2**20)
            await asyncio.sleep(0.05)
        await readers
        peaks.append(max(sizes))
        usual.append(median(sizes))  # a peak depends on which fits happen to overlap
        took = time.perf_counter() - started
        print(
            f"Wave {wave + 1}: median {usual[-1]:.0f} MB, peak {peaks[-1]:.0f}, {took:.0f} s",
            flush=True,
        )
    return all(
        [
            at_most("Peak MB", max(peaks), 1000),
            at_most("The last wave's median over the second's", usual[-1] / usual[1], 1.1),
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        store, key = KeptStudies(url := f"sqlite:///{folder}/rooms.db"), new_secret()
        store.keep(key, packed(large_study()))
        store.share(key)
        # Streamlit keeps a departed visitor's state for two minutes; this does not wait that long.
        settings = {"FAIRDASH_DATABASE_URL": url, "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}
        with serve(DASHBOARD, settings) as running:
            link = f"data=shared-{store.with_key(key).link}"
            sys.exit(not asyncio.run(measure(running, link)))
