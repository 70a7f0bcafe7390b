"""The forecast of a regressor, and the joint errors of several such forecasts."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lagscope.arrays import Array
from lagscope.errors import DataError, ModelError
from lagscope.identify.choices import Choices
from lagscope.model.estimation import estimate
from lagscope.model.fit import Fit
from lagscope.model.forecast import Forecast
from lagscope.selection.suggestion import suggest
from lagscope.series.timeseries import TimeSeries
from lagscope.series.transforms import Transform

# Keeps the Cholesky factor defined when two differences make the covariance nearly singular.
JITTER = 1e-10


@dataclass(frozen=True, eq=False)
class Projection:
    """The steps in `certain` have been typed over, so they carry no error."""

    fit: Fit
    forecast: Forecast
    certain: tuple[int, ...] = ()

    @property
    def values(self) -> Array:
        return self.forecast.transform.invert(self.forecast.center)

    @cached_property
    def loading(self) -> Array:
        """The forecast's errors (rows) as sums of its future unit shocks (columns)."""
        covariance = np.nan_to_num(self.forecast.covariance)
        ridge = JITTER * np.diag(covariance) + np.finfo(float).tiny
        factor = np.linalg.cholesky(covariance + np.diag(ridge))
        factor[list(self.certain)] = 0
        return np.asarray(factor, dtype=np.float64)

    def certain_at(self, steps: list[int]) -> Projection:
        return replace(self, certain=(*self.certain, *steps))


def project(history: TimeSeries, horizon: int, transform: Transform) -> Projection:
    """Forecast by the model that the identification pages would suggest."""
    try:
        fit = estimate(history, suggest(history, Choices(transform=transform)).spec)
    except ModelError as error:
        raise DataError(f"“{history.data.name}” cannot be forecast. {error}") from error
    return Projection(fit, fit.predict(horizon))


def joint_covariance(projections: list[Projection], loadings: list[Array]) -> Array:
    """The covariance of Σ loadingᵢ · shocksᵢ, with the shocks of one date correlated as residuals were."""
    shocks = np.zeros((len(projections), len(projections[0].fit.series)))
    for row, projection in zip(shocks, projections, strict=True):
        row[projection.fit.spec.lost :] = np.nan_to_num(projection.fit.residuals.to_numpy())
        row /= np.linalg.norm(row) or 1
    strengths, mixes = np.linalg.eigh(shocks @ shocks.T)
    covariance, stacked = np.zeros_like(loadings[0]), np.array(loadings)
    for strength, mix in zip(strengths, mixes.T, strict=True):
        loading = np.tensordot(mix, stacked, 1)
        covariance += max(strength, 0) * loading @ loading.T
    return covariance
