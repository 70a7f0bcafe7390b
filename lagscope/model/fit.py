"""A fitted model. Whatever goes beyond the likelihood is computed on first use."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from scipy.special import ndtr, xlogy

from lagscope.arrays import Array
from lagscope.model import kernels
from lagscope.model.arma import Arma, coefficients_at, invertible
from lagscope.model.exog import match_future
from lagscope.model.forecast import Forecast, check_horizon
from lagscope.model.hessian import coefficient_covariance
from lagscope.model.layout import OBSERVED, Shape, shape_of
from lagscope.model.numerics import integrate
from lagscope.model.problem import Problem, design_rows, differences_of, sample_with_future
from lagscope.model.spec import Spec
from lagscope.monitor import Monitor
from lagscope.series.timeseries import TimeSeries

_COLUMNS = "estimate", "std_error", "z", "p_value"
_UNSHOWN = 1e-8  # without derivatives, the filter may skip larger entries than the optimiser allows
_SHOCKS_AT_ONCE = 256  # bounds the memory of a long forecast


@lru_cache(maxsize=256)
def _index_of(*names: str) -> pd.Index:
    """Making one takes as long as a small fit."""
    return pd.Index(list(names))


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    spec: Spec
    problem: Problem
    state: Array  # the optimiser's point, then β on its scale
    loglik: float
    converged: bool

    def __repr__(self) -> str:
        return f"<Fit {self.spec.label}: log-likelihood {self.loglik:.3f}, AICc {self.aicc:.3f}>"

    @property
    def series(self) -> TimeSeries:
        return self.problem.series

    @property
    def exog(self) -> pd.DataFrame | None:
        return self.problem.exog

    @property
    def nobs(self) -> int:
        """The observations used, after differencing."""
        return self.problem.sample.nobs

    @property
    def is_exact(self) -> bool:
        """The data is fitted without error. The likelihood is then infinite and the ARMA terms are zero."""
        return self.problem.is_exact

    @property
    def parameter_count(self) -> int:
        """Every coefficient, and σ²."""
        return len(self.state) + 1

    @property
    def aic(self) -> float:
        return 2 * self.parameter_count - 2 * self.loglik

    @cached_property
    def aicc(self) -> float:
        k = self.parameter_count
        return self.aic + 2 * k * (k + 1) / (self.nobs - k - 1)

    @property
    def bic(self) -> float:
        return math.log(self.nobs) * self.parameter_count - 2 * self.loglik

    def comparable(self, other: Fit) -> bool:
        """Whether the criteria of the two are likelihoods of the same numbers."""
        return self.spec.basis == other.spec.basis and self.series.digest == other.series.digest

    @cached_property
    def point(self) -> Array:
        return invertible(self.spec, self.state[: self.spec.arma_count])

    @property
    def _shape(self) -> Shape:
        return shape_of(self.spec.polynomials, self.spec.steps)

    @cached_property
    def arma(self) -> Arma:
        return Arma.of(self.spec, coefficients_at(self.spec, self.point))

    @cached_property
    def beta(self) -> Array:
        """The mean or drift if there is one, then each regressor's coefficient."""
        return self.problem.beta(self.state[self.spec.arma_count :])

    @property
    def intercept(self) -> float:
        """δ = μ·φ(1)·Φ(1), where μ is the mean of the differenced series."""
        if not self.spec.constant:
            return 0.0
        return float(self.beta[0] * max(self.spec.lost, 1) * self.arma.ar_polynomial.sum())

    @cached_property
    def names(self) -> list[str]:
        constant = [self.spec.constant_name] if self.spec.constant else []
        return [*self.spec.arma_names, *constant, *([] if self.exog is None else self.exog.columns)]

    def prepare_standard_errors(self, monitor: Monitor) -> Array:
        """Compute the coefficients' covariance now, where it can be cancelled. It can take a fit's time."""
        if "_covariance" not in vars(self):
            scaled_beta = self.state[self.spec.arma_count :]
            vars(self)["_covariance"] = coefficient_covariance(
                self.problem, self.spec, self.point, scaled_beta, monitor
            )
        return self._covariance

    @cached_property
    def _covariance(self) -> Array:
        return self.prepare_standard_errors(Monitor())

    @property
    def covariance(self) -> pd.DataFrame:
        return pd.DataFrame(self._covariance, self.names, self.names)

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """A standard error is NaN where the likelihood is not curved, as at some boundary fits."""
        estimates = np.concatenate([coefficients_at(self.spec, self.point), self.beta])
        variances = self._covariance.diagonal()
        errors = np.sqrt(np.where(variances > 0, variances, np.nan))
        scores = estimates / errors
        table = np.array([estimates, errors, scores, 2 * ndtr(-np.abs(scores))]).T
        return pd.DataFrame(table, _index_of(*self.names).view(), _index_of(*_COLUMNS).view(), copy=False)

    @cached_property
    def _filled_errors(self) -> Array:
        return self.problem.levels[-1] - self.beta @ self.problem.levels[:-1]

    @cached_property
    def errors(self) -> pd.Series:
        """u = y − Xβ on the transformed scale: the part that the SARIMA terms describe."""
        values = np.concatenate([np.full(self.problem.first, np.nan), self._filled_errors])
        return pd.Series(np.where(np.isnan(self.series.values), np.nan, values), self.series.data.index)

    @cached_property
    def _innovations(self) -> tuple[Array, Array]:
        """The standardised one-step errors, and the factors that they were divided by."""
        white, spread = self._whiten(self._filled_errors[None])
        return white[0] * (not self.is_exact), spread

    def _whiten(self, rows: Array) -> tuple[Array, Array]:
        sample = self.problem.sample._replace(columns=differences_of(self.spec, rows), negligible=_UNSHOWN)
        white, spread, _ = kernels.whiten(self._shape, sample, self.point)
        white[:, sample.status != OBSERVED] = np.nan
        return white, spread

    def whiten(self, columns: Array | pd.DataFrame) -> Array:
        """Columns as long as the series, differenced and filtered as it was. Rows match `residuals`."""
        rows = np.asarray(columns, dtype=np.float64).reshape(len(self.series), -1).T
        return self._whiten(np.nan_to_num(rows[:, self.problem.first :]))[0].T

    @cached_property
    def sigma2(self) -> float:
        """The maximum-likelihood estimate of the innovation variance."""
        return float(np.nansum(self._innovations[0] ** 2) / self.nobs)

    @cached_property
    def residuals(self) -> pd.Series:
        """One-step errors on the transformed scale, each scaled to variance σ² as in R. NaN in gaps."""
        start = self.problem.first + self.spec.lost
        return pd.Series(self._innovations[0], self.series.data.index[start:], name="residual")

    @cached_property
    def fitted(self) -> pd.Series:
        """One-step predictions in the series' units, on the dates of `residuals`."""
        standardised, spread = self._innovations
        predicted = self.problem.levels[-1, self.spec.lost :] - standardised * spread
        return pd.Series(self.spec.transform.invert(predicted), self.residuals.index, name="fitted")

    @cached_property
    def log_densities(self) -> Array:
        """Of each value given those before it, in the series' units, on the dates of `residuals`."""
        standardised, spread = self._innovations
        values, power = self.series.values[-len(standardised) :], self.spec.transform.power
        stretch = 0.0 if power is None else xlogy(power - 1, values)
        variances = self.sigma2 * np.where(np.isnan(standardised), np.nan, spread) ** 2
        return np.asarray(stretch - (np.log(2 * np.pi * variances) + standardised**2 / self.sigma2) / 2)

    def forecast(self, horizon: int, exog: pd.DataFrame | None = None, level: float = 95) -> pd.DataFrame:
        """Columns forecast, lower and upper in the series' units. Under a transform: the median."""
        return self.predict(horizon, exog).table(level)

    def predict(self, horizon: int, exog: pd.DataFrame | None = None) -> Forecast:
        check_horizon(horizon)
        spec, n, placeholder = self.spec, len(self.series), self._filled_errors[-1]
        index = self.series.future_index(horizon)
        future = match_future(exog, self.exog, self.series, index)
        regression = self.beta @ design_rows(spec, future, n, n + horizon)
        steps = self.series.future_steps(horizon)
        horizon = int(steps.max()) + 1
        extended = np.concatenate([self._filled_errors, np.full(horizon, placeholder)])
        columns = differences_of(spec, extended[None])
        sample, unknown = sample_with_future(spec, columns, self.problem.gaps, horizon)
        white, _, responses = kernels.whiten(
            self._shape, sample._replace(negligible=_UNSHOWN), self.point, horizon
        )
        sigma2 = 0.0 if self.is_exact else float(np.square(white[0, :-horizon]).sum() / self.nobs)
        center = placeholder - white[0, -horizon:]

        integrated = np.convolve(self.arma.ar_polynomial, sample.differencing)
        lags, sigma = np.flatnonzero(integrated), math.sqrt(sigma2)

        def effects(first: int = 0, last: int = horizon) -> Array:
            rows = np.zeros((min(last, horizon) - first, horizon))
            integrate(responses, integrated, lags, first, rows)
            return rows

        variance = np.zeros(horizon)
        for first in range(0, horizon, _SHOCKS_AT_ONCE):
            variance += np.square(effects(first, first + _SHOCKS_AT_ONCE)).sum(axis=0)
        center[unknown > 0] = variance[unknown > 0] = np.nan
        center, variance = regression + center[steps], sigma2 * variance[steps]
        return Forecast(index, center, variance, spec.transform, lambda: sigma * effects()[:, steps])
