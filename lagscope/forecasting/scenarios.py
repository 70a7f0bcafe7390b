"""Several futures for one forecaster, and what each changes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.caching import cached
from lagscope.errors import DataError
from lagscope.forecasting.outlook import Outlook
from lagscope.forecasting.totals import Span, Spans
from lagscope.model.fit import Fit
from lagscope.model.forecast import normal_quantile
from lagscope.regressors.scenarios import BASELINE, summary, under

# The share of a standard error by which a forecast is nudged to find its slope.
NUDGE = 1e-3


@dataclass(frozen=True, eq=False)
class Comparison:
    """An outlook for each scenario, the plan's first, and in `changes` what each does to the plan."""

    outlooks: dict[str, Outlook]
    changes: dict[str, str]

    @property
    def planned(self) -> Outlook:
        return self.outlooks[BASELINE]

    @cached_property
    def forecasts(self) -> pd.DataFrame:
        """By date, with a column a scenario. Medians or means, as the plan's forecast is."""
        return pd.DataFrame({name: each.table["forecast"] for name, each in self.outlooks.items()})

    @property
    def differences(self) -> pd.DataFrame:
        return self.forecasts.iloc[:, 1:].sub(self.forecasts[BASELINE], axis=0)

    def totals(self, span: Span = "horizon") -> pd.DataFrame:
        """By scenario and period: the total of the means, and its difference from the plan with bounds.

        Chance is the same in every scenario, so a difference is only as uncertain as the effects.
        """
        planned, options = self.planned, self.planned.options
        week_dates = planned.future.design.plan.week_dates
        spans = Spans.of(planned.future.index, planned.series.step, span, week_dates)
        steps = spans.summed(np.where(self._means[BASELINE].isna(), 0, 1.0))
        scale = np.where(steps > 0, steps if options.average else 1, np.nan)
        base, tables = spans.summed(self._means[BASELINE].fillna(0).to_numpy()) / scale, {}
        for name, each in self.outlooks.items():
            total = spans.summed(self._means[name].fillna(0).to_numpy()) / scale
            spreads = (m.weight * _spread(m.fit, each, planned, spans) for m in planned.model.weighted)
            margin, difference = normal_quantile(options.level) * sum(spreads) / scale, total - base
            bounds = {"lower": difference - margin, "upper": difference + margin}
            tables[name] = pd.DataFrame({"total": total, "difference": difference, **bounds}, spans.labels)
        return pd.concat(tables, names=["scenario", "period"])

    @cached_property
    def _means(self) -> pd.DataFrame:
        means = {}
        for name, each in self.outlooks.items():
            mean = each.forecast.table(mean=True)["forecast"]
            means[name] = mean.clip(lower=0) if each.is_floored else mean
        return pd.DataFrame(means)


@cached
def compare(outlook: Outlook) -> Comparison:
    """Of the scenarios among its options."""
    future, scenarios = outlook.future, outlook.options.scenarios
    if future.inputs.columns.empty:
        raise DataError(
            f"A scenario changes the future of a regressor, and {outlook.model.label} uses none that can "
            "change. Add a column or events, and forecast by a model or the blend."
        )
    others = {s.name: Outlook.of(outlook.model, under(future, s), outlook.options) for s in scenarios}
    changes = {each.name: summary(each, future) for each in scenarios}
    comparison = Comparison({BASELINE: outlook} | others, {BASELINE: ""} | changes)
    if np.isinf(comparison._means).any(axis=None):
        raise DataError(
            "Under this transform a forecast is infinite. Check the scenarios, or use fewer steps."
        )
    return comparison


def side_by_side(totals: pd.DataFrame) -> pd.DataFrame:
    """From `Comparison.totals`: a row a period, with the plan, then each scenario and its difference."""
    columns = {}
    for name in totals.index.unique("scenario"):
        own = pd.DataFrame(totals.loc[name])
        columns[name] = own["total"]
        if name != BASELINE:
            columns[f"{name} − plan"] = own["difference"]
    return pd.DataFrame(columns)


def _spread(fit: Fit, outlook: Outlook, planned: Outlook, spans: Spans) -> Array:
    """The standard error of each total's difference from the plan, by the delta method."""
    forecast = outlook.future.forecast(fit)
    moved = np.asarray(outlook.future.matrix()) - np.asarray(planned.future.matrix())
    nudge, count = NUDGE * np.sqrt(fit.sigma2) or NUDGE, moved.shape[1]
    nudged = [forecast.transform.mean(forecast.center + step, forecast.variance) for step in (-nudge, nudge)]
    slopes = np.diff(np.maximum(nudged, 0) if outlook.is_floored else nudged, axis=0)[0] / (2 * nudge)
    is_open = outlook.band(outlook.options.level)["upper"].to_numpy() != 0
    gradients = spans.summed(np.where(is_open, np.nan_to_num(slopes), 0) * moved.T)
    variances = (gradients * (fit.covariance.to_numpy()[-count:, -count:] @ gradients)).sum(axis=0)
    return np.asarray(np.sqrt(np.maximum(variances, 0)))
