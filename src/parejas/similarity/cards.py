"""Asks NVIDIA's driver for its GPUs. PyTorch could tell, but takes seconds to import."""

import ctypes
import sys
from functools import cache

DRIVER = "nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"


@cache
def card_memories() -> list[int]:
    """The bytes of each GPU that `CUDA_VISIBLE_DEVICES` leaves."""
    try:
        driver = ctypes.CDLL(DRIVER)
    except OSError:
        return []
    count, card, size = ctypes.c_int(), ctypes.c_int(), ctypes.c_size_t()
    if driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count)):
        return []
    return [
        size.value
        for number in range(count.value)
        if not driver.cuDeviceGet(ctypes.byref(card), number)
        and not driver.cuDeviceTotalMem_v2(ctypes.byref(size), card)
    ]
