"""The one forecast table that the page, the downloads and the command line share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lagscope.caching import cached
from lagscope.forecasting.blend import member_table
from lagscope.forecasting.interface import Predictive, Trained
from lagscope.forecasting.methods import Method
from lagscope.forecasting.totals import Span, totals
from lagscope.model.fit import Fit
from lagscope.model.forecast import MAX_HORIZON, check_horizon
from lagscope.needs.finding import Finding
from lagscope.needs.limits import Limits
from lagscope.needs.treatment import terms_of
from lagscope.regressors.design import Design
from lagscope.regressors.future import Future, MissingFuture
from lagscope.regressors.periods import describe
from lagscope.regressors.plan import Scenario, SetAside
from lagscope.series.opening import WHILE_OPEN
from lagscope.series.timeseries import TimeSeries
from lagscope.wording import counted

LEVELS = (80, 95)
# By the calendar's period: two years of months, a year of weeks, four weeks of days, two days of hours.
USUAL_HORIZONS = {4: 8, 5: 20, 7: 28, 12: 24, 24: 48, 52: 52}
USUAL_HORIZON = 10


@dataclass(frozen=True)
class ForecastOptions:
    """A `horizon` of None follows the calendar, as far as the regressors reach.

    `floor` keeps the forecast within the series' natural limits. A `method` of None is the automatic
    forecast until the model is touched. `level` and `service_level` are percentages.
    """

    horizon: int | None = None
    mean: bool = False
    floor: bool = True
    method: Method | None = "model"
    scenarios: tuple[Scenario, ...] = ()
    totals_by: Span = "horizon"
    average: bool = False
    level: float = LEVELS[-1]
    service_level: float | None = None


def usual_horizon(series: TimeSeries) -> int:
    usual = USUAL_HORIZONS.get(series.period, max(series.period, USUAL_HORIZON))
    if series.frequency.endswith(WHILE_OPEN):
        usual = int(series.cycles.week or usual)
    return max(1, min(usual, len(series) // 2, MAX_HORIZON))


@cached
def future_of(design: Design, horizon: int | None) -> Future:
    """The regressors over the chosen horizon, or over the usual one as far as they are given."""
    if horizon is not None:
        check_horizon(horizon)
        return Future.of(design, horizon)
    future = Future.of(design, usual_horizon(design.reading.series))
    try:
        future.matrix()
    except MissingFuture as missing:
        if missing.covered:
            shortfall = f"It stops after {missing.covered:,} of the usual {len(future.index):,} steps."
            return replace(Future.of(design, missing.covered), shortfall=f"{missing.cause} {shortfall}")
    return future


@dataclass(frozen=True, eq=False)
class Outlook:
    """A forecast as the user asked for it. `findings` are those whose terms are in its plan."""

    model: Trained
    future: Future
    options: ForecastOptions
    forecast: Predictive
    findings: tuple[Finding, ...] = ()

    @classmethod
    def of(
        cls, model: Trained, future: Future, options: ForecastOptions, findings: Sequence[Finding] = ()
    ) -> Outlook:
        return cls(model, future, options, model.over(future), tuple(findings))

    @property
    def series(self) -> TimeSeries:
        return self.future.design.reading.series

    @property
    def name(self) -> str:
        own = set(self.future.design.plan.terms).difference(terms_of(self.findings))
        counts = {
            "regressor": sum(not isinstance(term, SetAside) for term in own),
            "finding": len(self.findings),
        }
        return " + ".join([self.model.label, *(counted(n, noun) for noun, n in counts.items() if n)])

    @property
    def fit(self) -> Fit | None:
        """The model, if the forecast is that of one SARIMA model."""
        weighted = self.model.weighted
        return weighted[0].fit if len(weighted) == 1 else None

    @property
    def members(self) -> pd.DataFrame | None:
        """The models, if the forecast is made of several."""
        return member_table(self.model.weighted) if len(self.model.weighted) > 1 else None

    def band(self, level: float) -> pd.DataFrame:
        """Columns forecast, lower and upper."""
        band = self.forecast.table(level, self.options.mean)
        return self.limits.table(band) if self.options.floor else band

    @cached_property
    def table(self) -> pd.DataFrame:
        """Columns forecast, lower_80, upper_80, the same at the chosen level, and any such as service_90."""
        bands = {level: self.band(level) for level in sorted({LEVELS[0], self.options.level})}
        bounds = {f"{side}_{level:g}": bands[level][side] for level in bands for side in ("lower", "upper")}
        if service := self.options.service_level:
            bounds[f"service_{service:g}"] = self.band(2 * service - 100)["upper"]
        return pd.DataFrame({"forecast": bands[LEVELS[0]]["forecast"], **bounds})

    @cached_property
    def totals(self) -> pd.DataFrame:
        return self.totals_over(self.options.totals_by, self.options.average)

    def totals_over(self, span: Span, average: bool) -> pd.DataFrame:
        options, week_dates = self.options, self.future.design.plan.week_dates
        given = options.level, average, self.is_floored, week_dates, options.service_level
        return totals(self.forecast, self.series.step, span, *given)

    @cached_property
    def goes_negative(self) -> bool:
        """Whether, without a floor, a series that is never negative gets a negative forecast or bound."""
        lower = self.forecast.table(max(LEVELS[-1], self.options.level), False)["lower"]
        return bool(np.nanmin(self.series.values) >= 0 and (lower < 0).any())

    @cached_property
    def limits(self) -> Limits:
        return Limits.of(self.series)

    @cached_property
    def goes_over(self) -> bool:
        """Whether, without its limit, a share gets a forecast or bound above the whole."""
        return bool((self.forecast.table(LEVELS[-1], False)["upper"] > self.limits.highest).any())

    @property
    def is_capped(self) -> bool:
        return self.options.floor and self.goes_over

    @property
    def is_floored(self) -> bool:
        return self.options.floor and self.goes_negative

    @property
    def point(self) -> str:
        return "mean" if self.options.mean else "median"

    @property
    def label(self) -> str:
        """All that a reader of a download needs to know about its numbers."""
        remarks = {
            self.point: self.model.is_skewed,
            "floored at zero": self.is_floored,
            f"capped at {self.limits.highest:g}": self.is_capped,
        }
        return "; ".join([self.name, *(remark for remark, applies in remarks.items() if applies)])

    @property
    def undetermined(self) -> str | None:
        """A sentence on the dates that have no forecast, or else no finite one, if any."""
        dates = self.table.index[self.table["forecast"].isna()]
        if dates.empty:
            return self._unbounded
        return (
            f"There is no forecast for {describe(dates)}. That point of the season is never observed, and a "
            "seasonal difference has only its own past to go on. Set D to 0 to forecast it anyway."
        )

    @property
    def _unbounded(self) -> str | None:
        dates = self.table.index[np.isinf(self.table.to_numpy()).any(axis=1)]
        if dates.empty:
            return None
        return (
            f"The forecast or its upper bound is infinite at {counted(len(dates), 'step')}, first at "
            f"{self.series.label(dates[0])}. Use a milder transform, fewer differences or fewer steps."
        )
