"""Compiled: Levenberg-Marquardt from several starts, and the one entry into the engine's machine code."""

import math

from lagscope.arrays import Array
from lagscope.model.compiling import entry, inner
from lagscope.model.lanes import LANES, load, store
from lagscope.model.layout import LEAST_SQUARES, Newton, Sample, Scratch, Shape
from lagscope.model.likelihood import back_substitute, concentrate, eliminate, sweep
from lagscope.model.ridges import follow_ridges, mark_ridges, straighten

STAGE_SHARE = 0.7  # of what is left of the progress bar; screening and finishing are a stage each

# The optimiser's settings, tuned on M3 and Tourism series with random orders. Damping is per observation.
LONGEST_STEP = 0.4
MAX_ITERATIONS = 200
FIRST_DAMPING = 0.03
DAMPING_AFTER_FAILURE = 0.01
LEAST_DAMPING = 1e-6
ROUGH_TOLERANCE = 1e-3  # enough for a descent that is not the best so far
SAME_BASIN = 0.25  # a descent this close to a better optimum, in every coordinate, would end there
HOPEFUL_STEPS = 30  # a descent is dropped if this many steps as good as its next would leave it…
HOPELESS_MARGIN = 2.0  # …this far behind the best


@inner
def _propose(newton: Newton, k: int, damping: float) -> float:
    """Set the damped Newton step and return the gain it promises, or −1 if it is uphill or too long."""
    curvature, correction, system, gradient, step, _, _, _ = newton
    for i in range(k):
        for j in range(i, k):
            system[i, j] = curvature[i, j] + correction[i, j]
        system[i, i] += damping
        system[i, k] = -gradient[i]
    if not eliminate(system, k, k + 1):
        return -1.0
    back_substitute(system, k)
    promised = 0.0
    for i in range(k):
        step[i] = system[i, k]
        if not abs(step[i]) <= LONGEST_STEP:
            return -1.0
        promised += step[i] * (damping * step[i] - gradient[i]) / 2
    return promised


@inner
def _choose_step(newton: Newton, k: int, damping: float, nobs: int) -> tuple[float, float]:
    """Raise the damping until the step is usable. Returns the promised gain and that damping."""
    for _ in range(100):
        promised = _propose(newton, k, damping)
        if promised >= 0:
            break
        damping = max(2 * damping, LEAST_DAMPING * nobs)
    return promised, damping


@inner
def _doubt_correction(correction: Array, k: int) -> None:
    for i in range(k):
        for j in range(k):
            correction[i, j] /= 2


@inner
def _learn(newton: Newton, k: int, gram: Array, base: int, nobs: int, moved: bool) -> None:
    """Take the new gradient and curvature from `gram`, and update the correction by the secant condition."""
    curvature, correction, _, gradient, step, surprise, _, _ = newton
    scale = nobs / gram[base, base]
    along = squares = lengths = 0.0
    for i in range(k):
        surprise[i] = scale * gram[base, base + 1 + i] - gradient[i]
        gradient[i] = scale * gram[base, base + 1 + i]
        for j in range(k):
            new = scale * gram[base + 1 + min(i, j), base + 1 + max(i, j)]
            correction[i, j] = correction[i, j] if moved else 0.0
            surprise[i] -= ((new + curvature[i, j]) / 2 + correction[i, j]) * step[j]
            curvature[i, j] = new
        along += surprise[i] * step[i]
        squares += surprise[i] * surprise[i]
        lengths += step[i] * step[i]
    # The symmetric rank-one update (Nocedal and Wright, §6.2), skipped where it would be unstable.
    if moved and along * along > 1e-3 * squares * lengths:
        for i in range(k):
            for j in range(k):
                correction[i, j] += surprise[i] * surprise[j] / along


@inner
def _is_known(states: Array, values: Array, run: int, k: int) -> bool:
    for other in range(run):
        distance = 0.0
        for i in range(k):
            distance = max(distance, abs(states[other, i] - states[run, i]))
        if distance < SAME_BASIN and values[other] <= values[run]:
            return True
    return False


