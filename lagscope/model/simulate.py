"""Series drawn from a known SARIMA process."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.signal import lfilter

from lagscope.arrays import Array
from lagscope.errors import ModelError
from lagscope.model.spec import Spec

MAX_LENGTH = 1_000_000
# The start is forgotten once its effect has shrunk to this share.
_FORGOTTEN = 1e-6
_LONGEST_RUN_IN = 1_000_000

Coefficients = tuple[float, ...]


@dataclass(frozen=True)
class Process:
    """A SARIMA process with errors of variance 1. Coefficients start at lag 1, with the signs of `Spec`."""

    ar: Coefficients = ()
    d: int = 0
    ma: Coefficients = ()
    seasonal_ar: Coefficients = ()
    D: int = 0
    seasonal_ma: Coefficients = ()
    m: int = 1

    def __post_init__(self) -> None:
        if not np.isfinite(self.coefficients).all():
            raise ModelError("A coefficient is not a finite number. Choose each between −1 and 1.")
        if max(largest_root(self.ar), largest_root(self.seasonal_ar)) >= 1:
            raise ModelError(
                "These AR coefficients are not stationary, so the series would not settle. "
                "Make them smaller, or use d or D for a unit root."
            )

    @property
    def spec(self) -> Spec:
        return Spec.of(
            (len(self.ar), self.d, len(self.ma)),
            (len(self.seasonal_ar), self.D, len(self.seasonal_ma), self.m),
        )

    @property
    def coefficients(self) -> Coefficients:
        """In the order of `spec.arma_names`."""
        return self.ar + self.ma + self.seasonal_ar + self.seasonal_ma

    @property
    def ar_polynomial(self) -> Array:
        return np.convolve(_polynomial(self.ar, -1, 1), _polynomial(self.seasonal_ar, -1, self.m))

    @property
    def ma_polynomial(self) -> Array:
        return np.convolve(_polynomial(self.ma, 1, 1), _polynomial(self.seasonal_ma, 1, self.m))


def simulate(process: Process, n: int, seed: int | np.random.Generator) -> Array:
    """`n` values, after a run-in long enough for the ARMA part to forget its start."""
    if not 1 <= n <= MAX_LENGTH:
        raise ModelError(f"A simulation cannot have {n:,} values. Choose from 1 to {MAX_LENGTH:,}.")
    spec = process.spec
    memory = _memory(process.ar) + spec.m * _memory(process.seasonal_ar) + len(process.ma_polynomial)
    # Two more seasons, so that a differenced season has a shape from the first value on.
    errors = np.random.default_rng(seed).standard_normal(min(memory, _LONGEST_RUN_IN) + 2 * spec.lost + n)
    values = lfilter(process.ma_polynomial, process.ar_polynomial, errors)[-(n + 2 * spec.lost) :]
    for lag in (spec.m,) * spec.D + (1,) * spec.d:
        values = lfilter([1.0], _polynomial((1.0,), -1, lag), values)
    return np.asarray(values[-n:])


def largest_root(ar: Coefficients) -> float:
    """The largest modulus among the inverse roots of 1 − φ₁B − …"""
    return float(np.abs(np.roots(_polynomial(ar, -1, 1))).max(initial=0))


def _memory(ar: Coefficients) -> int:
    return int(np.log(_FORGOTTEN) / np.log(max(largest_root(ar), _FORGOTTEN))) + len(ar)


def _polynomial(coefficients: Coefficients, sign: int, step: int) -> Array:
    polynomial = np.eye(1, len(coefficients) * step + 1)[0]
    polynomial[step::step] = np.multiply(sign, coefficients)
    return polynomial
