"""Measures time and memory, and prints whether a measurement meets its target."""

import resource
import statistics
import sys
import time
from collections.abc import Callable


def median_seconds(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def peak_megabytes() -> float:
    """The most memory that this process has used. macOS counts bytes, and Linux kilobytes."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def at_least(what: str, value: float, target: float) -> bool:
    return _report(what, value, f"at least {target:,g}", value >= target)


def at_most(what: str, value: float, target: float) -> bool:
    return _report(what, value, f"at most {target:,g}", value <= target)


def _report(what: str, value: float, target: str, met: bool) -> bool:
    print(f"{what}: {value:,.2f} (target {target}: {'met' if met else 'MISSED'})", flush=True)
    return met
