"""Stops glibc from hoarding memory that threads have freed. Elsewhere this does nothing.

It gives each thread a pool of its own, and Streamlit and the jobs start a thread for everything.
With thirty readers, the pools held four times as much as was in use.
"""

import ctypes
import sys

_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3

if _LIBC and hasattr(_LIBC, "mallopt"):
    # Left alone, these rise to 64 and 32 MB for each pool.
    _LIBC.mallopt(_M_TRIM_THRESHOLD, 8 * 2**20)
    _LIBC.mallopt(_M_MMAP_THRESHOLD, 4 * 2**20)


def return_freed_memory() -> None:
    if _LIBC and hasattr(_LIBC, "malloc_trim"):
        _LIBC.malloc_trim(0)
