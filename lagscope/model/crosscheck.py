"""A fit restated as a statsmodels SARIMAX, to check the engine and to write scripts from."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
lazy from statsmodels.tsa.statespace import kalman_filter
lazy from statsmodels.tsa.statespace.sarimax import SARIMAX

from lagscope.arrays import Array
from lagscope.errors import ModelError
from lagscope.model.arma import Arma
from lagscope.model.exog import match_future
from lagscope.model.fit import Fit
from lagscope.model.problem import design_rows
from lagscope.model.spec import Lags, Spec, is_subset, lags_of

SarimaxOrder = int | list[int]

# statsmodels' filter takes about n·(k³ + overhead) operations for k states, and holds the GIL meanwhile.
MOST_OPERATIONS = 5e9
_STEP_OVERHEAD = 20_000
# Its filter has absolute tolerances, so errors far from unit size are rescaled.
_SAFE_DECADES = 2
LOGLIK_TOLERANCE = 0.01
FORECAST_TOLERANCE = 0.01
_DIFFUSE = 1e-8


@dataclass(frozen=True, eq=False)
class Sarimax:
    """The arguments and parameters under which SARIMAX is the fitted model.

    SARIMAX also needs `use_exact_diffuse=True` and `validate_specification=not overlapping`. Then
    `.filter(params)` reproduces the fit. Multiply its forecasts by `unit`, and invert the transform.
    """

    # The transformed series over `unit`, with NaN in gaps.
    endog: Array
    # A column of ones for a mean, or of 1, 2, 3, … for a drift; then the regressors. None without either.
    exog: Array | None
    order: tuple[SarimaxOrder, int, SarimaxOrder]
    seasonal_order: tuple[SarimaxOrder, int, SarimaxOrder, int]
    # In statsmodels' order: regression, AR, MA, seasonal AR, seasonal MA, sigma2.
    params: pd.Series
    unit: float
    # A lag that is both ordinary and seasonal. statsmodels handles it, but its validation refuses it.
    overlapping: bool
    states: int
    # The same model with one season, which is all that statsmodels and R take.
    spec: Spec


@dataclass(frozen=True, eq=False)
class Crosscheck:
    """Both libraries' answers at the same coefficients. `forecasts` is on the transformed scale."""

    loglik: float
    their_loglik: float
    forecasts: pd.DataFrame

    @property
    def forecast_gap(self) -> float:
        """The largest difference in a forecast or its standard error, in standard errors."""
        table = self.forecasts
        gaps = (
            table[["forecast", "std_error"]].to_numpy()
            - table[["their_forecast", "their_std_error"]].to_numpy()
        )
        return float(np.nanmax(np.abs(gaps) / table[["std_error"]].to_numpy()))

    @property
    def agrees(self) -> bool:
        return (
            abs(self.loglik - self.their_loglik) < LOGLIK_TOLERANCE and self.forecast_gap < FORECAST_TOLERANCE
        )


def as_sarimax(fit: Fit) -> Sarimax:
    if fit.is_exact:
        raise ModelError("The model fits without error, and statsmodels has no likelihood for that.")
    spec, count = fit.spec, fit.spec.arma_count
    decades = round(np.log10(fit.sigma2) / 2)
    unit = 10.0**decades if abs(decades) > _SAFE_DECADES else 1.0
    estimates = fit.coefficients["estimate"]
    variance = pd.Series({"sigma2": fit.sigma2 / unit**2})
    single, terms = spec, estimates.iloc[:count]
    if spec.seasons[1:]:
        single, terms = _with_one_season(fit)
    season = single.season(0)
    p, q, P, Q = map(_sarimax_order, (single.ar, single.ma, season.ar, season.ma))
    return Sarimax(
        endog=spec.transform.apply(fit.series.values) / unit,
        exog=regression_columns(spec, fit.exog, 0, len(fit.series)),
        order=(p, spec.d, q),
        seasonal_order=(P, season.D, Q, season.m if season.has_terms else 0),
        params=pd.concat([estimates.iloc[count:] / unit, terms, variance]),
        unit=unit,
        overlapping=any(
            lag * season.m in ordinary
            for ordinary, seasonal in ((single.ar, season.ar), (single.ma, season.ma))
            for lag in seasonal
        ),
        states=spec.lost + max(single.p + season.P * season.m, single.q + season.Q * season.m + 1),
        spec=single,
    )


