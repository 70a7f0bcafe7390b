"""Exact maximum likelihood: explore from several starts, then finish the best."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.errors import ModelError
from lagscope.model import kernels
from lagscope.model.arma import shape_of
from lagscope.model.fit import Fit
from lagscope.model.problem import Problem, require_observations
from lagscope.model.spec import Order, Spec
from lagscope.model.starts import starts_for
from lagscope.monitor import Monitor
from lagscope.series.timeseries import SeriesLike, TimeSeries, as_series

# A descent ends when its next step promises less log-likelihood than this.
EXPLORING_TOLERANCE = 1e-3
FINAL_TOLERANCE = 1e-7


def fit(
    y: SeriesLike,
    order: Sequence[Order],
    seasonal_order: Sequence[Order] | None = None,
    constant: bool | None = None,
    exog: pd.DataFrame | None = None,
    transform: str | float | None = None,
) -> Fit:
    """Fit a regression with SARIMA errors by exact maximum likelihood.

    `order` is (p, d, q) and `seasonal_order` is (P, D, Q, m); a list of lags may stand for p, q, P or Q.
    `constant` is a mean when d + D = 0 (the default there) and a drift when d + D = 1.
    `exog` is matched to `y` by date. `transform` is "log" or a Box-Cox λ.
    """
    return estimate(as_series(y), Spec.of(order, seasonal_order, constant, transform), exog)


def estimate(
    series: TimeSeries, spec: Spec, exog: pd.DataFrame | None = None, monitor: Monitor | None = None
) -> Fit:
    return solve(Problem.of(series, spec, exog), spec, monitor)


def solve(problem: Problem, spec: Spec, monitor: Monitor | None = None, quick: bool = False) -> Fit:
    """`quick` descends roughly from one start: enough to screen a model, but its likelihood may be too low."""
    regressors = len(problem.basis) - 1
    require_observations(spec, regressors, problem.levels.shape[1] - len(problem.gaps))
    if problem.is_exact:
        return Fit(spec, problem, np.zeros(spec.arma_count + regressors), math.inf, True)
    monitor = monitor or Monitor()
    shape, starts = shape_of(spec.polynomials, spec.m), starts_for(spec.polynomials)

    def descend(starts: Array, tolerance: float) -> tuple[Array, Array, Array]:
        found = kernels.descend(
            shape, problem.sample, starts, True, tolerance, monitor.stop, monitor.progress
        )
        monitor.check()
        return found

    states, values, converged = descend(starts[:1] if quick else starts, EXPLORING_TOLERANCE)
    if not quick:
        states, values, converged = descend(states[[values.argmin()]], FINAL_TOLERANCE)
    best = values.argmin()
    if values[best] == math.inf:
        raise ModelError(f"{spec.label} has no finite likelihood on this series. Try lower orders.")
    constant = problem.nobs * (math.log(2 * math.pi * math.e) / 2 + math.log(problem.basis[-1, -1]))
    return Fit(spec, problem, states[best], -float(values[best]) - constant, bool(converged[best]))
