"""Keeping Python's own pauses too short to notice."""

import gc
import sys
import time

# A paint takes Python's lock many times over, and waits this long each time that a job holds it.
SWITCH_SECONDS = 0.0002
SLOW_COLLECTION_SECONDS = 0.02


def keep_pauses_short() -> None:
    """Libraries and compiled kernels stay for good, so no later collection need look through them again."""
    began = 0.0

    def watch(phase: str, collection: dict[str, int]) -> None:
        nonlocal began
        if phase == "start":
            began = time.thread_time()
        elif collection["generation"] == 2 and time.thread_time() - began > SLOW_COLLECTION_SECONDS:
            gc.freeze()

    gc.freeze()
    gc.callbacks.append(watch)
    gc.enable()
    sys.setswitchinterval(SWITCH_SECONDS)
