"""How well each textbook pattern explains a correlogram.

The bars define a spectrum. A pattern is scored by the variance that its best filter leaves of that spectrum,
which is Whittle's likelihood (Brockwell and Davis, §10.8), with BIC's price for each term.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.fft import fft, next_fast_len

from lagscope.arrays import Array
from lagscope.identify.correlogram import Correlogram

Pattern = tuple[int, int]  # the AR and the MA order

# Nobody can tell a later cut-off from a decay.
ORDINARY: tuple[Pattern, ...] = ((0, 0), (1, 0), (0, 1), (2, 0), (0, 2), (1, 1), (3, 0), (0, 3))
SEASONAL = ORDINARY[:6]
# With more values than this, bars too small to see would decide the reading.
MOST_VALUES = 3_000
_FREQUENCIES_PER_LAG, _FEWEST_FREQUENCIES = 8, 256
_LARGEST_ROOT = 0.97
_STEPS, _HALVINGS, _SETTLED = 15, 4, 1e-5


@dataclass(frozen=True, eq=False)
class _Filter:
    ar: Array
    ma: Array
    variance: float

    def gain(self, step: int, size: int) -> Array:
        """What it multiplies a spectrum by, at `size` frequencies, when its lags count in `step`s."""
        shift = np.exp(-2j * np.pi * step * np.arange(size) / size)
        above, below = (np.polyval(np.append(terms[::-1], 1), shift) for terms in (self.ar, self.ma))
        return np.asarray(np.abs(above / below) ** 2)


def support(found: Correlogram, steps: Sequence[int]) -> list[dict[Pattern, float]]:
    """For the lags of each step, every pattern's share of the evidence, best first.

    Factors multiply, so each is read with the others' best patterns taken out, and then once more.
    """
    n, polynomial = min(found.n, MOST_VALUES), predictor(found.pacf)
    best: dict[int, _Filter] = {}
    shares = {}
    for step in [*steps, *steps] if steps[1:] else steps:
        size = next_fast_len(max(_FEWEST_FREQUENCIES, _FREQUENCIES_PER_LAG * found.lags // step))
        spectrum = np.abs(fft(polynomial, size * step)) ** -2
        for other in best.keys() - {step}:
            spectrum *= best[other].gain(other, size * step)
        # Seen only at every `step`-th lag, frequencies that are 1/step apart fall together.
        folded = spectrum.reshape(step, size).mean(axis=0)
        patterns = [each for each in (SEASONAL if step > 1 else ORDINARY) if sum(each) * step <= found.lags]
        fits = {pattern: _fitted(folded / folded.mean(), *pattern) for pattern in patterns}
        scores = {each: n * np.log(fit.variance) + sum(each) * np.log(n) for each, fit in fits.items()}
        ranked = sorted(scores, key=scores.__getitem__)
        weights = np.exp([(scores[ranked[0]] - scores[each]) / 2 for each in ranked])
        best[step] = fits[ranked[0]]
        shares[step] = dict(zip(ranked, (weights / weights.sum()).tolist(), strict=True))
    return [shares[step] for step in steps]


def predictor(pacf: Array) -> Array:
    """The AR polynomial that has exactly these partial correlations."""
    polynomial = np.ones(1)
    for partial in np.nan_to_num(pacf[1:]):
        polynomial = np.append(polynomial, 0) - partial * np.append(0, polynomial[::-1])
    return polynomial


def _fitted(spectrum: Array, p: int, q: int) -> _Filter:
    """Gauss-Newton steps from white noise. Both polynomials are written 1 + c₁B + …"""
    size = len(spectrum)
    shifts = np.exp(-2j * np.pi * np.outer(np.arange(1, max(p, q) + 1), np.arange(size)) / size)
    terms, amplitude = np.zeros(p + q), np.sqrt(spectrum / size)

    def errors(terms: Array) -> tuple[Array, Array, float]:
        below = 1 + terms[p:] @ shifts[:q]
        left = amplitude * (1 + terms[:p] @ shifts[:p]) / below
        return left, below, float(np.vdot(left, left).real)

    left, below, variance = errors(terms)
    for _ in range(_STEPS if p + q else 0):
        slopes = np.vstack([amplitude * shifts[:p], -left * shifts[:q]]) / below
        move = np.linalg.lstsq((slopes @ slopes.conj().T).real, -(slopes @ left.conj()).real)[0]
        before = variance
        for trial in (terms + move / 2**halving for halving in range(_HALVINGS)):
            is_invertible = not q or np.abs(np.roots(np.append(1, trial[p:]))).max() < _LARGEST_ROOT
            if is_invertible and (tried := errors(trial))[2] < variance:
                terms, (left, below, variance) = trial, tried
                break
        if variance > before * (1 - _SETTLED):
            break
    return _Filter(terms[:p], terms[p:], variance)
