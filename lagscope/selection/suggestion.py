"""From a series and the user's choices to one specification, with a reason for each suggested setting."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from lagscope.arrays import Array
from lagscope.caching import cached
from lagscope.identify.choices import Choices, SeasonChoices
from lagscope.identify.correlogram import Correlogram, correlogram, default_lags, most_lags
from lagscope.identify.differencing import repeating_regressor, suggest_seasonal_differences
from lagscope.identify.periods import Period, find_periods, suggest_period
from lagscope.identify.reasoned import Reasoned
from lagscope.identify.regression_errors import differenced, regression_errors
from lagscope.identify.signature import Signature, signatures
from lagscope.identify.spread import suggest_single_transform, suggest_transform
from lagscope.identify.state import State
from lagscope.model.exog import match_history
from lagscope.model.spec import Season, Spec
from lagscope.monitor import Monitor
from lagscope.reading.in_memory import SeriesLike, as_series
from lagscope.selection.criteria import SearchOptions
from lagscope.selection.difference import choose_difference, choose_seasonal_difference
from lagscope.selection.family import Family, plainest
from lagscope.selection.parallel import ALL_CORES
from lagscope.selection.search import Ranking, rank
from lagscope.series.timeseries import TimeSeries
from lagscope.series.transforms import Transform

SEASONS_MATCHED, MOST_FURTHER_LAGS = 5, 121


@dataclass(frozen=True)
class Hints:
    """What the findings on a series add to the tests: further seasons, and the log after a collapse."""

    further: tuple[int, ...] = ()
    transform: Transform | None = None
    keeps_week: bool = False  # some of its days are closed


class Identifier:
    """The suggestions for one series and its regressors. Keep it, and no stage is computed twice."""

    def __init__(
        self,
        series: TimeSeries,
        exog: pd.DataFrame | None = None,
        cores: int = ALL_CORES,
        hints: Hints | None = None,
    ) -> None:
        self.hints = hints or Hints()
        self.series, self.exog, self.cores = series, match_history(exog, series), cores
        self.transform = cached(self._transform)
        self.seasonal_differences = cached(self._seasonal_differences)
        self.difference = cached(self._difference)
        self.ranking = cached(self._ranking)

    @cached_property
    def m(self) -> Reasoned[int]:
        return suggest_period(self._steadied(), self.series.period, is_dated=self.series.step is not None)

    @cached_property
    def periods(self) -> tuple[Period, ...]:
        return find_periods(self._steadied(), self.series.period, self.series.cycles)

    @cached_property
    def seasons(self) -> tuple[int, ...]:
        """The periods that enter unless the user chooses."""
        return (self.m.value, *(m for m in self.hints.further if m > self.m.value))

    def seasons_under(self, choices: Choices) -> dict[int, SeasonChoices]:
        """Periods are not sought if the user has given them all."""
        is_given = choices.seasons and all(season.m for season in choices.seasons)
        return choices.in_force(() if is_given else self.seasons)

    def suggest(self, choices: Choices, search: SearchOptions | None = None) -> Suggestion:
        """Settles the transform, m, D and d. The search for the orders waits until it is asked for."""
        own = self.seasons_under(choices)
        transform = _chosen(choices.transform, lambda: self.transform(next(iter(own), 1)).value)
        periods, chosen = tuple(own), tuple(season.D for season in own.values())
        seasons = tuple(
            Season(
                m, D=self.seasonal_differences(transform, periods, chosen)[place].value if D is None else D
            )
            for place, (m, D) in enumerate(zip(periods, chosen, strict=True))
        )
        d = _chosen(choices.d, lambda: self.difference(transform, seasons).value)
        base = plainest(Spec(d=d, seasons=seasons, transform=transform))
        return Suggestion(self, choices, base, search or SearchOptions())

    def errors(self, transform: Transform) -> pd.Series:
        """The transformed series, less the regressors' effect."""
        return self._dated(regression_errors(self._transformed(transform), self.exog, (1,)))

    def differenced(self, spec: Spec) -> pd.Series:
        """What the AR and MA terms of `spec` have to explain."""
        values = self._transformed(spec.transform)
        return self._dated(differenced(values, spec.differences, self.exog))

    def _dated(self, values: Array) -> pd.Series:
        data = self.series.data
        return pd.Series(values, data.index[len(data) - len(values) :], name=data.name)

    def _transform(self, m: int) -> Reasoned[Transform]:
        if self.hints.transform:
            return Reasoned(self.hints.transform, "The series has collapsed, and its swings shrink with it.")
        return suggest_single_transform(self.series.values, m)

    def _transformed(self, transform: Transform) -> Array:
        return transform.apply(self.series.values)

    def _steadied(self) -> Array:
        """Periods are sought before the transform is settled, which here goes by the calendar's period."""
        return self.errors(suggest_transform(self.series.values, self.series.period).value).to_numpy()

    def _seasonal_differences(
        self, transform: Transform, periods: tuple[int, ...], chosen: tuple[int | None, ...]
    ) -> tuple[Reasoned[int], ...]:
        found = suggest_seasonal_differences(self._transformed(transform), periods, self.exog, chosen)
        m, is_taken = periods[0], any(D.value for D in found) or any(chosen[1:])
        if m == 1 or is_taken or repeating_regressor(self.exog, m):
            return found
        if self.hints.keeps_week and m == self.series.period:
            return Reasoned(1, "A week with closed days keeps its pattern: difference it."), *found[1:]
        by_models = None if periods[1:] else choose_seasonal_difference(self.series, transform, m, self.exog)
        return (by_models,) if by_models else found

    def _difference(self, transform: Transform, seasons: tuple[Season, ...]) -> Reasoned[int]:
        return choose_difference(self.series, Spec(seasons=seasons, transform=transform), self.exog)

    def _ranking(self, base: Spec, exhaustive: bool, *, monitor: Monitor | None = None) -> Ranking:
        monitor = monitor or Monitor()
        return rank(Family(self.series, base, self.exog, monitor), exhaustive, self.cores, monitor)


