"""Frees the pages of finished visits."""

import asyncio
import gc
import time

CPU_SHARE = 0.02


async def keep_collecting() -> None:
    """Python counts objects, and so is slow to collect the few that each hold a parsed page."""
    cost, last = 0.01, time.process_time()
    while True:
        await asyncio.sleep(0.5)
        began = time.process_time()
        if (began - last) * CPU_SHARE > cost:
            gc.collect()
            last = time.process_time()
            cost = last - began
