"""A finished batch: a row for each series, by where attention pays, and the totals over them."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.batch.groups import Groups
from lagscope.batch.outcome import ERRORS_KEPT, Outcome
from lagscope.formatting import number_format
from lagscope.model.forecast import normal_quantile
from lagscope.wording import counted


@dataclass(frozen=True, eq=False)
class Batch:
    """`outcomes` are in the file's order. `level` is that of the totals' intervals."""

    outcomes: tuple[Outcome, ...]
    groups: Groups
    level: float

    @property
    def failed(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.forecast is None]

    @cached_property
    def dates(self) -> pd.Index:
        """The horizon of most series, or of as many the latest."""
        indexes = [each.forecast.index for each in self.outcomes if each.forecast is not None]
        starts = Counter(index[0] for index in indexes)
        start = max(starts, key=lambda start: (starts[start], start), default=None)
        return max((index for index in indexes if index[0] == start), key=len, default=pd.Index([]))

    @cached_property
    def stopped(self) -> set[Outcome]:
        """Those that end before the rest, and are forecast from there."""
        if not isinstance(self.dates, pd.DatetimeIndex):
            return set()
        first = self.dates[0]
        return {
            each for each in self.outcomes if each.forecast is not None and each.forecast.index[0] < first
        }

    @cached_property
    def grid(self) -> pd.DataFrame:
        """The forecasts, with a row a series and a column for each of `dates`."""
        rows = [self._on_dates(each, each.ahead, np.nan) for each in self.outcomes]
        return pd.DataFrame(np.array(rows), pd.Index([each.name for each in self.outcomes]), self.dates)

    @cached_property
    def table(self) -> pd.DataFrame:
        """Series without a current forecast come first, then those whose error costs the most.

        Where the series do not add up their errors do not compare, and the concerns decide.
        """
        grid, stopped = self.grid, self.stopped
        total = grid.sum(axis=1, min_count=1)
        volume = total.abs().where(grid.index.isin(self.groups.parts))
        table = pd.DataFrame(
            {
                "series": grid.index,
                "next": grid.iloc[:, :1].sum(axis=1, min_count=1).to_numpy(),
                "total": total.to_numpy(),
                "share": (volume / (volume.sum() or np.nan)).to_numpy(),
                **{name: self._each(name) for name in ("error", "mase", "against_naive", "residuals")},
                "concerns": [_remarks(each, each in stopped) for each in self.outcomes],
                "tuned": self._each("is_tuned"),
                "model": self._each("model"),
            }
        )
        if self.groups.parts:
            volume_a_step = volume.reset_index(drop=True) / len(grid.columns)
            costs = [table["error"].fillna(volume_a_step) * table["share"].notna()]
        else:
            costs = [table["against_naive"], pd.Series([len(each.concerns) for each in self.outcomes])]
        lateness = [2 if each.forecast is None else int(each in stopped) for each in self.outcomes]
        order = np.lexsort(-np.nan_to_num(np.array([*costs, lateness], dtype=float)))
        return table.iloc[order].reset_index(drop=True)

    @cached_property
    def ranked(self) -> list[Outcome]:
        """As in `table`."""
        by_name = {each.name: each for each in self.outcomes}
        return [by_name[name] for name in self.table["series"]]

    @property
    def style(self) -> str:
        """The format for its figures. Among parts of one total, the largest decides what digits matter."""
        sizes = self.table["next"].abs()
        return number_format(sizes.max() if self.groups.parts else sizes)

    @property
    def verdict(self) -> str:
        total, failed = len(self.outcomes), len(self.failed)
        doubtful = int((self.table["concerns"] != "").sum()) - failed
        done = f"{total - failed:,} of {total:,}" if failed else f"All {total:,}"
        looks = f"{doubtful:,} of them {'needs' if doubtful == 1 else 'need'} a look"
        tuned = sum(each.is_tuned for each in self.outcomes)
        own = f" Your own settings hold for {tuned:,}." if tuned else ""
        return f"{done} series are forecast{f', and {looks}' if doubtful else ''}.{own}"

    @property
    def totals(self) -> pd.DataFrame:
        """A row a group, over the horizon: by, label, series, next, total, lower and upper."""
        return self._totals[0]

    @property
    def totals_by_date(self) -> pd.DataFrame:
        """A row for each group and date: by, label, series, forecast, lower and upper."""
        return self._totals[1]

    @property
    def about_totals(self) -> str:
        steps = counted(len(self.dates), "step")
        return (
            f"Each total is the sum of its series' forecasts, over {steps}. Its {self.level:g}% interval "
            "allows for errors that move together, as the series' latest one-step errors did."
        )

    @cached_property
    def _totals(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        counts = self.grid.notna().any(axis=1)
        by_name = {each.name: each for each in self.outcomes if each.spread and counts[each.name]}
        wholes, steps = [], []
        for (by, label), names in self.groups.members().items():
            if parts := [by_name[name] for name in names if name in by_name]:
                forecasts = self.grid.loc[[each.name for each in parts]]
                point = forecasts.sum(min_count=1).to_numpy()
                figures = np.append(point, np.nansum(point))
                lower, upper = self._bounds(parts, figures)
                wholes.append((by, label, len(parts), point[0], figures[-1], lower[-1], upper[-1]))
                columns = {"by": by, "label": label, "series": forecasts.count(), "forecast": point}
                steps.append(pd.DataFrame(columns | {"lower": lower[:-1], "upper": upper[:-1]}, self.dates))
        headings = ["by", "label", "series", "next", "total", "lower", "upper"]
        return pd.DataFrame(wholes, columns=headings), pd.concat(steps) if steps else pd.DataFrame()

    def _bounds(self, parts: list[Outcome], figures: Array) -> tuple[Array, Array]:
        """At each date, and last over them all.

        With each part's errors scaled to length one, the length of their weighted sum is the total's standard
        deviation under the errors' correlations. That needs no matrix of every pair of series.
        """
        together, alone = np.zeros((2, len(figures), ERRORS_KEPT)), np.zeros((2, len(figures)))
        lowest = 0.0
        with np.errstate(invalid="ignore"):
            for each in parts:
                assert each.spread
                sides = np.array([self._on_dates(each, side, 0) for side in each.spread.sides])
                sides = np.c_[sides, sides.sum(axis=1) * each.spread.persistence]
                if each.spread.errors.any() and each not in self.stopped:
                    together += sides[..., None] * each.spread.errors
                else:
                    alone += sides**2
                lowest += each.spread.lowest
            deviations = np.sqrt(
                np.nan_to_num(np.square(together).sum(axis=2), nan=np.inf, posinf=np.inf) + alone
            )
        below, above = normal_quantile(self.level) * deviations
        return np.maximum(figures - below, lowest), figures + above

    def _on_dates(self, outcome: Outcome, values: Array, fill: float) -> Array:
        if outcome.forecast is None:
            return np.full(len(self.dates), fill)
        if outcome.forecast.index.equals(self.dates):
            return values
        return np.asarray(pd.Series(values, outcome.forecast.index).reindex(self.dates, fill_value=fill))

    def _each(self, name: str) -> list[object]:
        return [getattr(outcome, name) for outcome in self.outcomes]


def _remarks(outcome: Outcome, has_stopped: bool) -> str:
    if outcome.forecast is None:
        return f"No forecast. {outcome.concerns[0]}"
    return "; ".join(
        [f"Stops early, at {outcome.end}", *outcome.concerns] if has_stopped else outcome.concerns
    )
