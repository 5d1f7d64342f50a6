"""Memory with thirty visitors at once, as they come and go; and browsing beside a long job."""

import asyncio
import sys
import time
from statistics import median

import psutil

from benchmarks.browser import DASHBOARD, Server, serve
from benchmarks.timing import at_most
from benchmarks.visitor import visit

VISITORS, WAVES = 30, 6
ROUTE = [
    "",
    "Preferences",
    "Comparisons?level={}",
    "Comparisons?view=wilcoxon",
    "Playground",
    "Notions",
]


async def browse(server: Server, who: int) -> float:
    async with visit(server.address) as visitor:
        for stop in ROUTE:
            visitor.page, _, visitor.query = stop.format(who % 12 + 1).partition("?")
            await visitor.run()
        return psutil.Process(server.pid).memory_info().rss / 2**20


async def seconds_for_a_heatmap(server: Server) -> float:
    async with visit(f"{server.address}/Preferences") as visitor:
        times = []
        for _ in range(9):
            started = time.perf_counter()
            await visitor.run()
            times.append(time.perf_counter() - started)
    return median(times)


async def measure(server: Server) -> bool:
    peaks = []
    for _ in range(WAVES):
        peaks.append(max(await asyncio.gather(*(browse(server, who) for who in range(VISITORS)))))
    print("MB in each wave of visitors:", *(f"{peak:.0f}" for peak in peaks))
    alone = await seconds_for_a_heatmap(server)
    async with visit(f"{server.address}/Plan?view=fitted&most=600&runs=1000") as planner:
        start = next(e.button.id for e in planner.elements if e.button.label == "Simulate")
        job = asyncio.create_task(planner.run(start))
        await asyncio.sleep(1)
        beside = await seconds_for_a_heatmap(server)
        assert not job.done(), "the long job ended too soon"
        job.cancel()
    return all(
        [
            at_most("Peak MB", max(peaks), 1000),
            at_most("The last wave's memory over the third's", peaks[-1] / peaks[2], 1.1),
            at_most(f"Seconds for a heatmap beside a long job ({alone:.2f} alone)", beside, 1),
        ]
    )


if __name__ == "__main__":
    # Streamlit keeps a departed visitor's state for two minutes; this does not wait that long.
    with serve(DASHBOARD, {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}) as running:
        sys.exit(not asyncio.run(measure(running)))
