"""Tunes the interpreter and the allocator for a process that runs for long."""

import ctypes
import gc
import os
import platform
import sys

_M_ARENA_MAX = -8


def tune_process() -> None:
    """Call it before NumPy is imported, which reads its number of threads once."""
    # Requests multiply small matrices, where a pool of threads costs more than it gives.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The indexes hold millions of objects, and each full collection stalls a request to walk them.
    gc.set_threshold(20_000, 20, 100)
    # Beside a thread that builds an index, a request waits this long after each of its queries.
    sys.setswitchinterval(0.0005)
    # glibc gives each thread a heap of its own, and none of them reuses what another has freed.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
