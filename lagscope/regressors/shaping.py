"""Evidence for a regressor's shape: its lags, its curve, and the number of waves in a season."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
lazy from statsmodels.tsa.stattools import ccf

from lagscope.arrays import Array
from lagscope.errors import DataError, ModelError
from lagscope.model.estimation import estimate, solve
from lagscope.model.fit import Fit
from lagscope.model.forecast import normal_quantile
from lagscope.model.spec import Season, Spec
from lagscope.monitor import Monitor
from lagscope.regressors.builtin import most_waves
from lagscope.regressors.checks import without_redundant
from lagscope.regressors.design import Design
from lagscope.regressors.plan import Fourier, Intervention, Term

CCF_LAGS, CCF_LEADS = 21, 7
WHITENING_ORDER, VALUES_PER_ORDER = 6, 20
LONGEST_ADDED_SEASON = 24
BINS = 12
# The search for the number of waves ends after so many in a row that do not lower AICc.
PATIENCE = 4
TRIAL_DECAYS = np.linspace(0.05, 0.95, 19)


@dataclass(frozen=True)
class Proposal:
    """The fields of a term that a cross-correlation points to."""

    lags: tuple[int, ...]
    decay: float | None = 0.0


@dataclass(frozen=True, eq=False)
class CrossCorrelation:
    """At a positive lag the regressor comes first. `band` is the half-width of chance's 95% range."""

    lags: np.ndarray
    values: Array
    band: float
    filter_label: str

    @property
    def suggested(self) -> tuple[int, ...]:
        """The lags from 0 that stand out even allowing for how many were looked at."""
        return self._standing_out(self.lags >= 0)

    @property
    def has_feedback(self) -> bool:
        """Whether the series also comes first, which a transfer function assumes that it does not."""
        return bool(self._standing_out(self.lags < 0))

    def _standing_out(self, among: np.ndarray) -> tuple[int, ...]:
        threshold = self.band * normal_quantile(100 - 5 / max(among.sum(), 1)) / normal_quantile(95)
        return tuple(self.lags[among & (np.abs(self.values) > threshold)].tolist())

    @property
    def proposal(self) -> Proposal | None:
        """The lags that stand out, or a delay with a geometric tail: whichever draws the bars better, by BIC.

        After prewhitening, the bars are in proportion to the impulse response (Box and Jenkins, §12.2.1).
        """
        if not self.suggested:
            return None
        scores = self.values[self.lags >= 0] * normal_quantile(95) / self.band
        price = 2 * np.log(normal_quantile(95) / self.band)
        worth = {Proposal(self.suggested): sum(scores[lag] ** 2 - price for lag in self.suggested)}
        for place, onset in enumerate(self.suggested):
            tails = TRIAL_DECAYS[:, None] ** np.arange(len(scores) - onset)
            explained = np.max((tails @ scores[onset:]) ** 2 / np.square(tails).sum(axis=1))
            # Earlier lags that stand out get an ω of their own.
            before = sum(scores[lag] ** 2 - price for lag in self.suggested[:place])
            lags = tuple(range(self.suggested[0], onset + 1))
            worth[Proposal(lags, None)] = before + explained - (1 + len(lags) - place) * price
        return max(worth, key=worth.__getitem__)


@dataclass(frozen=True, eq=False)
class ResidualPattern:
    """Residuals indexed by the regressor's value, and their means in bins of equal counts."""

    points: pd.Series
    means: pd.Series


def shapeable(design: Design) -> list[str]:
    """The terms that are one column, or that have one main column, to plot against."""
    return [name for name, columns in design.bases.items() if name in columns]


def _values(design: Design, name: str) -> Array:
    return design.bases[name][name][design.periods.history]


def happens_once(design: Design, term: Term) -> bool:
    """An intervention, or a column that only switches on and off again, has no correlation to prewhiten."""
    return isinstance(term, Intervention) or len(np.diff(_values(design, term.name)).nonzero()[0]) <= 2


