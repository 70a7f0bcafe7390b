"""How a batch's forecasts fared, against a newer file."""

from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from lagscope.batch.groups import Groups
from lagscope.batch.recipe import Recipe
from lagscope.batch.result import Batch
from lagscope.errors import DataError
from lagscope.formatting import number, number_format
from lagscope.monitor import Monitor
from lagscope.wording import counted


@dataclass(frozen=True, eq=False)
class Review:
    """`table` has a row a series, largest miss first. Over its `steps` that are now known it has the sums
    of `actual` and `forecast`, the mean absolute `error`, and how many the interval `held`.
    """

    table: pd.DataFrame
    groups: Groups
    level: float

    @property
    def verdict(self) -> str:
        table = self.table
        if table.empty:
            return "The newer file has no value on a date that was forecast."
        held = f"{table['held'].sum() / table['steps'].sum():.0%}"
        intervals = f"The {self.level:g}% intervals of {len(table):,} series held {held} of the new values."
        parts = table[table["series"].isin(self.groups.parts)]
        actual, forecast = parts["actual"].sum(), parts["forecast"].sum()
        if actual <= 0:
            return intervals
        style, miss = number_format(actual), forecast / actual - 1
        steps = counted(table["steps"].max(), "step")
        return (
            f"Over {steps}, all series together came to {number(actual, style)} "
            f"against a forecast of {number(forecast, style)}, which was {abs(miss):.1%} too "
            f"{'high' if miss > 0 else 'low'}. {intervals}"
        )


def review(batch: Batch, newer: Recipe, *, monitor: Monitor | None = None) -> Review:
    """Series are matched by name."""
    rows, collection, watch = [], newer.collection, monitor or Monitor()
    for done, outcome in enumerate(batch.outcomes):
        watch.report(done, len(batch.outcomes))
        with suppress(DataError):
            if outcome.forecast is not None and outcome.name in newer.names:
                known = outcome.forecast.assign(actual=collection.series(outcome.name).data).dropna()
                actual, forecast = known["actual"], known["forecast"]
                held = actual.between(known[f"lower_{batch.level:g}"], known[f"upper_{batch.level:g}"])
                error = (forecast - actual).abs().mean()
                rows.append((outcome.name, len(known), actual.sum(), forecast.sum(), error, held.sum()))
    table = pd.DataFrame(rows, columns=["series", "steps", "actual", "forecast", "error", "held"])
    return Review(table[table["steps"] > 0].sort_values("error", ascending=False), batch.groups, batch.level)
