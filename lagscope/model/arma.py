"""ARMA coefficients, and their mapping to the optimiser's coordinates."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lagscope.arrays import Array
from lagscope.lazy import cached_property
from lagscope.model.kernels import PARTIAL_LIMIT
from lagscope.model.layout import shape_of
from lagscope.model.spec import Spec, is_subset


@dataclass(frozen=True, eq=False)
class Arma:
    """Each array runs over lags 1, 2, …, with zeros at lags that are switched off."""

    ar: Array
    ma: Array
    seasonal_ar: Array
    seasonal_ma: Array
    m: int

    @classmethod
    def of(cls, spec: Spec, coefficients: Array) -> "Arma":
        """From coefficients listed as in `spec.arma_names`."""
        ar, ma, seasonal_ar, seasonal_ma = (np.zeros(max(lags, default=0)) for lags in spec.polynomials)
        for dense, lags, values in zip(
            (ar, ma, seasonal_ar, seasonal_ma), spec.polynomials, _split(spec, coefficients), strict=True
        ):
            dense[[lag - 1 for lag in lags]] = values
        return cls(ar, ma, seasonal_ar, seasonal_ma, spec.m)

    @cached_property
    def ar_polynomial(self) -> Array:
        """φ(B) Φ(Bᵐ), from the constant term up."""
        return np.convolve(lag_polynomial(-self.ar), lag_polynomial(-self.seasonal_ar, self.m))

    @cached_property
    def ma_polynomial(self) -> Array:
        """θ(B) Θ(Bᵐ), from the constant term up."""
        return np.convolve(lag_polynomial(self.ma), lag_polynomial(self.seasonal_ma, self.m))


def lag_polynomial(coefficients: Array, step: int = 1) -> Array:
    """1 + c₁Bˢ + c₂B²ˢ + …"""
    spread = np.zeros(len(coefficients) * step + 1)
    spread[0], spread[step::step] = 1, coefficients
    return spread


@lru_cache(maxsize=256)
def differencing_polynomial(d: int, D: int, m: int) -> Array:
    result = np.ones(1)
    for step in (1,) * d + (m,) * D:
        result = np.convolve(result, lag_polynomial(-np.ones(1), step))
    return result


def coefficients_at(spec: Spec, point: Array) -> Array:
    parts = _split(spec, point)
    for block in (0, 2):
        if not is_subset(spec.polynomials[block]):
            parts[block] = _from_partials(PARTIAL_LIMIT * np.tanh(parts[block]))
    return np.concatenate(parts)


def point_at(spec: Spec, coefficients: Array) -> Array:
    parts = _split(spec, coefficients)
    for block in (0, 2):
        if not is_subset(spec.polynomials[block]):
            parts[block] = np.arctanh(_to_partials(parts[block]) / PARTIAL_LIMIT)
    return np.concatenate(parts)


def invertible(spec: Spec, point: Array) -> Array:
    """The point with MA roots mirrored out of the unit circle, which leaves the likelihood as it is."""
    parts = _split(spec, point)
    for block in (1, 3):
        if not is_subset(spec.polynomials[block]) and not _is_stable(-parts[block]):
            inverse_roots = np.roots(lag_polynomial(parts[block]))
            outside = np.abs(inverse_roots) > 1
            inverse_roots[outside] = 1 / inverse_roots[outside].conj()
            parts[block] = np.poly(inverse_roots).real[1:].astype(np.float64)
    return np.concatenate(parts)


def _is_stable(phi: Array) -> bool:
    with np.errstate(all="ignore"):
        return bool((np.abs(_to_partials(phi)) < 1).all())


def _split(spec: Spec, values: Array) -> list[Array]:
    bounds = shape_of(spec.polynomials, spec.m).bounds.tolist()
    return [values[bounds[block] : bounds[block + 1]] for block in range(4)]


def _from_partials(partials: Array) -> Array:
    """The Durbin-Levinson recursion (Jones 1980)."""
    phi = partials.copy()
    for order in range(1, len(phi)):
        phi[:order] -= phi[order] * phi[:order][::-1]
    return phi


def _to_partials(phi: Array) -> Array:
    partials = phi.copy()
    for order in range(len(phi) - 1, 0, -1):
        last = partials[order]
        partials[:order] = (partials[:order] + last * partials[:order][::-1]) / (1 - last**2)
    return partials