def _with_one_season(fit: Fit) -> tuple[Spec, pd.Series]:
    """The differenced season, or else the longest, stays. The others are multiplied into φ and θ."""
    spec, factors = fit.spec, fit.arma.factors
    if len(set(spec.seasonal_differences)) > 1:
        raise ModelError(
            "statsmodels and R difference at one season only, and this model does at several. "
            "Leave D above 0 for just one of them."
        )
    kept = max(spec.seasons, key=lambda season: (season.D, season.m))
    place = spec.steps.index(kept.m)
    others = [factor for factor in range(len(spec.steps)) if factor != place]
    rest = Arma(
        tuple(factors[2 * factor + side] for factor in others for side in (0, 1)),
        tuple(spec.steps[factor] for factor in others),
    )
    dense = (-rest.ar_polynomial[1:], rest.ma_polynomial[1:], *factors[2 * place : 2 * place + 2])
    ar, ma = (lags_of(np.flatnonzero(weights) + 1) for weights in dense[:2])
    single = replace(spec, ar=ar, ma=ma, seasons=(kept,))
    values = [
        weights[lag - 1] for weights, lags in zip(dense, single.polynomials, strict=True) for lag in lags
    ]
    return single, pd.Series(values, single.arma_names, dtype=np.float64)


def regression_columns(spec: Spec, exog: pd.DataFrame | None, start: int, stop: int) -> Array | None:
    """SARIMAX's `exog` at positions `start` to `stop`. Its own `trend` would be an intercept, not a mean."""
    rows = design_rows(spec, exog, start, stop)
    # A regressor may be missing where the series is. statsmodels refuses that, and never uses the value.
    return np.nan_to_num(rows.T) if len(rows) else None


def obstacle(model: Sarimax) -> str | None:
    """A sentence if statsmodels would need more than a few seconds for one pass over the data."""
    if len(model.endog) * (model.states**3 + _STEP_OVERHEAD) <= MOST_OPERATIONS:
        return None
    return (
        f"statsmodels would carry a {model.states:,} × {model.states:,} matrix through {len(model.endog):,} "
        "observations, which takes too much time and memory. Try a shorter window, period or order."
    )


def crosscheck(fit: Fit, horizon: int, exog: pd.DataFrame | None = None) -> Crosscheck:
    """Runs statsmodels' Kalman filter at the fit's coefficients. `exog` holds the future regressors."""
    model = as_sarimax(fit)
    if sentence := obstacle(model):
        raise ModelError(sentence)
    ours, n = fit.predict(horizon, exog), len(model.endog)
    options = {"use_exact_diffuse": True, "validate_specification": not model.overlapping}
    sarimax = SARIMAX(model.endog, model.exog, model.order, model.seasonal_order, **options)
    # By default the filter stores several k × k matrices for every observation.
    kept = kalman_filter.MEMORY_NO_FORECAST | kalman_filter.MEMORY_NO_LIKELIHOOD
    params = model.params.to_numpy()
    past = sarimax.filter(params, return_ssm=True, conserve_memory=kalman_filter.MEMORY_CONSERVE & ~kept)
    # Observations that only pin down the start of the differences are no part of the likelihood.
    used = ~np.isnan(model.endog)
    if past.nobs_diffuse:
        used &= past.forecasts_error_diffuse_cov[0, 0] < _DIFFUSE
    their_loglik = past.llf_obs[used].sum() - used.sum() * np.log(model.unit)

    exog = match_future(exog, fit.exog, fit.series, ours.index)
    columns = regression_columns(fit.spec, exog, n, n + horizon)
    ahead = SARIMAX(np.full(horizon, np.nan), columns, model.order, model.seasonal_order, **options)
    ahead.initialize_known(past.predicted_state[..., -1], past.predicted_state_cov[..., -1])
    future = ahead.filter(params, return_ssm=True)
    forecasts = {
        "forecast": ours.center,
        "their_forecast": future.forecasts[0] * model.unit,
        "std_error": np.sqrt(ours.variance),
        # Rounding can turn their variance negative. As NaN it would not count as a disagreement.
        "their_std_error": np.sqrt(future.forecasts_error_cov[0, 0].clip(0)) * model.unit,
    }
    return Crosscheck(fit.loglik, float(their_loglik), pd.DataFrame(forecasts, index=ours.index))


def _sarimax_order(lags: Lags) -> SarimaxOrder:
    return list(lags) if is_subset(lags) else len(lags)
