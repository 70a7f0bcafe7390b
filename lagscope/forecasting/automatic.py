"""`search`: the dashboard's suggestion and blend, for the library."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral

import pandas as pd

from lagscope.errors import ModelError
from lagscope.forecasting.blend import Blend
from lagscope.forecasting.rate import MeanRate, is_slow
from lagscope.identify.choices import Choices
from lagscope.model.fit import Fit
from lagscope.model.forecast import check_horizon
from lagscope.model.problem import Problem
from lagscope.monitor import Monitor
from lagscope.needs.finding import Switches
from lagscope.needs.treatment import Treatment
from lagscope.reading.in_memory import SeriesLike, as_series
from lagscope.selection.criteria import CRITERIA, Criterion, SearchOptions
from lagscope.selection.parallel import ALL_CORES
from lagscope.selection.search import Ranking
from lagscope.selection.suggestion import Suggestion
from lagscope.series.transforms import Transform


@dataclass(frozen=True, eq=False, repr=False)
class SearchResult:
    """The ranking and the blend are each worked out when first asked for. The blend keeps to `fixed`.

    `outline` is the suggestion before d is sought, which takes fits that the blend does not need.
    """

    outline: Suggestion
    treatment: Treatment
    fixed: Choices
    monitor: Monitor | None = None
    by_rate: bool = False

    def __repr__(self) -> str:
        return repr(self.ranking)

    @cached_property
    def suggestion(self) -> Suggestion:
        outline = self.outline
        return outline.identifier.suggest(replace(outline.choices, d=self.fixed.d), outline.search)

    @cached_property
    def ranking(self) -> Ranking:
        found = self.suggestion.ranking(self.monitor)
        finalists = (replace(each, fit=self.treatment.completed(each.fit)) for each in found.finalists)
        return replace(found, finalists=tuple(finalists))

    @property
    def best(self) -> Fit:
        return self.ranking.best

    @property
    def table(self) -> pd.DataFrame:
        return self.ranking.table

    @property
    def findings(self) -> list[str]:
        """What was found and added, in sentences."""
        return [finding.sentence for finding in self.treatment.findings]

    @cached_property
    def blend(self) -> Blend:
        periods, cores = self.outline.base.periods, self.outline.identifier.cores
        return Blend.treated(self.treatment, periods, self.fixed, cores)

    def forecast(self, horizon: int, exog: pd.DataFrame | None = None, level: float = 95) -> pd.DataFrame:
        """The blend's forecast, with columns forecast, lower and upper. `best.forecast` gives one model's.

        A slow or intermittent series gets its mean rate instead, unless the search was given settings.
        """
        if self.by_rate and exog is None:
            check_horizon(horizon)
            series = self.treatment.design.reading.series
            return MeanRate().train(series, None, Monitor()).after(series, horizon).table(level)
        return self.treatment.limits.table(self.blend.predict(horizon, exog).table(level))


def search(
    y: SeriesLike,
    period: int | Sequence[int] | None = None,
    exog: pd.DataFrame | None = None,
    *,
    transform: str | float | None = "auto",
    d: int | None = None,
    D: int | None = None,
    criterion: Criterion = "aicc",
    exhaustive: bool = False,
    plain: bool = False,
    cores: int = ALL_CORES,
    monitor: Monitor | None = None,
) -> SearchResult:
    """Find the orders, up to p, q = 5 and P, Q = 2, and the constant with the lowest AICc.

    `period`, `transform`, `d` and `D` are suggested unless they are given; `transform=None` is none.
    What the series needs, such as holidays or a second season, is found and added unless `plain` is set.
    `criterion="bic"` ranks as the dashboard does by default.
    The search is stepwise, or tries every order if `exhaustive`. `cores=1` keeps it on the calling thread.
    """
    periods = list(period) if isinstance(period, Sequence) else [period]
    for name, number, least in (*(("period", m, 1) for m in periods), ("d", d, 0), ("D", D, 0)):
        if number is not None and not (isinstance(number, Integral) and number >= least):
            raise ModelError(
                f"{name}={number!r} is not valid. Give a whole number from {least}, or leave it out."
            )
    if not (isinstance(cores, Integral) and (cores > 0 or cores == ALL_CORES)):
        raise ModelError(f"cores={cores!r} is not valid. Give a whole number from 1, or {ALL_CORES} for all.")
    if criterion not in CRITERIA:
        raise ModelError(f"criterion={criterion!r} is not valid. Give 'aicc' or 'bic'.")
    fixed = Choices(None if transform == "auto" else Transform.of(transform), d).with_orders(D=D)
    treatment = Treatment.of(as_series(y), exog, Switches(not plain), periods[0] if periods else 1, monitor)
    given = [m for m in periods if m]
    if len(given) == 1 and not isinstance(period, Sequence) and given[0] > 1:
        given += treatment.hints.further
    choices = fixed.with_periods(given) if period is not None else fixed
    options = SearchOptions(criterion, exhaustive)
    outline = treatment.identifier(cores).suggest(replace(choices, d=d or 0), options)
    if D and outline.base.m == 1:
        raise ModelError(
            "A seasonal difference needs a period of 2 or more. Give the period, or leave D out."
        )
    # Input that no model can use is refused here, and not at the first use of the result.
    Problem.of(treatment.series, outline.base, treatment.exog)
    is_open = not plain and exog is None and fixed == Choices()
    result = SearchResult(
        outline, treatment, fixed, monitor, is_open and is_slow(treatment.design.reading.series)
    )
    if monitor:
        _ = result.ranking
    return result
