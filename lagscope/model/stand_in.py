"""A cheap series on which models rank as they would on a costly one.

A pilot model turns the latest values into exact innovations, with the regressors taken out and zeros in the
gaps. Coloured by the pilot again, they make a series with the same autocorrelation, but with no gap, no
regressor and no past. On it, plain least squares stands for the exact likelihood.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from weakref import WeakKeyDictionary

import numpy as np

from lagscope.arrays import Array
from lagscope.model import kernels
from lagscope.model.arma import invertible
from lagscope.model.layout import COLOURING, LEAST_SQUARES, OBSERVED, Sample, Shape, shape_of
from lagscope.model.optima import Optima
from lagscope.model.optimiser import ROUGH_TOLERANCE
from lagscope.model.problem import Problem, sample_of
from lagscope.model.spec import Season, Spec, is_subset
from lagscope.model.starts import starts_for
from lagscope.monitor import Monitor

# A longer series is judged by its latest values, which are plenty to tell orders apart.
FEWEST_VALUES, MOST_VALUES = 3_000, 12_000
FEWEST_CYCLES, MOST_CYCLES = 8, 70
VALUES_PER_REGRESSOR = 8  # with fewer, β moves too much from model to model to be held still
MOST_ROUNDS = 3
SETTLED_GAIN = 2.0  # of log-likelihood, from fitting the pilot again
ROUGHLY_NEGLIGIBLE = 1e-4
FURTHEST_START = 3.2  # least squares can run onto a unit root, where the exact derivatives drown in rounding
LARGEST_MA = 0.98  # at one, the exact likelihood is level in every series

_MADE: WeakKeyDictionary[Problem, dict[tuple[int, ...], StandIn | None]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class StandIn:
    sample: Sample
    pilot: Spec
    point: Array
    beta: Array  # on the optimiser's scale
    offset: float  # added to a value on `sample`, it gives the exact one's estimate
    log_spread: float  # of the pilot's innovations
    is_whole: bool  # otherwise it stands for the latest values

    @cached_property
    def optima(self) -> Optima:
        return Optima(self.sample)

    def start_for(self, spec: Spec) -> Array:
        """The pilot's point, cut or padded to the orders of `spec`."""
        start, known = np.zeros(spec.arma_count), _blocks(self.pilot)
        for (key, (at, count)), lags in zip(_blocks(spec).items(), spec.polynomials, strict=True):
            source, available = known.get(key, (0, 0))
            shared = 0 if is_subset(lags) else min(count, available)
            start[at : at + shared] = self.point[source : source + shared]
        return start


def stand_in_for(problem: Problem, spec: Spec, periods: tuple[int, ...], monitor: Monitor) -> StandIn | None:
    """For every model of the problem with seasons among `periods`. None where it would mislead."""
    made = _MADE.setdefault(problem, {})
    if periods not in made:
        made[periods] = _stand_in(problem, _pilot(spec, periods), monitor.for_step())
    return made[periods]


def tamed(spec: Spec, point: Array) -> Array:
    """An optimum by least squares, moved off the unit circle to where the exact filter can go on from it."""
    point = invertible(spec, point).clip(-FURTHEST_START, FURTHEST_START)
    for (_, side), (at, count) in _blocks(spec).items():
        if side and count == 1:
            point[at] = min(max(point[at], -LARGEST_MA), LARGEST_MA)
    return point


def _blocks(spec: Spec) -> dict[tuple[int, int], tuple[int, int]]:
    """By its step and side, where each polynomial starts in a point, and its length."""
    counts, steps = list(map(len, spec.polynomials)), spec.steps
    starts = accumulate(counts, initial=0)
    return {(steps[i // 2], i % 2): place for i, place in enumerate(zip(starts, counts, strict=False))}


def _pilot(spec: Spec, periods: tuple[int, ...]) -> Spec:
    seasons = tuple(Season(s.m, () if s.D else (1,), s.D, (1,)) for s in spec.seasons if s.m in periods)
    return Spec((1, 2), spec.d, (1,), seasons)


def _stand_in(problem: Problem, pilot: Spec, monitor: Monitor) -> StandIn | None:
    whole, longest = problem.sample, pilot.longest_period
    if len(whole.status) <= longest or whole.nobs < VALUES_PER_REGRESSOR * (
        len(whole.columns) + pilot.arma_count
    ):
        return None
    latest = _latest(
        problem, pilot, max(FEWEST_VALUES, FEWEST_CYCLES * longest, min(MOST_VALUES, MOST_CYCLES * longest))
    )
    n, nobs, shape = len(latest.status), latest.nobs, shape_of(pilot.polynomials, pilot.steps)
    sample = Sample(
        problem.gapless[-1:, -n:].copy(),
        np.zeros(n, np.uint8),
        nobs,
        whole.pins[:0],
        np.ones(1),
        0,
        LEAST_SQUARES,
    )
    point, value, found = starts_for(pilot.polynomials)[0], math.inf, None
    for _ in range(MOST_ROUNDS):
        starts = starts_for(pilot.polynomials) if found is None else point[None]
        states, values, _ = kernels.descend(shape, sample, starts, ROUGH_TOLERANCE, monitor)
        moved = tamed(pilot, states[values.argmin()])
        if not value - values.min() > SETTLED_GAIN or np.abs(moved - point).max() < 0.002:
            break
        point = moved
        white, spread, _ = _whitened(shape, latest, point, monitor)
        beta = _least_squares(white)
        innovations = white[-1] - beta @ white[:-1]
        if not 0 < (variance := innovations @ innovations / nobs) < math.inf:
            break
        colouring = sample._replace(columns=innovations[None], method=COLOURING)
        sample = sample._replace(columns=kernels.whiten(shape, colouring, point)[0])
        value, offset = nobs * math.log(variance) / 2, np.log(np.abs(spread[latest.status == OBSERVED])).sum()
        found = StandIn(sample, pilot, point, beta, float(offset), value / nobs, n == len(whole.status))
    return found


def _whitened(shape: Shape, sample: Sample, point: Array, monitor: Monitor) -> tuple[Array, Array, Array]:
    """Roughly, unless roots close to one magnify what is skipped until a variance turns negative."""
    rough = kernels.whiten(shape, sample._replace(negligible=ROUGHLY_NEGLIGIBLE), point, monitor=monitor)
    return rough if np.isfinite(rough[0]).all() else kernels.whiten(shape, sample, point, monitor=monitor)


def _latest(problem: Problem, pilot: Spec, wanted: int) -> Sample:
    """The last `wanted` observed steps, unless that leaves out little."""
    whole = problem.sample
    if whole.nobs < 1.5 * wanted:
        return whole
    start = int(np.flatnonzero(whole.status == OBSERVED)[-wanted])
    return sample_of(pilot, whole.columns[:, start:].copy(), problem.gaps[problem.gaps >= start] - start)


def _least_squares(white: Array) -> Array:
    """A regressor that these values say nothing about keeps its coefficient from the whole series."""
    products = white[:-1] @ white.T
    return np.asarray(np.linalg.solve(products[:, :-1] + 1e-6 * np.eye(len(products)), products[:, -1]))
