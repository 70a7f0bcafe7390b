"""A series and its regressors with the admitted findings applied, and fits that know those terms' future."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property, partial

import pandas as pd

from lagscope.model.exog import match_future, match_history
from lagscope.model.fit import Fit
from lagscope.model.forecast import Forecast, check_horizon
from lagscope.monitor import Monitor
from lagscope.needs.discovery import find_needs
from lagscope.needs.finding import Finding, Switches
from lagscope.needs.limits import Limits
from lagscope.reading.reader import Reading
from lagscope.regressors.design import Design
from lagscope.regressors.future import Future
from lagscope.regressors.plan import RegressorPlan, Term
from lagscope.selection.suggestion import Hints, Identifier
from lagscope.series.timeseries import TimeSeries


def findings_of(
    series: TimeSeries, exog: pd.DataFrame | None, period: int | None = None, monitor: Monitor | None = None
) -> tuple[Finding, ...]:
    """A dated series goes by its calendar. One without goes by `period`, or else by the one it shows."""
    m = series.period if series.step else period or Identifier(series, exog).m.value
    return find_needs(series, exog, m, monitor=monitor)


def terms_of(findings: Sequence[Finding]) -> tuple[Term, ...]:
    return tuple(*finding.terms for finding in findings)


def hints_of(findings: Sequence[Finding]) -> Hints:
    further = tuple(each.season for each in findings if each.season)
    transform = next((each.transform for each in findings if each.transform), None)
    return Hints(further, transform, any(each.closure and each.closure.weekdays for each in findings))


@dataclass(frozen=True, eq=False)
class Treatment:
    """`given` are the user's regressors, and `design` holds the findings' terms alone."""

    findings: tuple[Finding, ...]
    given: pd.DataFrame | None
    design: Design

    @classmethod
    def of(
        cls,
        series: TimeSeries,
        exog: pd.DataFrame | None,
        switches: Switches,
        period: int | None = None,
        monitor: Monitor | None = None,
    ) -> Treatment:
        exog = match_history(exog, series)
        found = findings_of(series, exog, period, monitor) if switches.automatic else ()
        admitted, reading = tuple(filter(switches.admits, found)), Reading(series, pd.DataFrame())
        return cls(admitted, exog, Design.of(RegressorPlan(terms_of(admitted)), reading))

    @property
    def series(self) -> TimeSeries:
        return self.design.series

    @property
    def hints(self) -> Hints:
        return hints_of(self.findings)

    @cached_property
    def limits(self) -> Limits:
        return Limits.of(self.design.reading.series)

    @cached_property
    def exog(self) -> pd.DataFrame | None:
        return _joined(self.design.matrix, self.given)

    def identifier(self, cores: int) -> Identifier:
        return Identifier(self.series, self.exog, cores, self.hints)

    def ahead(self, horizon: int) -> pd.DataFrame | None:
        """The findings' columns past the last date."""
        check_horizon(horizon)
        return self._future(horizon).matrix() if self.design.parts else None

    def amended(self, forecast: Forecast) -> Forecast:
        return self._future(len(forecast.index)).amended(forecast) if self.findings else forecast

    @cached_property
    def _future(self) -> Callable[[int], Future]:
        return cache(partial(Future.of, self.design))

    def completed(self, fit: Fit) -> TreatedFit:
        return TreatedFit(**{field.name: getattr(fit, field.name) for field in fields(Fit)}, treatment=self)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TreatedFit(Fit):
    """Forecasts from the future of the user's regressors alone."""

    treatment: Treatment

    def predict(self, horizon: int, exog: pd.DataFrame | None = None) -> Forecast:
        found = self.treatment.ahead(horizon)
        given = match_future(exog, self.treatment.given, self.series, self.series.future_index(horizon))
        return self.treatment.amended(super().predict(horizon, _joined(found, given)))

    def forecast(self, horizon: int, exog: pd.DataFrame | None = None, level: float = 95) -> pd.DataFrame:
        """Within the series' natural limits."""
        return self.treatment.limits.table(super().forecast(horizon, exog, level))


def _joined(found: pd.DataFrame | None, given: pd.DataFrame | None) -> pd.DataFrame | None:
    if found is None or given is None:
        return given if found is None else found
    return pd.concat([found.drop(columns=given.columns, errors="ignore"), given], axis=1)
