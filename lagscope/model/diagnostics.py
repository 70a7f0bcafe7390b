"""Tests on a fit's residuals. The first d + D·m residuals do not exist, so none of them enters here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtri
lazy from statsmodels.stats.diagnostic import het_arch
lazy from statsmodels.stats.stattools import jarque_bera
lazy from statsmodels.tsa.stattools import breakvar_heteroskedasticity_test

from lagscope.arrays import Array
from lagscope.hypothesis import HypothesisTest
from lagscope.model.autocorrelation import (
    Autocorrelation,
    arma_autocorrelation,
    autocorrelation,
    partial_autocorrelation,
)
from lagscope.model.fit import Fit
from lagscope.model.forecast import normal_quantile
from lagscope.model.roots import Boundary, boundary
from lagscope.series.transforms import differenced

FEWEST_RESIDUALS = 8
SPARE_DEGREES_OF_FREEDOM = 3
SMALL_CORRELATION = 0.1
# In standard deviations: a bar this tall counts even where Ljung-Box passes.
LONE_SPIKE = 3.0
# Residuals within this share of their size of one another differ only by rounding.
SAME_RESIDUAL = 1e-8
# The chance that a series of normal errors shows even one false outlier.
FALSE_OUTLIER_RATE = 0.01
# In long series any change of spread is significant; below this ratio it hardly moves the intervals.
NOTABLE_SPREAD_RATIO = 1.5
FEWEST_SHOWN_LAGS, MOST_SHOWN_LAGS = 24, 400
Z_95 = normal_quantile(95)


@dataclass(frozen=True)
class LjungBox:
    """`test` is None when there is nothing to test: an exact fit, or too few or equal residuals."""

    verdict: str
    test: HypothesisTest | None = None
    degrees_of_freedom: int = 0
    # False only for a constant error, or correlation that is both significant and large enough to matter.
    passes: bool = True


@dataclass(frozen=True)
class Spike:
    """A residual too large for normal errors. `size` is in standard deviations."""

    date: pd.Timestamp | int
    size: float


@dataclass(frozen=True)
class Spread:
    """The residuals' standard deviation in the last third of the series over that in the first."""

    ratio: float
    test: HypothesisTest

    @property
    def shifts(self) -> bool:
        return self.test.rejects and max(self.ratio, 1 / self.ratio) > NOTABLE_SPREAD_RATIO


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """What the residuals say, each part computed when first asked for. One FFT serves every correlation."""

    fit: Fit

    @cached_property
    def observed(self) -> Array:
        """The residuals without their gaps, in standard deviations."""
        residuals = self.fit.residuals.to_numpy()
        residuals = residuals[~np.isnan(residuals)]
        return np.zeros(len(residuals)) if self.fit.is_exact else residuals / np.sqrt(self.fit.sigma2)

    @property
    def periods(self) -> tuple[int, ...]:
        """The seasons to look for: the model's, or else the calendar's."""
        return self.fit.spec.periods or (self.fit.series.period,)

    @property
    def period(self) -> int:
        return max(self.periods)

    @property
    def has_constant_error(self) -> bool:
        """As when a straight line is differenced and has no drift. Such residuals show no correlation."""
        return not self.fit.is_exact and bool(np.ptp(self.observed) < SAME_RESIDUAL)

    @property
    def testable(self) -> bool:
        needed = max(FEWEST_RESIDUALS, self.fit.spec.arma_count + SPARE_DEGREES_OF_FREEDOM + 1)
        return not (self.fit.is_exact or self.has_constant_error) and len(self.observed) >= needed

    @cached_property
    def tested_lags(self) -> int:
        """Hyndman and Athanasopoulos, §5.4, raised to leave degrees of freedom as in R."""
        spec = self.fit.spec
        usual = min(2 * spec.longest_period if spec.seasons else 10, round(len(self.observed) / 5))
        return max(usual, spec.arma_count + SPARE_DEGREES_OF_FREEDOM)

    @cached_property
    def shown_lags(self) -> int:
        """Up to three seasons, and below n/2, where the PACF stops being meaningful."""
        period = self.period
        seasons = min(3, max(1, MOST_SHOWN_LAGS // period))
        return max(1, min(max(FEWEST_SHOWN_LAGS, seasons * period + 1), (len(self.observed) - 1) // 2))

    @cached_property
    def correlation(self) -> Autocorrelation:
        residuals = self.fit.residuals.to_numpy()
        lags = max(self.tested_lags, self.shown_lags)
        return autocorrelation(np.zeros(len(residuals)) if self.fit.is_exact else residuals, lags)

    @property
    def acf(self) -> Array:
        return self.correlation.pairwise[: self.shown_lags + 1]

    @cached_property
    def pacf(self) -> Array:
        return self.correlation.partial(self.shown_lags)

    @property
    def band(self) -> Array:
        """White noise keeps 95% of its correlations within ± this."""
        return Z_95 / np.sqrt(self.correlation.sizes[: self.shown_lags + 1])

    @cached_property
    def _portmanteau(self) -> tuple[Array, Array]:
        """The Ljung-Box statistic and its degrees of freedom, for 1, 2, 3, … lags."""
        freedom = np.cumsum(self.correlation.pairs[1:] > 0, dtype=np.float64) - self.fit.spec.arma_count
        return np.cumsum(self.correlation.scores[1:] ** 2), freedom

    @property
    def ljung_box_path(self) -> pd.Series:
        """The p-value at every number of lags that leaves a degree of freedom."""
        statistics, freedom = self._portmanteau
        usable = np.flatnonzero(freedom > 0)
        return pd.Series(chdtrc(freedom[usable], statistics[usable]), usable + 1)

    @cached_property
    def ljung_box(self) -> LjungBox:
        if self.fit.is_exact:
            return LjungBox("exact fit")
        if self.has_constant_error:
            return LjungBox("constant error", passes=False)
        lags = self.tested_lags
        statistic, freedom = (float(values[lags - 1]) for values in self._portmanteau)
        if not self.testable or freedom < 1:
            return LjungBox("too few to test")
        p_value = float(chdtrc(freedom, statistic))
        test = HypothesisTest("Ljung-Box", "the residuals are uncorrelated", statistic, p_value, lags)
        largest = max(self.band[0], np.abs(self.correlation.pairwise[1:]).max())
        if test.rejects and largest >= SMALL_CORRELATION:
            return LjungBox("correlated", test, int(freedom), passes=False)
        if self.weekly_correlation:
            return LjungBox("weekly pattern", test, int(freedom), passes=False)
        return LjungBox("small correlations" if test.rejects else "white noise", test, int(freedom))

    @property
    def week(self) -> int:
        """Its steps, in data finer than daily. It may lie beyond the lags that are tested and drawn."""
        cycles = self.fit.series.cycles
        return int(cycles.week or 0) if cycles.day else 0

    @cached_property
    def weekly_correlation(self) -> float:
        """Zero unless it is both significant and large enough to matter."""
        if not 1 < self.week < self.fit.nobs / 2:
            return 0.0
        deviations = self.correlation.deviations
        products = deviations[self.week :] * deviations[: -self.week]
        pairs = int(np.count_nonzero(~np.isnan(products)))
        found = float(np.nansum(products) / (pairs + self.week) / np.nanmean(deviations**2))
        return found if found >= SMALL_CORRELATION and found * pairs**0.5 > LONE_SPIKE else 0.0

    @property
    def differenced_errors(self) -> Array:
        """What the AR and MA terms describe: the series less its regression, differenced."""
        spec = self.fit.spec
        return differenced(self.fit.errors.to_numpy(), spec.differences)

    @cached_property
    def model_acf(self) -> Array:
        """The ACF that the differenced series would have if the model were true."""
        arma = self.fit.arma
        return arma_autocorrelation(arma.ar_polynomial, arma.ma_polynomial, self.shown_lags)

    @property
    def model_pacf(self) -> Array:
        return partial_autocorrelation(self.model_acf)

    @cached_property
    def boundary(self) -> Boundary | None:
        return boundary(self.fit)

    @cached_property
    def spike(self) -> Spike | None:
        """The largest residual, if it is beyond the Bonferroni bound."""
        largest = int(np.abs(self.observed).argmax())
        size = float(self.observed[largest])
        if abs(size) < outlier_bound(len(self.observed)):
            return None
        return Spike(self.fit.residuals.dropna().index[largest], size)

    @cached_property
    def spread(self) -> Spread | None:
        """Harvey's H test. None when a third of the series has no error to compare."""
        third = round(len(self.observed) / 3)
        if not (self.testable and self.observed[:third].any() and self.observed[-third:].any()):
            return None
        statistic, p_value = map(float, breakvar_heteroskedasticity_test(self.observed, third))
        return Spread(statistic**0.5, HypothesisTest("H", "the variance is constant", statistic, p_value))

    @property
    def normal_quantiles(self) -> Array:
        """Where the sorted residuals would lie if they were normal (Blom's positions)."""
        n = len(self.observed)
        return np.asarray(ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25)))

    @property
    def rolling_spread(self) -> pd.Series:
        """The residuals' root mean square in a moving window, against that of all of them."""
        window = max(FEWEST_RESIDUALS, self.period, len(self.fit.residuals) // 10)
        squares = self.fit.residuals**2 / self.fit.sigma2
        return squares.rolling(window, center=True, min_periods=window // 2).mean() ** 0.5

    @cached_property
    def normality(self) -> HypothesisTest:
        statistic, p_value, _, _ = jarque_bera(self.observed)
        return HypothesisTest("Jarque-Bera", "the residuals are normal", float(statistic), float(p_value))

    @cached_property
    def clustering(self) -> HypothesisTest:
        lags = min(10, len(self.observed) // 5)
        result = het_arch(self.observed, lags, result_object=True)
        return HypothesisTest("ARCH", "large errors do not cluster", result.lm, result.lmpval, lags)


def outlier_bound(n: int) -> float:
    """In standard deviations: Bonferroni's bound for the largest of n normal values."""
    return float(-ndtri(FALSE_OUTLIER_RATE / 2 / n))


def ljung_box(fit: Fit) -> LjungBox:
    """Whether correlation is left in the residuals, with a verdict of two or three words."""
    return Diagnosis(fit).ljung_box
