"""ARMA coefficients, and their mapping to the optimiser's coordinates."""

import cmath
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from itertools import accumulate, pairwise

import numpy as np

from lagscope.arrays import Array
from lagscope.model.layout import PARTIAL_LIMIT
from lagscope.model.spec import Lags, Spec, is_subset


@dataclass(frozen=True, eq=False)
class Arma:
    """`factors` and `steps` are listed as a Spec's `polynomials` and `steps`.

    Each factor runs over lags 1, 2, …, with zeros at lags that are switched off.
    """

    factors: tuple[Array, ...]
    steps: tuple[int, ...]

    @classmethod
    def of(cls, spec: Spec, coefficients: Array) -> Arma:
        """From coefficients listed as in `spec.arma_names`."""
        return cls(tuple(map(_dense, spec.polynomials, _split(spec, coefficients), strict=True)), spec.steps)

    @property
    def ar(self) -> Array:
        return self.factors[0]

    @property
    def ma(self) -> Array:
        return self.factors[1]

    @cached_property
    def ar_polynomial(self) -> Array:
        """φ(B) times each season's Φ(Bᵐ), from the constant term up."""
        negated = map(np.negative, self.factors[::2])
        return reduce(np.convolve, map(lag_polynomial, negated, self.steps, strict=True))

    @cached_property
    def ma_polynomial(self) -> Array:
        """θ(B) times each season's Θ(Bᵐ), from the constant term up."""
        return reduce(np.convolve, map(lag_polynomial, self.factors[1::2], self.steps, strict=True))


def lag_polynomial(coefficients: Array, step: int = 1) -> Array:
    """1 + c₁Bˢ + c₂B²ˢ + …"""
    spread = np.zeros(len(coefficients) * step + 1)
    spread[0], spread[step::step] = 1, coefficients
    return spread


@lru_cache(maxsize=256)
def difference_polynomial(lags: Lags) -> Array:
    """The product of 1 − Bˡ over these lags."""
    result = np.ones(1)
    for step in lags:
        result = np.convolve(result, lag_polynomial(-np.ones(1), step))
    return result


def coefficients_at(spec: Spec, point: Array) -> Array:
    parts = _split(spec, point)
    for block in range(0, len(parts), 2):
        if len(parts[block]) and not is_subset(spec.polynomials[block]):
            parts[block] = _from_partials(PARTIAL_LIMIT * np.tanh(parts[block]))
    return np.concatenate(parts)


def jacobian_at(spec: Spec, point: Array, size: int) -> Array:
    """The derivatives of `coefficients_at`, by the complex step, in the corner of an identity matrix."""
    jacobian, start = np.eye(size), 0
    for block, lags in enumerate(spec.polynomials):
        own = slice(start, start := start + len(lags))
        if lags and block % 2 == 0 and not is_subset(lags):
            partials = np.tanh(point[own, None] + 1e-20j * jacobian[own, own])
            jacobian[own, own] = _from_partials(PARTIAL_LIMIT * partials).imag * 1e20
    return jacobian


def point_at(spec: Spec, coefficients: Array) -> Array:
    parts = _split(spec, coefficients)
    for block in range(0, len(parts), 2):
        if not is_subset(spec.polynomials[block]):
            parts[block] = np.arctanh(_to_partials(parts[block]) / PARTIAL_LIMIT)
    return np.concatenate(parts)


def invertible(spec: Spec, point: Array) -> Array:
    """The point with MA roots mirrored out of the unit circle, which leaves the likelihood as it is."""
    parts = _split(spec, point)
    for block in range(1, len(parts), 2):
        # Coefficients whose sizes add up to at most one leave no root inside the circle.
        if sum(map(abs, parts[block].tolist())) > 1 and not is_subset(spec.polynomials[block]):
            roots = inverse_roots_of(parts[block])
            if max(map(abs, roots)) > 1:
                product = np.ones(1, complex)
                for root in roots:
                    product = np.convolve(product, [1, -root if abs(root) <= 1 else -1 / root.conjugate()])
                parts[block] = product.real[1:]
    return np.concatenate(parts)


def inverse_roots_of(coefficients: Array) -> list[complex]:
    """Of 1 + c₁B + c₂B² + …. A search asks thousands of times, mostly for lengths that need no `np.roots`."""
    terms = coefficients.tolist()
    if len(terms) < 2:
        return [complex(-term) for term in terms]
    if len(terms) == 2:
        middle, spread = -terms[0] / 2, cmath.sqrt(terms[0] ** 2 / 4 - terms[1])
        return [middle + spread, middle - spread]
    companion = np.eye(len(terms), k=-1)
    companion[0] = -coefficients
    return list(map(complex, np.linalg.eigvals(companion).tolist()))


def _dense(lags: Lags, values: Array) -> Array:
    if not is_subset(lags):
        return values
    dense = np.zeros(lags[-1])
    dense[np.subtract(lags, 1)] = values
    return dense


def _split(spec: Spec, values: Array) -> list[Array]:
    edges = accumulate(map(len, spec.polynomials), initial=0)
    return [values[start:stop] for start, stop in pairwise(edges)]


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
