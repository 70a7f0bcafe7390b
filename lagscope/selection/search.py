"""The search for the orders with the lowest AICc."""

from dataclasses import dataclass
from itertools import product

import pandas as pd

from lagscope.identify.choices import Choices
from lagscope.identify.suggestion import suggest
from lagscope.model.fit import Fit
from lagscope.monitor import Monitor
from lagscope.selection.family import Family, Orders
from lagscope.series.timeseries import SeriesLike, as_series


@dataclass(frozen=True, eq=False)
class SearchResult:
    fits: tuple[Fit, ...]

    @property
    def best(self) -> Fit:
        return self.fits[0]

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame([{"model": fit.spec.label, "aicc": fit.aicc} for fit in self.fits])

    def forecast(self, horizon: int, exog: pd.DataFrame | None = None, level: float = 95) -> pd.DataFrame:
        return self.best.forecast(horizon, exog, level)


def search(
    y: SeriesLike,
    period: int | None = None,
    exog: pd.DataFrame | None = None,
    *,
    cores: int = -1,
    monitor: Monitor | None = None,
) -> SearchResult:
    series = as_series(y)
    family = Family(series, suggest(series, Choices(m=period), exog).base, exog, monitor or Monitor())
    seasonal = range(1 + (family.base.m > 1))
    grid = product(range(3), range(3), seasonal, seasonal, [family.base.constant])
    fits = filter(None, (family.fit(Orders(*orders)) for orders in grid))
    return SearchResult(tuple(sorted(fits, key=lambda fit: fit.aicc)))
