"""The exact likelihood and its optimiser, compiled by Numba. docs/engine.md derives the method.

These functions call each other, so they share one file: Numba's disk cache misses edits to a callee elsewhere.

Notation: `ar` and `ma` are the multiplied-out polynomials 1 + c₁B + …, of degrees p and q; r = max(p, q).
A *point* is the optimiser's vector: atanh of the partial autocorrelations for a full AR polynomial, plain
coefficients otherwise. Variances are in units of σ². Arrays of shape (rows, LANES) hold one model per lane.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lagscope.arrays import Array
from lagscope.model.lanes import LANES, lane, load, log, splat, sqrt, store, total

Integers = NDArray[np.int64]

# What the filter does at each step. A PINNING value fixes a missing start value and adds no likelihood term.
OBSERVED, MISSING, PINNING, FUTURE = range(4)

PARTIAL_LIMIT = 1 - 1e-6  # keeps the autocovariances finite
DERIVATIVE_STEP = 1e-6
NEGLIGIBLE = 1e-15  # a variance that no longer changes the filter
UNDERFLOW_GUARD = 1e-60  # keeps decaying terms away from slow subnormal numbers
LONGEST_STEP = 0.7
MAX_ITERATIONS = 200
SAME_BASIN = 0.05  # a descent this close to a known optimum, in every coordinate, would end there

entry = njit(cache=True, nogil=True, error_model="numpy")
inner = njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False)
allocating = njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)


class Shape(NamedTuple):
    """The structure of an ARMA model."""

    lags: Integers  # of each coefficient, in steps of the series
    bounds: Integers  # φ, θ, Φ and Θ own the coefficients bounds[i]:bounds[i + 1]
    is_full: Integers  # per polynomial: 1 unless it is a subset of lags
    ar_lags: Integers  # the lags at which `ar` can be non-zero, from 0 up
    ma_lags: Integers


class Sample(NamedTuple):
    """Differenced data, with any value in its gaps."""

    columns: Array  # one row per regressor, then the series
    status: NDArray[np.uint8]
    start_gaps: Integers  # missing positions among the values that differencing uses up
    differencing: Array  # (1−B)ᵈ (1−Bᵐ)ᴰ
    prior_spread: float  # the standard deviation that stands for "unknown" at those positions
    max_rank: int  # room for the columns of the excess covariance; 0 if every step is OBSERVED


class Scratch(NamedTuple):
    coefficients: Array
    ar: Array
    ma: Array
    integrated: Array  # ar × differencing
    gain: Array
    change: Array
    buffer: Array
    excess: Array
    white: Array
    log_determinant: Array
    weights: Array
    errors: Array
    spread: Array
    gram: Array


@allocating
def _aligned(rows: int) -> Array:
    """Zeroed lanes. Numba aligns its arrays to 32 bytes, the width of a row."""
    return np.zeros((rows, LANES))


@allocating
def _scratch(shape: Shape, sample: Sample, slots: int) -> Scratch:
    n = len(sample.status)
    size = max(shape.ar_lags[-1] + len(sample.differencing), shape.ma_lags[-1] + 1) + 1
    passes = (slots + LANES - 1) // LANES
    return Scratch(
        _aligned(len(shape.lags)),
        _aligned(size),
        _aligned(size),
        _aligned(size),
        _aligned(size),
        _aligned(size),
        _aligned(3 * size),
        _aligned(min(sample.max_rank, size) * size),
        _aligned(passes * n),
        _aligned(passes),
        _aligned(2 * passes),
        np.zeros(n),
        np.zeros(n),
        np.zeros((passes * LANES, passes * LANES)),
    )


# From a point to polynomials and autocovariances


@inner
def _clear(rows: Array) -> None:
    for i in range(len(rows)):
        store(rows, i, 0.0)


@inner
def _step_up(polynomial: Array, order: int) -> None:
    """One step of Levinson's recursion, in place. Row i holds lag i + 1; row `order` − 1 is the reflection."""
    reflection = load(polynomial, order - 1)
    for i in range(order // 2):
        low, high = load(polynomial, i), load(polynomial, order - 2 - i)
        store(polynomial, i, low + reflection * high)
        store(polynomial, order - 2 - i, high + reflection * low)


@inner
def _step_down(polynomial: Array) -> bool:
    """Replace coefficients by reflection coefficients. False if a root is on or inside the unit circle."""
    for order in range(len(polynomial), 0, -1):
        reflection = load(polynomial, order - 1)
        remaining = 1.0 - reflection * reflection
        for position in range(LANES):
            if not lane(remaining, position) > 0:
                return False
        scale = 1.0 / remaining
        for i in range(order // 2):
            low, high = load(polynomial, i), load(polynomial, order - 2 - i)
            store(polynomial, i, (low - reflection * high) * scale)
            store(polynomial, order - 2 - i, (high - reflection * low) * scale)
    return True


@inner
def _set_polynomials(shape: Shape, work: Scratch, point: Array, first: int) -> bool:
    """Fill `ar` and `ma`; lane i nudges coordinate `first` + i. False if a subset MA is not invertible."""
    coefficients, bounds = work.coefficients, shape.bounds
    for block in range(4):
        is_ar = block % 2 == 0
        from_partials = is_ar and shape.is_full[block] == 1
        for i in range(bounds[block], bounds[block + 1]):
            store(coefficients, i, PARTIAL_LIMIT * math.tanh(point[i]) if from_partials else point[i])
            if 0 <= i - first < LANES:
                nudged = point[i] + DERIVATIVE_STEP
                coefficients[i, i - first] = PARTIAL_LIMIT * math.tanh(nudged) if from_partials else nudged
            if is_ar:
                store(coefficients, i, 0.0 - load(coefficients, i))
            if from_partials:
                _step_up(coefficients[bounds[block] :], i - bounds[block] + 1)
    for block in range(2):
        product = work.ma if block else work.ar
        _clear(product)
        store(product, 0, 1.0)
        for i in range(bounds[block], bounds[block + 1]):
            store(product, shape.lags[i], load(coefficients, i))
        for j in range(bounds[block + 2], bounds[block + 3]):
            seasonal, lag = load(coefficients, j), shape.lags[j]
            store(product, lag, load(product, lag) + seasonal)
            for i in range(bounds[block], bounds[block + 1]):
                at = lag + shape.lags[i]
                store(product, at, load(product, at) + seasonal * load(coefficients, i))
    for block in range(1, 4, 2):
        if not shape.is_full[block]:
            factor = work.buffer[: shape.lags[bounds[block + 1] - 1]]
            _clear(factor)
            for i in range(bounds[block], bounds[block + 1]):
                store(factor, shape.lags[i] - 1, load(coefficients, i))
            if not _step_down(factor):
                return False
    return True


@inner
def _convolve(rows: Array, polynomial: Array, lags: Integers) -> None:
    """Apply a lag polynomial in place, with zeros before the first row."""
    for t in range(len(rows) - 1, 0, -1):
        value = load(rows, t)
        for i in range(1, len(lags)):
            if lags[i] <= t:
                value += load(polynomial, lags[i]) * load(rows, t - lags[i])
        store(rows, t, value)


@inner
def _autocovariances(shape: Shape, work: Scratch) -> bool:
    """Leave lags 0 to r at the start of `buffer`. False if the AR part is not stationary."""
    p, q = shape.ar_lags[-1], shape.ma_lags[-1]
    r = max(p, q)
    levinson, two_sided, gamma = work.change[:p], work.buffer[: r + 2 * q + 1], work.buffer[q:]
    for i in range(p):
        store(levinson, i, load(work.ar, i + 1))
    if not _step_down(levinson):
        return False
    remaining = splat(1.0)
    for i in range(p):
        remaining *= 1.0 - load(levinson, i) * load(levinson, i)
    store(gamma, 0, 1.0 / remaining)
    for lag in range(1, r + q + 1):
        value = splat(0.0)
        if lag <= p:
            _step_up(levinson, lag)
            for i in range(lag):
                value -= load(levinson, i) * load(gamma, lag - 1 - i)
        else:
            for i in shape.ar_lags[1:]:
                value -= load(work.ar, i) * load(gamma, lag - i)
        store(gamma, lag, value)
    # The pure autoregression's autocovariances, filtered by the MA part in both directions.
    for lag in range(1, q + 1):
        store(two_sided, q - lag, load(gamma, lag))
    _convolve(two_sided, work.ma, shape.ma_lags)
    for lag in range(r + 1):
        value = splat(0.0)
        for i in shape.ma_lags:
            value += load(work.ma, i) * load(gamma, lag + i)
        store(work.buffer, lag, value)
    return True


# The filter


@inner
def _absorb(excess: Array, size: int, first: int, rank: int, vector: Array) -> None:
    """Add vector·vectorᵀ to a triangular factor by Givens rotations; what is left becomes column `rank`.

    Columns sit in a ring, each stored from its diagonal down, so that a step in time moves nothing.
    """
    for j in range(rank + 1):
        at = (first + j * size) % len(excess)
        if j == rank:
            for i in range(size):
                store(excess, at + i, load(vector, j + i) if j + i < size else splat(0.0))
            return
        pivot, other = load(excess, at) + UNDERFLOW_GUARD, load(vector, j)
        inverse = 1.0 / sqrt(pivot * pivot + other * other)
        cosine, sine = pivot * inverse, other * inverse
        for i in range(size - j):
            kept, added = load(excess, at + i), load(vector, j + i)
            store(excess, at + i, cosine * kept + sine * added)
            store(vector, j + i, cosine * added - sine * kept)


@inner
def _is_negligible(rows: Array) -> bool:
    squares = splat(0.0)
    for i in range(len(rows)):
        squares += load(rows, i) * load(rows, i)
    return total(squares) < NEGLIGIBLE


@inner
def _start_gaps(shape: Shape, sample: Sample, work: Scratch) -> int:
    """Fill `integrated`, and give the excess covariance one vague column per missing start value."""
    lost, size, rank = len(sample.differencing) - 1, len(work.ar), 0
    _clear(work.integrated)
    for i in range(lost + 1):
        store(work.integrated, i, sample.differencing[i])
    _convolve(work.integrated, work.ar, shape.ar_lags)
    for position in sample.start_gaps:
        effect = work.buffer[:size]
        _clear(effect)
        for i in range(position + 1):
            store(effect, i, sample.prior_spread * sample.differencing[lost - position + i])
        _convolve(effect, work.ar, shape.ar_lags)
        _absorb(work.excess, size, 0, rank, effect)
        rank += 1
    return rank


@inner
def _filter(
    shape: Shape, sample: Sample, work: Scratch, x: Array, exact: bool, future: Array, stop: Array
) -> tuple[bool, object]:
    """Turn `x` into standardised innovations, in place. Returns success and the log-determinant.

    The Chandrasekhar recursion (Mélard 1984, AS 197) gives the gains of a series without gaps in O(r) a step.
    Gaps add an excess covariance of low rank, carried as a square root until it dies away.
    If not `exact`, the filter starts from its steady state, which gives conditional least squares.
    """
    n, size, p, q = len(x), len(work.ar), shape.ar_lags[-1], shape.ma_lags[-1]
    gain, change, buffer, excess = work.gain, work.change, work.buffer, work.excess
    variance, reach, settled = splat(1.0), q, not exact
    _convolve(x, work.ar, shape.ar_lags)
    if exact:
        if not _autocovariances(shape, work):
            return False, variance
        variance, reach = load(buffer, 0), max(p, q)
        _convolve(buffer[: reach + 1], work.ar, shape.ar_lags)
        for j in range(reach):
            store(gain, j, load(buffer, j + 1))
            store(change, j, load(gain, j) - load(work.ar, j + 1) * variance + UNDERFLOW_GUARD)
        store(change, reach, UNDERFLOW_GUARD)
    else:
        _clear(x[:p])
        for j in range(q):
            store(gain, j, load(work.ma, j + 1))
    first, rank = 0, _start_gaps(shape, sample, work) if sample.max_rank else 0
    determinant, log_determinant = splat(1.0), splat(0.0)
    precision = 1.0 / variance
    root = sqrt(precision)
    for t in range(n):
        status, innovation = sample.status[t], load(x, t)
        if t == p:
            reach = q
            store(change, q, UNDERFLOW_GUARD)
        reach = min(reach, n - 1 - t)
        if rank == 0 and status == OBSERVED:
            spread, weight = variance * root, innovation * precision
            store(x, t, innovation * root)
        else:
            store(buffer, 0, variance * root)
            for j in range(1, size):
                store(buffer, j, load(gain, j - 1) * root if j <= reach else splat(0.0))
            _absorb(excess, size, first, rank, buffer)
            response, first = excess[first : first + size], (first + size) % len(excess)
            spread, weight = load(response, 0), splat(0.0)
            if status in (MISSING, FUTURE):
                pushed, amount = work.integrated, innovation
            else:
                pushed, amount = response, innovation / spread
            for j in range(1, min(size, n - t)):
                store(x, t + j, load(x, t + j) - load(pushed, j) * amount)
            store(x, t, amount if status in (OBSERVED, FUTURE) else splat(0.0))
            if status == FUTURE:
                for j in range(size):
                    future[t - n + len(future), j] = response[j, 0]
            elif status == MISSING:
                for j in range(1, size):
                    store(buffer, j - 1, load(response, j) - load(work.integrated, j) * spread)
                store(buffer, size - 1, 0.0)
                _absorb(excess, size, first, rank, buffer)
                rank = min(rank + 1, size - 1)
            last = (first + (rank - 1) * size) % len(excess)
            if rank and t % 4 == 0 and _is_negligible(excess[last : last + size]):
                rank -= 1
        work.spread[t] = lane(spread, 0)
        if status == OBSERVED:
            determinant *= spread
        if settled:
            for i in range(1, len(shape.ma_lags)):
                lag = shape.ma_lags[i]
                if lag <= reach:
                    store(x, t + lag, load(x, t + lag) - load(gain, lag - 1) * weight)
        else:
            reflection = load(change, 0) * precision
            variance -= reflection * load(change, 0)
            for j in range(reach):
                old_gain, old_change = load(gain, j), load(change, j + 1)
                store(x, t + 1 + j, load(x, t + 1 + j) - old_gain * weight)
                store(gain, j, old_gain - reflection * old_change)
                store(change, j, old_change - reflection * old_gain)
            precision = 1.0 / variance
            root = sqrt(precision)
        if t % 16 == 15:
            if stop[0]:
                return False, variance
            settled = settled or (t > p and _is_negligible(change[:reach]))
            if not total(determinant) < 1e100:
                log_determinant, determinant = log_determinant + log(determinant), splat(1.0)
    return True, 2.0 * (log_determinant + log(determinant))


@inner
def _whiten(
    shape: Shape, sample: Sample, work: Scratch, point: Array, exact: bool, future: Array, stop: Array
) -> bool:
    """Filter every slot: the regressors, the errors, then the errors with each coordinate nudged."""
    regressors, n = len(sample.columns) - 1, len(sample.status)
    for sweep in range(len(work.log_determinant)):
        x = work.white[sweep * n : (sweep + 1) * n]
        for t in range(n):
            store(x, t, work.errors[t])
        for slot in range(sweep * LANES, min((sweep + 1) * LANES, regressors)):
            for t in range(n):
                x[t, slot - sweep * LANES] = sample.columns[slot, t]
        first = sweep * LANES - regressors - 1 if len(future) == 0 else len(point)
        if not _set_polynomials(shape, work, point, first):
            return False
        succeeded, log_determinant = _filter(shape, sample, work, x, exact, future, stop)
        if not succeeded:
            return False
        store(work.log_determinant, sweep, log_determinant)
    return True


# The concentrated likelihood


@inner
def _cross_products(work: Scratch, base: int, count: int) -> None:
    """Fill `gram` from the whitened regressors, the errors in slot `base`, and the errors' derivatives.

    Errors are scaled by the determinant's 2n-th root, which turns the likelihood into a sum of squares.
    """
    n, sweeps, weights = len(work.errors), len(work.log_determinant), work.weights
    white, origin, position = work.white, base // LANES * n, base % LANES
    for slot in range(sweeps * LANES):
        sweep, at = slot // LANES, slot % LANES
        excess = work.log_determinant[sweep, at] - work.log_determinant[base // LANES, position]
        weights[2 * sweep, at] = math.exp(excess / (2 * count)) / DERIVATIVE_STEP if slot > base else 1.0
        weights[2 * sweep + 1, at] = 1 / DERIVATIVE_STEP if slot > base else 0.0
    for sweep in range(sweeps - 1, base // LANES - 1, -1):
        scale, offset = load(weights, 2 * sweep), load(weights, 2 * sweep + 1)
        for t in range(n):
            store(
                white,
                sweep * n + t,
                load(white, sweep * n + t) * scale - offset * white[origin + t, position],
            )
    for a in range(sweeps):
        for b in range(a, sweeps):
            sum0 = sum1 = sum2 = sum3 = splat(0.0)
            for t in range(n):
                left, right = load(white, a * n + t), load(white, b * n + t)
                sum0 += right * lane(left, 0)
                sum1 += right * lane(left, 1)
                sum2 += right * lane(left, 2)
                sum3 += right * lane(left, 3)
            for i, sums in enumerate((sum0, sum1, sum2, sum3)):
                store(work.gram, (a * LANES + i) * sweeps + b, sums)


@inner
def _eliminate(matrix: Array, pivots: int, size: int) -> bool:
    """Gaussian elimination on an upper triangle. False unless the first `pivots` are positive."""
    for i in range(pivots):
        if not matrix[i, i] > 0:
            return False
        for j in range(i + 1, size):
            factor = matrix[i, j] / matrix[i, i]
            for k in range(j, size):
                matrix[j, k] -= factor * matrix[i, k]
    return True


@inner
def _back_substitute(matrix: Array, size: int) -> None:
    """After `_eliminate`, replace the right-hand side in column `size` by the solution."""
    for i in range(size - 1, -1, -1):
        for j in range(i + 1, size):
            matrix[i, size] -= matrix[i, j] * matrix[j, size]
        matrix[i, size] /= matrix[i, i]


@inner
def _products_at(
    shape: Shape, sample: Sample, work: Scratch, state: Array, count: int, exact: bool, stop: Array
) -> bool:
    """Fill `gram` at `state`: a point followed by β."""
    k, regressors = len(shape.lags), len(sample.columns) - 1
    for t in range(len(work.errors)):
        work.errors[t] = sample.columns[regressors, t]
    for i in range(regressors):
        beta = state[k + i]
        for t in range(len(work.errors)):
            work.errors[t] -= beta * sample.columns[i, t]
    if not _whiten(shape, sample, work, state[:k], exact, work.excess[:0], stop):
        return False
    _cross_products(work, regressors, count)
    return True


@inner
def _evaluate(
    shape: Shape, sample: Sample, work: Scratch, state: Array, count: int, exact: bool, stop: Array
) -> float:
    """Minus the log-likelihood, less its constant, with β and σ² concentrated out. Updates β in `state`."""
    k, base, gram = len(shape.lags), len(sample.columns) - 1, work.gram
    for _ in range(2):
        if not _products_at(shape, sample, work, state, count, exact, stop):
            return math.inf
        before = gram[base, base]
        if not _eliminate(gram, base, base + 1 + k):
            return math.inf
        _back_substitute(gram, base)
        for i in range(base):
            state[k + i] += gram[i, base]
        # The derivatives belong to the old β, so take them again if it moved far.
        if count * (before - gram[base, base]) < gram[base, base]:
            break
    value = count * math.log(gram[base, base] / count) + work.log_determinant[base // LANES, base % LANES]
    return value / 2 if math.isfinite(value + gram[base + k, base + k]) else math.inf


# The optimiser


class Descent(NamedTuple):
    trial: Array
    step: Array
    gradient: Array
    surprise: Array
    curvature: Array  # Gauss-Newton's part of the Hessian
    correction: Array  # the rest, learnt from gradients
    system: Array


@inner
def _propose(memory: Descent, damping: float) -> float:
    """Set the damped Newton step and return the gain it promises, or −1 if the Hessian is not positive."""
    k, system = len(memory.step), memory.system
    for i in range(k):
        for j in range(i, k):
            system[i, j] = memory.curvature[i, j] + memory.correction[i, j]
        system[i, i] += damping
        system[i, k] = -memory.gradient[i]
    if not _eliminate(system, k, k + 1):
        return -1.0
    _back_substitute(system, k)
    promised = 0.0
    for i in range(k):
        memory.step[i] = system[i, k]
        promised += memory.step[i] * (damping * memory.step[i] - memory.gradient[i]) / 2
    return promised


@inner
def _learn(memory: Descent, gram: Array, base: int, count: int, moved: bool) -> None:
    """Take the new gradient and curvature from `gram`, and update the correction by the secant condition."""
    k, scale, step, surprise = len(memory.step), count / gram[base, base], memory.step, memory.surprise
    along = squares = lengths = 0.0
    for i in range(k):
        gradient = scale * gram[base, base + 1 + i]
        surprise[i] = gradient - memory.gradient[i]
        memory.gradient[i] = gradient
        for j in range(k):
            curvature = scale * gram[base + 1 + min(i, j), base + 1 + max(i, j)]
            memory.correction[i, j] = memory.correction[i, j] if moved else 0.0
            surprise[i] -= ((curvature + memory.curvature[i, j]) / 2 + memory.correction[i, j]) * step[j]
            memory.curvature[i, j] = curvature
        along += surprise[i] * step[i]
        squares += surprise[i] ** 2
        lengths += step[i] ** 2
    # The symmetric rank-one update (Nocedal and Wright, §6.2), skipped where it would be unstable.
    if moved and along**2 > 1e-4 * squares * lengths:
        for i in range(k):
            for j in range(k):
                memory.correction[i, j] += surprise[i] * surprise[j] / along


@inner
def _is_known(states: Array, values: Array, state: Array, value: float, k: int) -> bool:
    for other in range(len(states)):
        distance = 0.0
        for i in range(k):
            distance = max(distance, abs(states[other, i] - state[i]))
        if distance < SAME_BASIN and values[other] <= value:
            return True
    return False


@entry
def descend(
    shape: Shape, sample: Sample, starts: Array, exact: bool, tolerance: float, stop: Array, progress: Array
) -> tuple[Array, Array, Array]:
    """Levenberg-Marquardt from each start; a NaN coordinate is taken from the best result so far.

    Returns each start's final state (point, then β), its value, and whether it converged.
    A start that fails, or that runs into an optimum already found, has an infinite value.
    """
    k, base = len(shape.lags), len(sample.columns) - 1
    work, count = _scratch(shape, sample, base + 1 + k), 0
    for status in sample.status:
        count += status == OBSERVED
    states, values, converged = (
        np.zeros((len(starts), k + base)),
        np.zeros(len(starts)),
        np.zeros(len(starts)),
    )
    square = (k + 1, k + 1)
    memory = Descent(
        np.zeros(k + base),
        np.zeros(k),
        np.zeros(k),
        np.zeros(k),
        np.zeros(square),
        np.zeros(square),
        np.zeros(square),
    )
    best, trial = 0, memory.trial
    for run in range(len(starts)):
        state, value, damping = states[run], math.inf, 0.01 * count
        for i in range(k + base):
            given = i < starts.shape[1] and not math.isnan(starts[run, i])
            trial[i] = starts[run, i] if given else states[best, i]
        promised = 0.0
        for iteration in range(MAX_ITERATIONS):
            progress[0] = (run + iteration / (iteration + 10)) / len(starts)
            reached = _evaluate(shape, sample, work, trial, count, exact, stop)
            if reached < value:
                if iteration:
                    damping *= (
                        0.2
                        if value - reached > 0.6 * promised
                        else 1.0
                        if value - reached > 0.2 * promised
                        else 2.0
                    )
                value = reached
                for i in range(k + base):
                    state[i] = trial[i]
                _learn(memory, work.gram, base, count, iteration > 0)
                if _is_known(states[:run], values, state, value, k):
                    value = math.inf
            else:
                damping = max(4 * damping, 0.01 * count)
            if value == math.inf or stop[0]:
                break
            damping = max(damping, 1e-9 * count)
            for _ in range(100):
                promised, longest = _propose(memory, damping), 0.0
                for i in range(k):
                    longest = max(longest, abs(memory.step[i]))
                if promised >= 0 and longest <= LONGEST_STEP:
                    break
                damping = max(2 * damping, 1e-4 * count)
            if promised < tolerance:
                converged[run] = 1
                break
            for i in range(k + base):
                trial[i] = state[i] + (memory.step[i] if i < k else 0.0)
        values[run] = value
        if value < values[best]:
            best = run
    return states, values, converged


@entry
def products(shape: Shape, sample: Sample, state: Array, count: int, exact: bool, stop: Array) -> Array:
    """Upper triangle of the cross products of regressors, errors and derivatives; zero at an invalid state."""
    work = _scratch(shape, sample, len(state) + 1)
    _products_at(shape, sample, work, state, count, exact, stop)
    return work.gram


@entry
def whiten(
    shape: Shape, sample: Sample, point: Array, horizon: int, exact: bool, stop: Array
) -> tuple[Array, Array, Array]:
    """Every column's standardised innovations, their spreads, and the responses to each FUTURE innovation."""
    n, slots = len(sample.status), len(sample.columns)
    work = _scratch(shape, sample, slots)
    future, white = np.zeros((max(horizon, 1), len(work.ar))), np.zeros((slots, n))
    for t in range(n):
        work.errors[t] = sample.columns[slots - 1, t]
    _whiten(shape, sample, work, point, exact, future, stop)
    for slot in range(slots):
        for t in range(n):
            white[slot, t] = work.white[slot // LANES * n + t, slot % LANES]
    return white, work.spread, future


@entry
def integrate(responses: Array, integrated: Array, lags: Integers, first: int, last: int) -> Array:
    """Row i: the effect of future innovation `first` + i on every later value of the series."""
    horizon, size = responses.shape
    effects = np.zeros((last - first, horizon))
    for origin in range(first, last):
        effect = effects[origin - first]
        for t in range(origin, horizon):
            value = responses[origin, t - origin] if t - origin < size else 0.0
            for lag in lags[1:]:
                if lag <= t:
                    value -= integrated[lag] * effect[t - lag]
            effect[t] = value
    return effects


@entry
def orthogonalise(columns: Array, floors: Array) -> Array:
    """Modified Gram-Schmidt, in place, to rows of unit mean square. Returns L with old = L · new.

    A row whose remainder is at most its floor, or a tiny part of its spread, gets a zero on the diagonal.
    """
    count, n = columns.shape
    lower = np.zeros((count, count))
    for i in range(count):
        explained = 0.0
        for j in range(i + 1):
            product = 0.0
            for t in range(n):
                product += columns[i, t] * columns[j, t]
            if j < i:
                lower[i, j] = weight = product / n
                explained += weight**2 if j else 0.0
                for t in range(n):
                    columns[i, t] -= weight * columns[j, t]
            else:
                size = math.sqrt(product / n)
                lower[i, i] = size if size > floors[i] + 1e-10 * math.sqrt(explained) else 0.0
                weight = 1 / size if lower[i, i] else 0.0
                for t in range(n):
                    columns[i, t] *= weight
    return lower
