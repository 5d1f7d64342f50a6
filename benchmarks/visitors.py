"""Measures memory as waves of thirty visitors come and go, and a page's time beside a long job."""

import asyncio
import sys
import time
from statistics import median

import psutil

from benchmarks.browser import DASHBOARD, FORGET_DEPARTED_VISITORS, Server, serve
from benchmarks.timing import at_most
from benchmarks.visitor import visit

VISITORS = 30
WAVES = 6
ROUTE = [
    "",
    "Preferences",
    "Comparisons?level={condition}",
    "Comparisons?view=wilcoxon",
    "Playground",
    "Notions",
]


async def browse(server: Server, number: int) -> float:
    """Take one visitor along the route, and return the server's megabytes at its end."""
    async with visit(server.address) as visitor:
        for address in ROUTE:
            await visitor.go_to(address.format(condition=number % 12 + 1))
        return psutil.Process(server.pid).memory_info().rss / 2**20


async def seconds_for_a_heatmap(server: Server) -> float:
    async with visit(f"{server.address}/Preferences") as visitor:
        times = []
        for _ in range(9):
            started = time.perf_counter()
            await visitor.run()
            times.append(time.perf_counter() - started)
    return median(times)


async def seconds_beside_a_long_job(server: Server) -> float:
    """The time for a heatmap while another visitor's power simulation is running."""
    async with visit(f"{server.address}/Plan?view=fitted&most=600&runs=1000") as planner:
        await planner.run(pressed=planner.button_id("Simulate"))
        job = asyncio.create_task(planner.wait_for_job())
        await asyncio.sleep(1)
        seconds = await seconds_for_a_heatmap(server)
        assert not job.done(), "the long job ended too soon"
        job.cancel()
    return seconds


async def measure(server: Server) -> bool:
    peaks = []
    for _ in range(WAVES):
        megabytes = await asyncio.gather(*(browse(server, number) for number in range(VISITORS)))
        peaks.append(max(megabytes))
    print("MB in each wave of visitors:", *(f"{peak:.0f}" for peak in peaks))
    alone = await seconds_for_a_heatmap(server)
    beside = await seconds_beside_a_long_job(server)
    return all(
        [
            at_most("Peak MB", max(peaks), 1000),
            at_most("The last wave's memory over the third's", peaks[-1] / peaks[2], 1.1),
            at_most(f"Seconds for a heatmap beside a long job ({alone:.2f} alone)", beside, 1),
        ]
    )


if __name__ == "__main__":
    with serve(DASHBOARD, FORGET_DEPARTED_VISITORS) as running:
        sys.exit(0 if asyncio.run(measure(running)) else 1)
