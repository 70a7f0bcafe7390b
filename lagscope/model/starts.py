"""Where the optimiser starts."""

from functools import lru_cache

import numpy as np

from lagscope.arrays import Array
from lagscope.model.arma import Polynomials, point_at
from lagscope.model.spec import Lags, Spec, is_subset


@lru_cache(maxsize=4096)
def starts_for(polynomials: Polynomials) -> Array:
    """White noise first. Later rows vary one side, and leave NaN for the best result so far on the other."""
    ar, ma, seasonal_ar, seasonal_ma = polynomials
    ordinary, seasonal = len(ar) + len(ma), len(seasonal_ar) + len(seasonal_ma)
    rows = [np.zeros(ordinary + seasonal)]
    rows += [np.r_[np.full(ordinary, np.nan), start] for start in _side(seasonal_ar, seasonal_ma)]
    rows += [np.r_[start, np.full(seasonal, np.nan)] for start in _side(ar, ma)]
    return np.array(rows)


def _side(ar: Lags, ma: Lags) -> list[Array]:
    p, q = (0 if is_subset(lags) else len(lags) for lags in (ar, ma))
    factors = [[1.0], [-1.0]] if q else []
    if min(p, q) >= 2:
        factors += [np.exp([1j * angle, -1j * angle]) for angle in np.linspace(0, np.pi, 8)[1:-1]]
    starts = []
    for roots in map(np.array, factors):
        phi, theta = np.zeros(len(ar)), np.zeros(len(ma))
        theta[: len(roots)] = np.poly(0.95 * roots).real[1:]
        if p:
            phi[: len(roots)] = -np.poly(0.85 * roots).real[1:]
        starts.append(point_at(Spec(ar=ar, ma=ma), np.r_[phi, theta]))
    return starts