@inner
def _descend(
    shape: Shape,
    sample: Sample,
    work: Scratch,
    newton: Newton,
    states: Array,
    values: Array,
    tolerance: float,
    first_damping: float,
    stop: Array,
    progress: Array,
) -> bool:
    """Each row of `states` goes from a start to an optimum. A NaN is taken from the best result so far.

    A start that fails, or that runs into an optimum already found, gets an infinite value.
    Returns whether the best one converged.
    """
    k, base, nobs = len(shape.lags), len(sample.columns) - 1, sample.nobs
    correction, step, trial, ridges = newton.correction, newton.step, newton.trial, newton.ridges
    best, converged, already = 0, False, progress[0]
    for run in range(len(states)):
        for i in range(k + base):
            if math.isnan(states[run, i]):
                states[run, i] = states[best, i] if run else 0.0
            trial[i] = states[run, i]
        if sample.method < LEAST_SQUARES:
            mark_ridges(shape, trial, ridges)
        values[run], damping, promised, finished = math.inf, first_damping * nobs, 0.0, False
        for iteration in range(MAX_ITERATIONS):
            progress[0] = already + STAGE_SHARE * (1 - already) * (run + 1 - 10 / (iteration + 10)) / len(
                states
            )
            reached = math.inf
            for _ in range(2):
                if not sweep(shape, sample, work, trial, stop):
                    break
                before = work.gram[base, base]
                reached = concentrate(work, trial, base, nobs)
                # The derivatives belong to the old β, so take them again if it moved far.
                if reached >= values[run] or nobs * (before / work.gram[base, base] - 1) < 1:
                    break
            gained = values[run] - reached
            if gained > 0:
                if iteration and not 0.2 < gained / promised < 0.6:
                    damping *= 0.2 if gained > 0.2 * promised else 2.0
                values[run] = reached
                for i in range(k + base):
                    states[run, i] = trial[i]
                straighten(work.gram, base, trial, ridges, k)
                _learn(newton, k, work.gram, base, nobs, iteration > 0)
                if _is_known(states, values, run, k):
                    values[run] = math.inf
            else:
                damping = max(4 * damping, DAMPING_AFTER_FAILURE * nobs)
                _doubt_correction(correction, k)
            if values[run] == math.inf or stop[0]:
                break
            enough = tolerance if values[run] <= values[best] else ROUGH_TOLERANCE
            promised, damping = _choose_step(newton, k, damping, nobs)
            if promised < enough and gained > 0:
                # A step may promise little only because it is damped.
                promised, damping = _choose_step(newton, k, damping / 100, nobs)
            finished = promised < enough
            hopeless = (
                iteration > 1 and values[run] - HOPEFUL_STEPS * promised > values[best] + HOPELESS_MARGIN
            )
            if finished or hopeless:
                break
            for i in range(k + base):
                trial[i] = states[run, i] + (step[i] if i < k else 0.0)
            follow_ridges(trial, states[run], step, ridges, k)
        if values[run] <= values[best]:
            best, converged = run, finished
    return converged


@entry
def descend_or_sweep(
    shape: Shape,
    sample: Sample,
    work: Scratch,
    newton: Newton,
    states: Array,
    results: Array,
    tolerance: float,
    damping: float,
    stop: Array,
    progress: Array,
) -> bool:
    """Descend from each row of `states`, or with no tolerance sweep at each and keep its `gram` in `results`.

    The two share an entry so that the filter is compiled once.
    """
    if tolerance:
        return _descend(shape, sample, work, newton, states, results, tolerance, damping, stop, progress)
    rows = work.gram.size // LANES
    for i in range(len(states)):
        is_valid = sweep(shape, sample, work, states[i], stop)
        for row in range(rows):
            store(results, i * rows + row, load(work.gram, row) * (1.0 if is_valid else math.nan))
    return True