def cross_correlation(fit: Fit, design: Design, name: str) -> CrossCorrelation:
    """Prewhitened, as in Box and Jenkins, §12.2: both pass through the filter that whitens the regressor.

    The other regressors' effects are taken out of the series first.
    """
    spec, series = fit.spec, fit.series
    is_own = np.array([part.term == name for part in design.parts])
    y = fit.errors.to_numpy() + np.asarray(design.matrix) @ (fit.beta[spec.constant :] * is_own)
    x = np.where(np.isnan(y), np.nan, _values(design, name))
    regressor = replace(series, data=pd.Series(x, series.data.index, name=name))
    model = estimate(regressor, _whitening_spec(spec, fit.nobs, series.period))
    pair = np.column_stack([y, x])
    white = model.whiten(pair - np.nanmean(pair, axis=0))
    if model.is_exact or fit.is_exact:
        raise DataError(
            f"“{name}” or the series follows a fixed pattern, so no lag can be told from another."
        )
    n = int(np.count_nonzero(~np.isnan(white[:, 0])))
    white_y, white_x = np.nan_to_num(white - np.nanmean(white, axis=0)).T
    lags, leads = min(CCF_LAGS, n // 4), min(CCF_LEADS, n // 4)
    after = ccf(white_y, white_x, adjusted=False, nlags=lags + 1)
    before = ccf(white_x, white_y, adjusted=False, nlags=leads + 1)
    values = np.concatenate([before[:0:-1], after])
    return CrossCorrelation(
        np.arange(-leads, lags + 1), values, normal_quantile(95) / n**0.5, model.spec.label
    )


def _whitening_spec(spec: Spec, n: int, period: int) -> Spec:
    """A long autoregression, with an MA term to undo each difference that the regressor did not need.

    A regressor that explains the series' season has one itself, though the model has none.
    """
    seasons = spec.seasons or ([Season(period)] if 1 < period <= LONGEST_ADDED_SEASON else [])
    seasonal = [(int(n > 2 * s.m and not s.D), s.D, int(n > 2 * s.m and s.D > 0), s.m) for s in seasons]
    return Spec.of((min(WHITENING_ORDER, n // VALUES_PER_ORDER), spec.d, min(spec.d, 1)), seasonal or None)


def residual_pattern(fit: Fit, design: Design, name: str) -> ResidualPattern:
    residuals = fit.residuals.to_numpy()
    x = _values(design, name)[-len(residuals) :]
    points = pd.Series(residuals, pd.Index(x, name=name)).dropna().sort_index()
    x = points.index.to_numpy()
    bins = np.searchsorted(np.quantile(x, np.linspace(0, 1, BINS + 1)[1:-1]), x)
    means = points.reset_index(name=0).groupby(bins).mean()
    return ResidualPattern(points, means.set_index(name)[0])


def fourier_scores(design: Design, spec: Spec, period: float, monitor: Monitor | None = None) -> pd.Series:
    """A rough fit's AICc by the number of pairs of waves, from none, beside the other regressors."""
    monitor, series = monitor or Monitor(), design.series
    others = design.plan.without(Fourier(period).name)
    most = max(most_waves(period), 1)
    scores: dict[int, float] = {}
    redundant: list[str] = []  # more waves never make a redundant column useful
    for order in range(most + 1):
        monitor.report(order, most + 1)
        plan = others.with_terms(Fourier(period, order)) if order else others
        try:
            matrix = Design.of(plan, design.reading).matrix
            problem, redundant = without_redundant(series, spec, matrix, redundant)
            scores[order] = solve(problem, spec, monitor.for_step(), quick=True).aicc
        except ModelError:
            if order <= 1:
                raise
            break
        if order - min(scores, key=scores.__getitem__) >= PATIENCE:
            break
    return pd.Series(scores, name="AICc")
