"""Stops glibc from holding on to memory that threads have freed. Elsewhere this does nothing.

glibc gives each thread its own pool of memory, and both Streamlit and the job runner start many
threads. With thirty readers of one study, the pools held four times as much as was in use.
"""

import ctypes
import sys

_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
# These are the numbers of two settings in glibc's malloc.h.
_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3

if _LIBC and hasattr(_LIBC, "mallopt"):
    # Unless they are set, glibc lets these thresholds rise to 64 MB and 32 MB for each pool.
    _LIBC.mallopt(_M_TRIM_THRESHOLD, 8 * 2**20)
    _LIBC.mallopt(_M_MMAP_THRESHOLD, 4 * 2**20)


def return_freed_memory() -> None:
    """Give the pools' unused memory back to the operating system."""
    if _LIBC and hasattr(_LIBC, "malloc_trim"):
        _LIBC.malloc_trim(0)
