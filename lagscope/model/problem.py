"""Data made ready for the filter: transformed, differenced, scaled and checked."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.linalg import lapack

from lagscope.arrays import Array
from lagscope.errors import DataError, ModelError
from lagscope.model import kernels
from lagscope.model.arma import difference_polynomial
from lagscope.model.exog import match_history
from lagscope.model.layout import FUTURE, MISSING, NARROW, OBSERVED, WIDE, Integers, Sample, shape_of
from lagscope.model.numerics import pin_starts
from lagscope.model.optima import Optima
from lagscope.model.spec import Spec
from lagscope.series.timeseries import TimeSeries, interpolated
from lagscope.series.transforms import differenced

# The wide filter squares what the narrow one keeps as a root, so a hole may add no more variance than this.
LARGEST_SQUARED = 1e7
ROUNDING = 1e-14  # variation below this share of a column's level is rounding error
LARGEST_VALUE = 1e100  # leaves room to square it, and its inverse

_NO_GAPS = np.zeros(0, dtype=np.int64)
_NO_PINS = np.zeros((0, 0))
_WHITE_NOISE = shape_of(((), ()), (1,))


class CollinearError(DataError):
    """A regressor adds nothing to the constant and the regressors before it."""

    def __init__(self, message: str, column: str = "") -> None:
        super().__init__(message)
        self.column = column


@dataclass(frozen=True, eq=False)
class Problem:
    """All that models with the same transform, differencing, constant and regressors have in common.

    The optimiser sees orthonormal regressors and least-squares residuals of unit size, so units cannot
    affect it. `basis` leads back: the differenced regressors and series are `basis @ sample.columns`.
    """

    series: TimeSeries
    exog: pd.DataFrame | None
    first: int  # the position of the first observed value
    levels: (
        Array  # the constant, the regressors and the transformed series in rows, from `first`, gaps filled
    )
    gaps: Integers  # positions in `levels`
    sample: Sample
    basis: Array
    gapless: Array  # like `sample.columns`, but each gap is filled by its random-walk prediction

    @classmethod
    def of(cls, series: TimeSeries, spec: Spec, exog: pd.DataFrame | None = None) -> Problem:
        values = spec.transform.apply(series.values)
        exog = match_history(exog, series)
        missing = np.isnan(values)
        first, gaps = 0, _NO_GAPS
        observed = len(values) - int(np.count_nonzero(missing))
        regressors = spec.constant + (0 if exog is None else exog.shape[1])
        require_observations(spec, regressors, observed)
        levels = np.concatenate([design_rows(spec, exog, 0, len(values)), values[None]])
        if observed < len(values):
            first = int(missing.argmin())
            gaps = np.flatnonzero(missing[first:])
            levels = np.array([interpolated(row) for row in np.where(missing, np.nan, levels)[:, first:]])
        sizes = np.abs(levels).max(axis=1)
        if not sizes.max() < LARGEST_VALUE:
            raise DataError(f"Some values are infinite or beyond {LARGEST_VALUE:g}. Rescale or remove them.")
        if 0 < sizes[-1] < 1 / LARGEST_VALUE:
            raise DataError(
                f"All values are below {1 / LARGEST_VALUE:g} in size. Give them in smaller units."
            )

        sample = sample_of(spec, differences_of(spec, levels), gaps)
        if len(gaps):
            sample, basis, gapless = _orthogonalise_around_gaps(sample, ROUNDING * sizes)
        else:
            basis, gapless = _orthogonalise(sample.columns, ROUNDING * sizes), sample.columns
        for position in range(regressors):
            if basis[position, position] == 0:
                raise _collinear(spec, exog, position, basis[position], sizes[position])
        return cls(series, exog, first, levels, gaps, sample, basis, gapless)

    @cached_property
    def optima(self) -> Optima:
        return Optima(self.sample)

    @property
    def is_exact(self) -> bool:
        """Differencing and regression leave nothing, as with a constant series or a perfect line."""
        return bool(self.basis[-1, -1] == 0)

    def beta(self, scaled: Array) -> Array:
        """Regression coefficients in the data's units, from those on the optimiser's scale."""
        if not len(scaled):
            return scaled
        return np.linalg.solve(self.basis[:-1, :-1].T, self.basis[-1, :-1] + self.basis[-1, -1] * scaled)


def design_rows(spec: Spec, exog: pd.DataFrame | None, start: int, stop: int) -> Array:
    """The constant and the regressors in rows, from `start` to `stop`. A drift is a slope per step."""
    rows = np.empty((spec.constant + (0 if exog is None else exog.shape[1]), stop - start))
    if spec.constant:
        rows[0] = np.arange(start + 1, stop + 1) if spec.differences else 1
    if exog is not None:
        rows[int(spec.constant) :] = exog.to_numpy().T
    return rows


def differences_of(spec: Spec, levels: Array) -> Array:
    return np.array(differenced(levels.T, spec.differences).T, order="C")


def sample_of(spec: Spec, columns: Array, gaps: Integers) -> Sample:
    """`gaps` are positions in the levels that `columns` are the differences of."""
    return sample_with_future(spec, columns, gaps, 0)[0]


def sample_with_future(spec: Spec, columns: Array, gaps: Integers, horizon: int) -> tuple[Sample, Array]:
    """The last `horizon` values are placeholders to be forecast. Also a one for each that cannot be."""
    n, differencing, unknown = columns.shape[1], difference_polynomial(spec.differences), np.zeros(horizon)
    status, lost, pins = np.zeros(n, dtype=np.uint8), len(differencing) - 1, _NO_PINS
    status[n - horizon :] = FUTURE
    if not len(gaps):
        return Sample(columns, status, n - horizon, pins, differencing, min(horizon, 1)), unknown
    status[gaps[gaps >= lost] - lost] = MISSING
    if len(early := gaps[gaps < lost]):
        effects = np.append(differencing, np.zeros(lost))[np.add.outer(np.arange(lost + 1), lost - early)]
        pins = np.zeros((len(early), lost + 1))
        pins = pins[: pin_starts(effects, differencing, status, pins, unknown)]
    method = WIDE if _hole_variance(spec, gaps) < LARGEST_SQUARED else NARROW
    nobs = int(np.count_nonzero(status == OBSERVED))
    return Sample(columns, status, nobs, pins, differencing, len(gaps) + 1, method), unknown


def _hole_variance(spec: Spec, gaps: Integers) -> float:
    """Roughly that of a random walk with the model's differences, at the end of the longest hole."""
    length = float(np.diff(np.flatnonzero(np.diff(gaps, prepend=-2, append=-2) != 1)).max())
    return math.prod((1 + length / lag) ** 2 for lag in spec.differences) / (
        1 + length / min(spec.differences, default=1)
    )


