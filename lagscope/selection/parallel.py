"""Many fits, on all cores when that pays."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from time import perf_counter

lazy from joblib import Parallel, delayed

ALL_CORES = -1
# The kernels release the GIL and the Python around them does not, so threads only slow short fits down.
SHORTEST_TASK_SECONDS = 0.002
SHORTEST_BATCH_SECONDS = 0.15

_IN_TASK = ContextVar("in_task", default=False)


def run_each[T, R](task: Callable[[T], R], items: Sequence[T], cores: int) -> list[R]:
    """The results in order. The first tasks run here, and their pace decides whether the rest get threads."""
    results: list[R] = []
    cores = 1 if _IN_TASK.get() else cores
    for item in items:
        started = perf_counter()
        results.append(_alone(task, item))
        seconds, left = perf_counter() - started, items[len(results) :]
        is_slow = seconds > SHORTEST_TASK_SECONDS and seconds * len(left) > SHORTEST_BATCH_SECONDS
        if is_slow and cores != 1 and len(left) > 1:
            return results + list(
                Parallel(cores, require="sharedmem")(delayed(_alone)(task, each) for each in left)
            )
    return results


def _alone[T, R](task: Callable[[T], R], item: T) -> R:
    """The cores are shared out by the outermost loop, so a task starts no threads of its own."""
    token = _IN_TASK.set(True)
    try:
        return task(item)
    finally:
        _IN_TASK.reset(token)
