"""From a series and the user's choices to one specification, with a reason for each suggested setting."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TypeVar

import pandas as pd

from lagscope.arrays import Array
from lagscope.identify.choices import Choices
from lagscope.identify.differencing import suggest_difference, suggest_seasonal_difference
from lagscope.identify.seasonality import season
from lagscope.identify.spread import suggest_transform
from lagscope.identify.suggested import Suggested
from lagscope.identify.working import differenced
from lagscope.model.spec import Spec
from lagscope.series.timeseries import TimeSeries
from lagscope.series.transforms import Transform

REMEMBERED_SETTINGS = 64
T = TypeVar("T")


class Identifier:
    """The suggestions for one series and its regressors. Keep it, and no stage is ever computed twice."""

    def __init__(self, series: TimeSeries, exog: pd.DataFrame | None = None) -> None:
        self.series, self.exog = series, exog
        remember = lru_cache(REMEMBERED_SETTINGS)
        self.seasonal_difference = remember(self._seasonal_difference)
        self.difference = remember(self._difference)
        self.orders = remember(self._orders)

    @cached_property
    def m(self) -> Suggested[int]:
        m = self.series.period
        return Suggested(m if season(self.series.values, m).beats_noise else 1, "From the calendar.")

    @cached_property
    def transform(self) -> Suggested[Transform]:
        return suggest_transform(self.series.values, self.m.value)

    def suggest(self, choices: Choices) -> "Suggestion":
        """Runs the tests but fits nothing, so it does not wait for the engine."""
        transform, m = _chosen(choices.transform, lambda: self.transform.value), choices.m or self.m.value
        D = 0 if m == 1 else _chosen(choices.D, lambda: self.seasonal_difference(transform, m).value)
        d = _chosen(choices.d, lambda: self.difference(transform, D, m if D else 1).value)
        return Suggestion(self, choices, Spec(d=d, D=D, m=m, constant=d + D == 0, transform=transform))

    def differenced(self, spec: Spec) -> pd.Series:
        """What the AR and MA terms of `spec` have to explain, on its dates."""
        values = differenced(self._transformed(spec.transform), spec.d, spec.D, spec.m, self.exog)
        return pd.Series(values, self.series.data.index[spec.lost :], name=self.series.data.name)

    def _transformed(self, transform: Transform) -> Array:
        return transform.apply(self.series.values)

    def _seasonal_difference(self, transform: Transform, m: int) -> Suggested[int]:
        return suggest_seasonal_difference(self._transformed(transform), m, self.exog)

    def _difference(self, transform: Transform, D: int, m: int) -> Suggested[int]:
        return suggest_difference(self._transformed(transform), D, m, self.exog)

    def _orders(self, base: Spec) -> Suggested[Spec]:
        return Suggested(base.with_orders(q=1, Q=base.D), "A common starting point.")


@dataclass(frozen=True, eq=False)
class Suggestion:
    """`base` has the transform, m, D and d in force; `spec` adds the orders and the constant.

    The other properties say what would be suggested, given the settings that come before it, and why.
    """

    identifier: Identifier
    choices: Choices
    base: Spec

    @property
    def transform(self) -> Suggested[Transform]:
        return self.identifier.transform

    @property
    def m(self) -> Suggested[int]:
        return self.identifier.m

    @property
    def D(self) -> Suggested[int]:
        return self.identifier.seasonal_difference(self.base.transform, self.base.m)

    @property
    def d(self) -> Suggested[int]:
        base = self.base
        return self.identifier.difference(base.transform, base.D, base.m if base.D else 1)

    @property
    def orders(self) -> Suggested[Spec]:
        """The best candidate, with its constant. This is the one stage that fits models."""
        return self.identifier.orders(self.base)

    @cached_property
    def spec(self) -> Spec:
        base, choices = self.base, self.choices
        if base.m == 1:
            choices = replace(choices, seasonal_ar=(), seasonal_ma=())
        constant = base.d + base.D <= 1 and _chosen(
            choices.constant, lambda: base.constant or self.orders.value.constant
        )
        return replace(
            base,
            ar=_chosen(choices.ar, lambda: self.orders.value.ar),
            ma=_chosen(choices.ma, lambda: self.orders.value.ma),
            seasonal_ar=_chosen(choices.seasonal_ar, lambda: self.orders.value.seasonal_ar),
            seasonal_ma=_chosen(choices.seasonal_ma, lambda: self.orders.value.seasonal_ma),
            constant=constant,
        )


def suggest(
    series: TimeSeries, choices: Choices | None = None, exog: pd.DataFrame | None = None
) -> Suggestion:
    return Identifier(series, exog).suggest(choices or Choices())


def _chosen(choice: T | None, suggested: Callable[[], T]) -> T:
    return suggested() if choice is None else choice
