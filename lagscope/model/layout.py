"""The plain arrays that the compiled kernels work on.

Notation: `ar` and `ma` are the multiplied-out polynomials 1 + c₁B + …, of degrees p and q; r = max(p, q).
A *point* is the optimiser's vector: atanh of the partial autocorrelations for a full AR polynomial, plain
coefficients otherwise. Variances are in units of σ². Arrays of shape (rows, LANES) hold one model per lane.
"""

from collections.abc import Callable
from ctypes import addressof, c_double
from functools import lru_cache
from itertools import accumulate, chain, pairwise, starmap
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lagscope.arrays import Array
from lagscope.model.lanes import LANES
from lagscope.model.spec import Lags, is_subset

Integers = NDArray[np.int64]

# What the filter does at each step. A PINNING value fixes a missing start value and adds no likelihood term.
OBSERVED, MISSING, PINNING, FUTURE = range(4)
# How a sample is filtered. The last two start from zeros, and each undoes the other.
NARROW, WIDE, LEAST_SQUARES, COLOURING = range(4)
AR, MA = range(2)

PARTIAL_LIMIT = 1 - 1e-6  # keeps the autocovariances finite
DERIVATIVE_STEP = 1e-6
NEGLIGIBLE = 1e-12  # an entry of the gain whose loss no derivative would show
UNDERFLOW_GUARD = 1e-60  # keeps decaying terms away from slow subnormal numbers


class Shape(NamedTuple):
    """The structure of an ARMA model."""

    lags: Integers  # of each coefficient, in steps of the series
    bounds: Integers  # polynomial i owns the coefficients bounds[i]:bounds[i + 1]
    is_full: Integers  # per polynomial: 1 unless it is a subset of lags
    ar_lags: Integers  # the lags at which `ar` can be non-zero, from 0 up
    ma_lags: Integers


class Sample(NamedTuple):
    """Differenced data, with any value in its gaps."""

    columns: Array  # one row per regressor, then the series
    status: NDArray[np.uint8]
    nobs: int  # the OBSERVED steps
    pins: Array  # for each PINNING step, how the start value that it reveals enters the later differences
    differencing: Array  # the product of the differences
    max_rank: int  # bounds the columns of the excess covariance; 0 if every step is OBSERVED
    method: int = NARROW
    negligible: float = NEGLIGIBLE


class Scratch(NamedTuple):
    """The filter's memory. Each of the first ten arrays has one model per lane."""

    coefficients: Array
    ar: Array
    pin: Array  # ar × a row of `pins`
    integrated: Array  # ar × differencing
    gain: Array
    change: Array  # the factor of the change in the state's covariance
    buffer: Array
    excess: Array  # the covariance that gaps add, or its factor
    white: Array  # standardised innovations, one sweep after another
    log_determinant: Array
    errors: Array
    spread: Array  # of each innovation
    gram: Array
    responses: Array  # of the state to each FUTURE innovation
    support: Integers  # the entries of a gain that are not negligible


class Newton(NamedTuple):
    """The optimiser's memory. Its Hessian is `curvature` plus `correction`."""

    curvature: Array  # Gauss-Newton's
    correction: Array  # learnt from the gradients
    system: Array  # the damped Hessian, with the right-hand side as its last column
    gradient: Array
    step: Array
    surprise: Array  # the change in the gradient that the Hessian did not predict
    trial: Array
    ridges: Array  # marks the coordinates that ridges.py replaces


@lru_cache(maxsize=4096)
def shape_of(polynomials: tuple[Lags, ...], steps: tuple[int, ...]) -> Shape:
    spread = [[steps[block // 2] * lag for lag in lags] for block, lags in enumerate(polynomials)]

    def product_lags(factors: list[list[int]]) -> list[int]:
        found = {0}
        for factor in factors:
            found |= {lag + other for lag in factor for other in found}
        return sorted(found)

    fields = (
        list(chain(*spread)),
        list(accumulate(map(len, polynomials), initial=0)),
        [not is_subset(lags) for lags in polynomials],
        product_lags(spread[::2]),
        product_lags(spread[1::2]),
    )
    return Shape(*(np.array(field, dtype=np.int64) for field in fields))


def scratch_for(shape: Shape, sample: Sample, derivatives: bool = True, horizon: int = 0) -> Scratch:
    k, n, size = len(shape.lags), len(sample.status), state_size(shape, sample)
    sweeps = -(-(len(sample.columns) + k * derivatives) // LANES)
    rank = size if sample.method == WIDE else min(sample.max_rank, size)
    heights = k, size, size, size, size, 5 * size + 64, 3 * size + 2, rank * size, sweeps * n, sweeps
    parts, rows = _partition(heights)
    block, slots = _aligned_rows(rows), sweeps * LANES
    scalars = np.empty(n), np.empty(n), np.zeros((slots, slots)), np.zeros((horizon, size))
    return Scratch._make((*parts(block), *scalars, np.zeros(2 * size + 8, np.int64)))


def newton_for(k: int, regressors: int) -> Newton:
    return Newton(*np.zeros((3, k + 1, k + 1)), *np.zeros((5, k + regressors)))


def state_size(shape: Shape, sample: Sample) -> int:
    """How far ahead one step of the filter can reach."""
    return max(shape.ar_lags.item(-1) + len(sample.differencing), shape.ma_lags.item(-1) + 1) + 1


@lru_cache(maxsize=4096)
def _partition(heights: tuple[int, ...]) -> tuple[Callable[[Array], tuple[Array, ...]], int]:
    """A function that cuts a block of rows into parts of these heights, and the rows that it needs."""
    edges = list(accumulate(heights, initial=0))
    return itemgetter(*starmap(slice, pairwise(edges))), edges[-1]


def _aligned_rows(count: int) -> Array:
    """A row that straddles two cache lines takes twice as long to store."""
    memory = np.zeros((count + 1) * LANES)
    skip = -addressof(c_double.from_buffer(memory.data)) // memory.itemsize % LANES
    return memory[skip : skip + count * LANES].reshape(count, LANES)
