"""Compile the engine, or load it from Numba's disk cache, while the first page is already usable."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache


@cache
def start() -> Future[None]:
    return ThreadPoolExecutor(1, "lagscope-warmup").submit(_exercise)


def is_ready() -> bool:
    return start().done()


def wait() -> None:
    start().result()


def _exercise() -> None:
    # Imported here, so that the caller does not wait for Numba to load.
    from lagscope.model.estimation import fit

    model = fit([1.0, 3.0, 2.0, 5.0, 4.0, 4.5, 7.0, 6.0], order=(1, 0, 0))
    model.forecast(1)
    model.covariance.to_numpy()