@dataclass(frozen=True, eq=False)
class Suggestion:
    """`base` has the transform, m, D and d in force; `spec` adds the orders and the constant.

    The other properties say what would be suggested, given the settings that come before it, and why.
    """

    identifier: Identifier
    choices: Choices
    base: Spec
    search: SearchOptions

    @property
    def transform(self) -> Reasoned[Transform]:
        return self.identifier.transform(self.base.m)

    @property
    def m(self) -> Reasoned[int]:
        return self.identifier.m

    @property
    def D(self) -> Reasoned[int]:
        return self.each_D[0]

    @property
    def each_D(self) -> tuple[Reasoned[int], ...]:
        """For each season, given the D that the user chose for the others."""
        base, own = self.base, self.identifier.seasons_under(self.choices).values()
        return self.identifier.seasonal_differences(
            base.transform, base.periods or (1,), tuple(s.D for s in own)
        )

    @property
    def d(self) -> Reasoned[int]:
        return self.identifier.difference(self.base.transform, self.base.seasons)

    @cached_property
    def state(self) -> State:
        return State.of(self.base, self.each_D, self.d)

    @cached_property
    def correlogram(self) -> Correlogram:
        """Of the differenced series, with the lags that are drawn at first."""
        values = self.identifier.differenced(self.base)
        return correlogram(values, max(1, default_lags(len(values), self.base.longest_period)))

    @cached_property
    def signatures(self) -> list[tuple[str, int, Signature | None]]:
        """A seasonal MA term leaves a long tail in the PACF, so a short season is read beyond the plots."""
        found, values = self.correlogram, self.identifier.differenced(self.base)
        lags = min(SEASONS_MATCHED * self.base.longest_period + 1, most_lags(len(values)))
        if found.lags < lags <= MOST_FURTHER_LAGS:
            found = correlogram(values, lags)
        return signatures(found, self.base.periods, self.state)

    @cached_property
    def spec(self) -> Spec:
        return self.resolve()

    def ranking(self, monitor: Monitor | None = None) -> Ranking:
        """The candidates for the orders and the constant."""
        return self.identifier.ranking(self.base, self.search.exhaustive, monitor=monitor).by(
            self.search.criterion
        )

    def resolve(self, monitor: Monitor | None = None) -> Spec:
        """Choices that cannot hold, such as P without a season, are set aside until they can."""
        base, choices = self.base, self.choices
        own = [choices.ar, choices.ma]
        for season in self.identifier.seasons_under(choices).values():
            own += [season.ar, season.ma]

        def best() -> Spec:
            return self.ranking(monitor).best.spec

        def constant() -> bool:
            # With orders of the user's own, the usual mean needs no search.
            return (base.constant and None not in own) or best().constant

        lags = [best().polynomials[i] if chosen is None else chosen for i, chosen in enumerate(own)]
        has_constant = len(base.differences) <= 1 and _chosen(choices.constant, constant)
        return replace(base.with_polynomials(lags), constant=has_constant)


def suggest(y: SeriesLike, choices: Choices | None = None, exog: pd.DataFrame | None = None) -> Suggestion:
    """Suggest whatever `choices` leaves open. With regressors, it is their errors that are tested."""
    return Identifier(as_series(y), exog).suggest(choices or Choices())


def _chosen[T](choice: T | None, suggested: Callable[[], T]) -> T:
    return suggested() if choice is None else choice
