"""Effects that are no single straight line: heating and cooling degrees, and effects that differ by date."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.errors import DataError
from lagscope.regressors.builtin import Columns
from lagscope.regressors.days import days_off
from lagscope.regressors.fading import Whitened, pilot_of
from lagscope.regressors.periods import Periods
from lagscope.regressors.plan import Column, Curve, Holidays, Split, Term
from lagscope.regressors.term_columns import Part, is_flag, parts_of
from lagscope.series.timeseries import TimeSeries
from lagscope.series.zones import wall_clock

# Named by their months, which holds on both sides of the equator.
SEASONS = ("in Dec–Feb", "in Mar–May", "in Jun–Aug", "in Sep–Nov")
LONGEST_ROWS: dict[Split, int] = {"working day": 1, "season": 92}
# A fitted threshold leaves at least this share of the values on either side.
TAIL = 0.05


@dataclass(frozen=True, eq=False)
class Bend:
    """Makes the columns that get a coefficient out of a term's `names`.

    Before it is split by date, a level such as a price is counted from its entry in `centres`. Otherwise its
    slopes would have to explain how far apart the dates' own levels are.
    """

    term: Term
    names: tuple[str, ...]
    country: Holidays | None
    threshold: float = 0.0
    centres: dict[str, float] = field(default_factory=dict)

    def fitted(self, columns: Columns, periods: Periods, series: TimeSeries) -> Bend:
        """From `series` alone, which may be the past of a backtest's origin."""
        term, rows = self.term, slice(periods.lead, periods.lead + len(series))
        threshold = term.threshold or 0.0
        if term.curve == "degrees":
            if not isinstance(term, Column) or self.names != (term.name,):
                raise DataError(f"Degrees need one column of numbers, and “{term.name}” is none.")
            if term.threshold is None:
                x = Part(term.name, term.name, "linear", min(term.lags))
                threshold = _best_threshold(x.take(columns[term.name], rows.start, rows.stop), series)
        bend = replace(self, threshold=threshold)
        if term.by is None or not isinstance(term, Column) or term.curve == "degrees":
            return bend
        curved = bend._curved(columns).items()
        return replace(bend, centres={name: float(x[rows].mean()) for name, x in curved if x[rows].min()})

    def columns(self, columns: Columns, periods: Periods) -> Columns:
        curved = self._curved(columns)
        if self.term.by is None:
            return curved
        groups = _groups(self.term.by, periods, self.country)
        return {
            f"{name} {group}": (x[: len(periods)] - self.centres.get(name, 0)) * is_in
            for name, x in curved.items()
            for group, is_in in groups.items()
        }

    def slope(self, base: str, x: Array, periods: Periods) -> Array:
        """Of one of its columns, by the regressor as it is forecast: by its log, under that curve."""
        step = 1e-6 * (1 if self.term.curve == "log" else np.nanmax(np.abs(x)) or 1)
        moved = x * np.exp(step) if self.term.curve == "log" else x + step
        before, after = (self.columns({self.term.name: each}, periods)[base] for each in (x, moved))
        return (after - before) / step

    def _curved(self, columns: Columns) -> Columns:
        if self.term.curve == "degrees":
            return _degrees(self.term.name, columns[self.term.name], self.threshold)
        parts = parts_of(replace(self.term, lags=(0,)), self.names)
        return {part.name: part.take(columns[part.base], 0, len(columns[part.base])) for part in parts}


def is_bent(term: Term) -> bool:
    return term.curve == "degrees" or term.by is not None


def curves_for(term: Term, columns: Columns) -> list[Curve]:
    """Those that make sense. The square of a yes-or-no column is that column again."""
    x = columns.get(term.name)
    if x is None or is_flag(x) or len(np.unique(x)) <= 2:
        return ["linear"]
    fits: dict[Curve, bool] = {
        "linear": True,
        "square": True,
        "log": bool(x.min() > 0),
        "degrees": isinstance(term, Column),
    }
    return [curve for curve, fit in fits.items() if fit]


def splits_for(periods: Periods) -> list[Split]:
    return [split for split, longest in LONGEST_ROWS.items() if periods.days_each <= longest]


def _groups(split: Split, periods: Periods, country: Holidays | None) -> dict[str, Array]:
    if split not in splits_for(periods):
        needed = "daily or finer" if split == "working day" else "quarterly or finer"
        raise DataError(f"An effect by {split} needs {needed} dates. Let it be the same on all dates.")
    if split == "working day":
        is_working = np.is_busday(periods.day_edges[0], holidays=days_off(country, periods))
        return {"on working days": np.where(is_working, 1.0, 0), "on days off": np.where(is_working, 0, 1.0)}
    middles = wall_clock(periods.starts + (periods.ends - periods.starts) / 2)
    return {name: (middles.month.to_numpy() % 12 // 3 == place) * 1.0 for place, name in enumerate(SEASONS)}


def _degrees(name: str, x: Array, threshold: float) -> Columns:
    return {
        f"{name}: heating": np.maximum(threshold - x, 0),
        f"{name}: cooling": np.maximum(x - threshold, 0),
    }


def _best_threshold(x: Array, series: TimeSeries) -> float:
    """By the likelihood under a pilot model of the noise, to a thousandth of the values' range or better."""
    lowest, highest = np.quantile(x, [TAIL, 1 - TAIL])
    if lowest == highest:
        raise DataError("A column that hardly varies has no threshold to fit. Give one, or another curve.")

    def degrees(share: float) -> pd.DataFrame:
        return pd.DataFrame(_degrees("", x, lowest + share * (highest - lowest)), series.data.index)

    share = 0.5
    for _ in range(2):
        whitened = Whitened.of(pilot_of(series, degrees(share)), list(degrees(share).columns))
        share = whitened.best(lambda each: degrees(each).to_numpy())
    return round(float(lowest + share * (highest - lowest)), 3 - int(np.ceil(np.log10(highest - lowest))))
