"""Every series of a file, on all cores when that pays."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import takewhile
from multiprocessing.connection import Connection, Pipe
from time import perf_counter
from typing import Any

from joblib import Parallel, delayed, effective_n_jobs, parallel_config

from lagscope.batch.groups import Groups
from lagscope.batch.outcome import LoadedAnalysis, Outcome, failure, outcome_of
from lagscope.batch.recipe import Recipe
from lagscope.batch.result import Batch
from lagscope.errors import DataError
from lagscope.model.forecast import check_horizon, normal_quantile
from lagscope.monitor import Monitor
from lagscope.selection.parallel import ALL_CORES

# A worker spends seconds on its imports, so a shorter batch is done before it could help.
WORTH_WORKERS_SECONDS = 6.0
# The first series also pays for loading the engine, so the pace is judged on those after it.
PACE_SECONDS = 0.2
# Each worker holds a few hundred megabytes of libraries.
MOST_WORKERS = 8
IDLE_WORKER_SECONDS = 30
MAX_ROWS = 5_000_000


# The arguments of `_work`, but for its monitor.
Task = tuple[str, LoadedAnalysis | Outcome, float | None, bool]


def run(
    recipe: Recipe,
    level: float | None = None,
    assess: bool = True,
    cores: int = ALL_CORES,
    *,
    monitor: Monitor | None = None,
) -> Batch:
    """Forecasts have the columns of `Outlook.table`, or of `Outlook.band` at a given `level`.

    To `assess` is to backtest each series and test its residuals, which about doubles the work.
    """
    monitor, outcomes = monitor or Monitor(), []
    for outcome in each_outcome(recipe, level, assess, cores, monitor):
        outcomes.append(outcome)
        monitor.progress[0] = len(outcomes) / len(recipe.names)
    groups = Groups.of(recipe.collection, recipe.names)
    batch = Batch(tuple(outcomes), groups, level or recipe.shared.forecast.level)
    return with_tuned(batch, recipe, level, assess, monitor=monitor)


def with_tuned(
    batch: Batch,
    recipe: Recipe,
    level: float | None = None,
    assess: bool = True,
    *,
    monitor: Monitor | None = None,
) -> Batch:
    """With each tuned series forecast by its own analysis."""
    step = (monitor or Monitor()).for_step()
    own = {
        name: replace(outcome_of(name, analysis, level, assess, step), is_tuned=True)
        for name, analysis in recipe.tuned
    }
    return replace(batch, outcomes=tuple(own.get(each.name, each) for each in batch.outcomes))


def each_outcome(
    recipe: Recipe, level: float | None, assess: bool, cores: int, monitor: Monitor
) -> Iterator[Outcome]:
    """In the file's order, by the shared analysis.

    The first series run here, and their pace decides whether the rest get workers.
    Workers are processes: most of the time for a short series is Python's, which threads cannot share.
    """
    _check(recipe, level)
    names, collection = recipe.names, recipe.collection

    def task(name: str) -> Task:
        try:
            own: dict[str, Any] = {"source": None, "plan": recipe.plan(name), "given": collection.read(name)}
        except Exception as error:
            return name, failure(name, error), level, assess
        return name, LoadedAnalysis(**vars(recipe.shared) | own), level, assess

    workers, seconds = min(effective_n_jobs(cores), MOST_WORKERS if cores == ALL_CORES else cores), 0.0
    for done, name in enumerate(names):
        if workers > 1 and seconds > PACE_SECONDS:
            left = names[done:]
            if len(left) > 1 and seconds / (done - 1) * len(left) > WORTH_WORKERS_SECONDS:
                yield from _on_workers(task, left, min(workers, len(left)), monitor)
                break
        monitor.check()
        started = perf_counter()
        outcome = _work(*task(name), monitor.for_step())
        seconds += perf_counter() - started if done else 0
        yield outcome
    monitor.check()


def _on_workers(
    task: Callable[[str], Task], names: tuple[str, ...], workers: int, monitor: Monitor
) -> Iterator[Outcome]:
    """A cancelled batch hands out no more series. Killing the workers would end other users' batches too."""
    wanted = takewhile(lambda _: not monitor.stop[0], names)
    return _workers(workers)(delayed(_work)(*task(name), Monitor()) for name in wanted)


def _workers(count: int) -> Parallel:
    return Parallel(
        count,
        "loky",
        return_as="generator",
        idle_worker_timeout=IDLE_WORKER_SECONDS,
        initializer=_end_with_parent,
        initargs=_lifeline()[:1],
    )


@cache
def _lifeline() -> tuple[Connection, Connection]:
    """Only this process holds the writing end, so the pipe closes when it ends, by whatever signal."""
    return Pipe(duplex=False)


def _end_with_parent(lifeline: Connection) -> None:
    def watch() -> None:
        with suppress(EOFError):
            lifeline.recv_bytes()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _work(
    name: str, member: LoadedAnalysis | Outcome, level: float | None, assess: bool, monitor: Monitor
) -> Outcome:
    if isinstance(member, Outcome):
        return member
    # The cores are shared out by series, so one series starts no threads of its own.
    with parallel_config("sequential"):
        return outcome_of(name, member, level, assess, monitor)


def _check(recipe: Recipe, level: float | None) -> None:
    """What would fail for every series fails at once."""
    if level is not None:
        normal_quantile(level)
    if (horizon := recipe.shared.forecast.horizon) is not None:
        check_horizon(horizon)
        if horizon * len(recipe.names) > MAX_ROWS:
            raise DataError(
                f"{horizon:,} steps for {len(recipe.names):,} series make over {MAX_ROWS:,} rows. "
                "Shorten the horizon, or split the file."
            )
