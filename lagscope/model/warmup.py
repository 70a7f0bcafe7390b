"""Compile the engine, or load it from Numba's disk cache, while the first page is already usable."""

from functools import cache
from threading import Thread

# Lazy, so that the caller does not wait for Numba to load.
lazy from lagscope.model.estimation import fit


@cache
def start() -> Thread:
    thread = Thread(target=_exercise, name="lagscope-warmup", daemon=True)
    thread.start()
    return thread


def is_ready() -> bool:
    return not start().is_alive()


def wait() -> None:
    start().join()


def _exercise() -> None:
    model = fit([1.0, 3.0, 2.0, 5.0, 4.0, 4.5, 7.0, 6.0], order=(1, 0, 0))
    model.forecast(1)
    fit([1.0, float("nan"), 2.0, 5.0, 4.0, 4.5, 7.0, 6.0], order=(0, 2, 0))  # a missing start value
