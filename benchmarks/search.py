"""Automatic forecasts against R's `auto.arima` and statsforecast's `AutoARIMA`.

python -m benchmarks.search           the listed series: accuracy, the AICc check and wall times
python -m benchmarks.search --others  accuracy on the M3 and Tourism series that tuning never saw
"""

import argparse
import math
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks import automatic_peers as peers
from benchmarks.automatic_peers import Attempt, Task
from benchmarks.datasets import competition, reference, weekly_co2
from benchmarks.markdown import figure, header, row
from lagscope import LagscopeError, search
from lagscope.arrays import Array

COLLECTIONS = ("M3", "Tourism")
MISS_PENALTY = 2 / 0.05  # of the interval score at 95%
AICC_TOLERANCE = 0.1
CUT_OFF = 10  # a peer is stopped once it has taken this many times as long


@dataclass(frozen=True)
class Case:
    collection: str
    task: Task
    future: Array

    @classmethod
    def of(cls, collection: str, name: str) -> Case:
        series = competition(collection)[name]
        history, future = (np.asarray(values, dtype=float) for values in (series.x, series.xx))
        return cls(collection, Task(history, int(series.period), len(future)), future)

    def scores(self, attempt: Attempt) -> list[float]:
        """MASE, coverage and MSIS, scaled by the history's seasonal naive error. NaN for a failure."""
        y, m = self.task.y, self.task.m
        scale, (point, lower, upper) = np.abs(y[m:] - y[:-m]).mean(), attempt.forecast
        missed = np.maximum(lower - self.future, 0) + np.maximum(self.future - upper, 0)
        score = (upper - lower + MISS_PENALTY * missed).mean()
        return [np.abs(point - self.future).mean() / scale, np.mean(missed == 0), score / scale]


def lagscope(task: Task) -> tuple[Attempt, Attempt]:
    """The blend, timed with its search, and the search's best model."""
    started = time.perf_counter()
    try:
        found = search(task.y, period=task.m)
        blend = Attempt(found.forecast(task.h).to_numpy().T, time.perf_counter() - started)
        return blend, Attempt(found.best.forecast(task.h).to_numpy().T, math.nan)
    except LagscopeError:
        failure = Attempt(np.full((3, task.h), np.nan), time.perf_counter() - started)
        return failure, failure


def scores_of(cases: Sequence[Case], attempts: Sequence[Attempt]) -> Array:
    return np.array([case.scores(attempt) for case, attempt in zip(cases, attempts, strict=True)])


def our_scores(cases: Sequence[Case]) -> dict[str, Array]:
    blends, bests = zip(*(lagscope(case.task) for case in cases), strict=True)
    return {"Lagscope, blend": scores_of(cases, blends), "Lagscope, best model": scores_of(cases, bests)}


def accuracy(cases: Sequence[Case], scores: dict[str, Array]) -> None:
    """Ratios are to R's means, where R is among the methods."""
    header("Collection", "Method", "Series", "Failures", "MASE", "95% coverage", "MSIS")
    for collection in COLLECTIONS:
        chosen = np.array([case.collection == collection for case in cases])
        for method, table in scores.items():
            worked = np.isfinite(table).all(axis=1)
            means = table[chosen & worked].mean(axis=0)
            mase, coverage, msis = f"{means[0]:.3f}", f"{means[1]:.1%}", f"{means[2]:.2f}"
            if peers.R in scores and method != peers.R:
                ratios = means / np.nanmean(scores[peers.R][chosen & worked], axis=0)
                mase, msis = f"{mase} ({ratios[0]:.3f}×)", f"{msis} ({ratios[2]:.3f}×)"
            row(collection, method, f"{chosen.sum():,}", (chosen & ~worked).sum(), mase, coverage, msis)


def reaches_r(case: Case, entry: dict) -> bool:
    d, D = entry["order"][1], entry["seasonal_order"][1]
    found = search(case.task.y, case.task.m, transform=None, d=d, D=D)
    return found.best.aicc <= entry["aicc"] + AICC_TOLERANCE


def wall_times(cases: Sequence[Case]) -> None:
    theirs = peers.r([case.task for case in cases])
    if theirs is None:
        return
    seconds = np.array([(lagscope(c.task)[0].seconds, t.seconds) for c, t in zip(cases, theirs, strict=True)])
    header("Collection", "Series", "Lagscope, s", f"{peers.R}, s", "Times faster")
    for collection in COLLECTIONS:
        chosen = seconds[[case.collection == collection for case in cases]]
        ours, peer = chosen.sum(axis=0)
        row(collection, len(chosen), figure(ours), figure(peer), figure(peer / ours))


def long_season(python: str) -> None:
    task = Task(weekly_co2().to_numpy(), 52, 52)
    ours = lagscope(task)[0].seconds
    theirs = peers.statsforecast([task], python, patience=CUT_OFF * ours)
    if theirs is not None:
        seconds, over = (theirs[0].seconds, "") if theirs else (CUT_OFF * ours, "over ")
        header("Series", "Lagscope, s", f"{peers.STATSFORECAST}, s", "Times faster")
        row("520 weeks of CO₂, m = 52", figure(ours), over + figure(seconds), over + figure(seconds / ours))


def listed(every: int, python: str) -> None:
    entries = reference("auto_arima")
    cases = [Case.of(entry["collection"], entry["series"]) for entry in entries]
    recorded = np.array([[entry["mase"], entry["coverage"], entry["msis"]] for entry in entries])
    accuracy(cases, {**our_scores(cases), peers.R: recorded})
    reached = sum(map(reaches_r, cases, entries, strict=True))
    header("Series", f"Best AICc within {AICC_TOLERANCE} of R's or lower, at R's d and D")
    row(len(cases), f"{reached} ({reached / len(cases):.1%})")
    # R's times vary too much for a sample of the few Tourism series.
    wall_times(
        [case for place, case in enumerate(cases) if place % every == 0 or case.collection == "Tourism"]
    )
    long_season(python)


def others(every: int, python: str) -> None:
    seen = {(entry["collection"], entry["series"]) for entry in reference("auto_arima")}
    names = [(collection, name) for collection in COLLECTIONS for name in competition(collection)]
    cases = [Case.of(*name) for name in names if name not in seen]
    ours = our_scores(cases)
    accuracy(cases, ours)
    sample, scores = cases[::every], {method: table[::every] for method, table in ours.items()}
    runs: dict[str, Callable[[list[Task]], list[Attempt] | None]] = {
        peers.R: peers.r,
        peers.STATSFORECAST: lambda tasks: peers.statsforecast(tasks, python),
    }
    for method, run in runs.items():
        if attempts := run([case.task for case in sample]):
            scores[method] = scores_of(sample, attempts)
            accuracy(sample, scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--others", action="store_true", help="the series outside the list; takes long")
    parser.add_argument("--every", type=int, default=10, help="peers run on one series in so many")
    parser.add_argument("--python", default=sys.executable, help="an interpreter that has statsforecast")
    options = parser.parse_args()
    # Loading the compiled engine is no part of any time.
    lagscope(Task(weekly_co2().to_numpy()[:60], 4, 4))
    (others if options.others else listed)(options.every, options.python)


if __name__ == "__main__":
    main()