def require_observations(spec: Spec, regressors: int, observed: int) -> None:
    """AICc needs three more values than coefficients, and each lag needs a pair of values that far apart."""
    longest_lag = max(shape_of(spec.polynomials, spec.steps).lags.tolist(), default=0)
    needed = spec.lost + max(spec.arma_count + regressors + 3, longest_lag + 1)
    if observed < needed:
        remedy = (
            "Lower the orders or m, use fewer regressors," if regressors > 1 else "Lower the orders or m,"
        )
        raise ModelError(
            f"{spec.label} needs {needed:,} observations, and the series has {observed:,}. "
            f"{remedy} or use a longer series."
        )


def _orthogonalise(rows: Array, floors: Array) -> Array:
    """In place, to rows of unit mean square. Returns L with old = L · new.

    A row whose remainder is at most its floor, or a tiny part of its spread, gets a zero on the diagonal.
    """
    count, root = len(rows), math.sqrt(rows.shape[1])
    factored, reflections, _, _ = lapack.dgeqrf(rows.T)
    lower = factored[:count].T / root
    signs = np.copysign(1.0, lower.diagonal())
    lower *= signs
    rows[:] = lapack.dorgqr(factored, reflections, overwrite_a=True)[0].T * (root * signs)[:, None]
    for i, row in enumerate(lower):
        row[i + 1 :] = 0
        if not row[i] > floors[i] + 1e-10 * math.hypot(*row[1:i].tolist()):
            row[i] = rows[i] = 0
    return lower


def _orthogonalise_around_gaps(sample: Sample, floors: Array) -> tuple[Sample, Array, Array]:
    """Judge rank and scale on the observed values alone."""
    white = kernels.whiten(_WHITE_NOISE, sample, np.zeros(0))[0]
    counted = sample.status == OBSERVED
    observed = np.ascontiguousarray(white[:, counted])
    basis = _orthogonalise(observed, floors)
    white[:, counted], white[:, ~counted] = observed, 0
    if np.diag(basis).all():
        sample.columns[:] = lapack.dtrtri(basis, lower=True)[0] @ sample.columns
    return sample, basis, white


def _collinear(
    spec: Spec, exog: pd.DataFrame | None, position: int, weights: Array, size: float
) -> DataError:
    if exog is None or position < spec.constant:
        return DataError("The gaps leave nothing to estimate the drift from. Switch the constant off.")
    name = str(exog.columns[position - spec.constant])
    when = " after differencing" if spec.lost else ""
    if np.abs(weights[int(spec.constant) :]).max() <= ROUNDING * size + 1e-10 * np.abs(weights).max():
        cause = f"does not vary{when}"
    else:
        cause = f"is a combination of the other regressors{when}"
    return CollinearError(
        f"The regressor “{name}” {cause}, so its effect cannot be estimated. Remove it.", name
    )
