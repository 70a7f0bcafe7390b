"""Columns of the main file and of other files, matched to the series by name and by date."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.errors import DataError
from lagscope.reading.reader import Columns, Reading, read_collection, read_columns
from lagscope.reading.spelling.words import folded
from lagscope.regressors.coarse import SPANS, coarser_calendar, spread
from lagscope.regressors.periods import Periods, describe
from lagscope.regressors.plan import Column, RegressorFile, RegressorPlan
from lagscope.series.zones import wall_clock

MAX_LEVELS = 60
# The level of a text column where it is blank, once the user has said that blanks mean this.
NO_LEVEL = "(none)"


@dataclass(frozen=True, eq=False)
class Values:
    """A column row by row, NaN where no file has it. Text is held as positions in `levels`.

    Files that hold the column reach as far as row `reach`. With `goes_on` they have values after the series.
    """

    numbers: Array
    levels: tuple[str, ...]
    reach: int
    notes: tuple[str, ...]
    goes_on: bool

    def last_filled(self, term: Column) -> int:
        """A gap rule fills holes in the future up to this row, and adds nothing beyond the files."""
        last_given = np.flatnonzero(~np.isnan(self.numbers)).max(initial=-1)
        return self.reach if term.gaps == "zero" else int(last_given) + 1

    def code(self, name: str, value: float | str) -> float:
        """The number that stands for a value which the user typed."""
        if self.levels:
            alike = [level for level in self.levels if folded(level) == folded(value)]
            if not alike:
                raise DataError(f"“{name}” has no value “{value}”. Choose from {', '.join(self.levels)}.")
            return float(self.levels.index(str(value) if value in alike else alike[0]))
        return number_of(name, value)

    def shown(self, number: float) -> float | str:
        return self.levels[int(number)] if self.levels else float(number)

    def when_off(self, stop: int) -> float:
        """Zero, or for text the commonest value in the rows before `stop`."""
        past = self.numbers[:stop][~np.isnan(self.numbers[:stop])]
        return float(np.bincount(past.astype(int), minlength=1).argmax()) if self.levels else 0.0


def value_text(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.10g}"


def number_of(name: str, value: float | str) -> float:
    if isinstance(value, str) or not np.isfinite(value):
        raise DataError(f"“{name}” holds numbers, and “{value}” is not one. Give a number.")
    return float(value)


@lru_cache(maxsize=8)
def contents(file: RegressorFile) -> Columns:
    return read_columns(file.source, file.options)


@lru_cache(maxsize=8)
def series_in(file: RegressorFile) -> tuple[str, ...]:
    """The stores, products or the like that a long file holds rows for; none for a file of one row a date."""
    panel = read_collection(file.source, replace(file.options, select=None)).parsed.panel
    return panel.names if panel else ()


def available(plan: RegressorPlan, reading: Reading) -> list[str]:
    """The names that can be chosen: the main file's, then the other files' in alphabetical order."""
    names = list(reading.columns.columns)
    seen = {folded(name) for name in (*names, reading.series.data.name)}
    for name in sorted({*contents(file).frame.columns for file in plan.files}):
        if folded(name) not in seen:
            names.append(name)
            seen.add(folded(name))
    return names


def columns_in(file: RegressorFile, plan: RegressorPlan, reading: Reading) -> list[str]:
    """A file's columns, by the names under which they are chosen."""
    own = {folded(name) for name in contents(file).frame}
    return [name for name in available(plan, reading) if folded(name) in own]


def values_of(term: Column, plan: RegressorPlan, reading: Reading, periods: Periods) -> Values:
    """Pool the column from every file that has it. Where two give the same date, the later upload holds."""
    pieces = _pieces(term.name, plan, reading, periods)
    levels = _levels(term, [piece for _, piece in pieces])
    numbers, reach, notes = np.full(len(periods), np.nan), 0, []
    stride, goes_on = None, False
    for file, piece in pieces:
        piece = _encoded(piece, levels, term, file)
        given = wall_clock(piece.dropna().index) if periods.is_dated else piece.dropna().index
        goes_on |= bool((given >= periods.ends[periods.history.stop - 1]).any())
        # Where blanks mean none, a value belongs to its date alone. A lone row is like the file before it.
        if term.spread and term.gaps != "zero" and periods.is_dated:
            stride = coarser_calendar(piece.index, periods) if len(piece) > 1 else stride
            if stride:
                piece, span = spread(piece, stride, periods), SPANS[stride.name]
                notes.append(f"{file} has one value of “{term.name}” a {span}, which holds for all of it.")
            if piece.empty:
                continue
        placed, is_combined = _placed(piece, term, periods, is_text=bool(levels))
        if is_combined:
            rule = "commonest value" if levels else term.aggregate
            notes.append(
                f"{file} has several values of “{term.name}” for a date of the series: the {rule} is used."
            )
        clashes = ~np.isnan(numbers + placed) & ~np.isclose(numbers, placed, rtol=1e-9, atol=0)
        if clashes.any():
            notes.append(
                f"{file} replaces earlier values of “{term.name}” on {describe(periods.index[clashes])}."
            )
        numbers = np.where(np.isnan(placed), numbers, placed)
        reach = max(reach, _reach(piece.index, periods))
    return Values(numbers, levels, reach, tuple(notes), goes_on)


def _pieces(
    name: str, plan: RegressorPlan, reading: Reading, periods: Periods
) -> list[tuple[str, pd.Series]]:
    tables = [("The main file", reading.columns), *((f.source.name, contents(f).frame) for f in plan.files)]
    pieces: list[tuple[str, pd.Series]] = []
    for file, table in tables:
        matches = [name] if name in table else sorted(c for c in table.columns if folded(c) == folded(name))
        if not matches or table[matches[0]].isna().all():
            continue
        piece = table[matches[0]]
        if isinstance(piece.index, pd.DatetimeIndex) != periods.is_dated:
            dated, undated = ("the series", file) if periods.is_dated else (file, "the series")
            raise DataError(
                f"“{name}” cannot be matched by date: {dated} has dates and {undated} has none. "
                "Give both dates."
            )
        if not periods.is_dated and table is not reading.columns:
            # Without dates, rows go by position, and a second file carries on where the first ends.
            stride = periods.ends[0] - periods.starts[0]
            start = pieces[-1][1].last_valid_index() + stride if pieces else periods.index[periods.lead]
            piece = piece.set_axis(start + stride * np.arange(len(piece)))
        pieces.append((file, piece))
    if not pieces:
        raise DataError(f"No file has values in a column named “{name}”. Upload one that does, or remove it.")
    return pieces


def _as_text(piece: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(piece):
        return piece.map("{:g}".format, na_action="ignore")
    return piece.str.removeprefix("'")


def _levels(term: Column, pieces: list[pd.Series]) -> tuple[str, ...]:
    """The first file decides whether the column is text."""
    if pd.api.types.is_numeric_dtype(pieces[0]):
        return ()
    spellings = [*_as_text(piece).value_counts().index for piece in pieces]
    # Of several spellings, the first file's commonest stands for them all.
    levels = set({_key(level, term): level for level in reversed(spellings)}.values())
    if len(levels) > MAX_LEVELS:
        raise DataError(
            f"“{term.name}” is text with {len(levels):,} different values, and each needs a coefficient. "
            f"Group them into {MAX_LEVELS} or fewer, or remove it."
        )
    return tuple(sorted(levels | {NO_LEVEL} if term.gaps == "zero" else levels))


def _key(level: str, term: Column) -> str:
    return folded(level) if term.any_case else level


def _encoded(piece: pd.Series, levels: tuple[str, ...], term: Column, file: str) -> pd.Series:
    if levels:
        codes, texts = {_key(level, term): code for code, level in enumerate(levels)}, _as_text(piece)
        return texts.map({text: codes[_key(text, term)] for text in texts.dropna().unique()}).astype(
            np.float64
        )
    if not pd.api.types.is_numeric_dtype(piece):
        raise DataError(f"“{term.name}” holds numbers, but text in {file}. Correct that file, or remove it.")
    return piece.astype(np.float64).where(np.isfinite(piece))


def _is_daily_under_hours(dates: pd.Index, periods: Periods) -> bool:
    return periods.days_each < 1 and wall_clock(dates).is_normalized


def _placed(piece: pd.Series, term: Column, periods: Periods, is_text: bool) -> tuple[Array, bool]:
    """One value a row, and whether any row had several to combine."""
    piece = piece.dropna()
    if _is_daily_under_hours(piece.index, periods):
        days = piece.tz_localize(None).groupby(level=0).max()
        return days.reindex(wall_clock(periods.starts).normalize()).to_numpy(), piece.index.has_duplicates
    rows = periods.rows_of(piece.index)
    dates, values, rows = piece.index[rows >= 0], piece.to_numpy()[rows >= 0], rows[rows >= 0]
    placed = np.full(len(periods), np.nan)
    if np.bincount(rows, minlength=1).max() <= 1:
        placed[rows] = values
        return placed, False
    order = np.lexsort((values, dates.to_numpy()))  # So that the order of a file's rows changes no digit.
    table = pd.DataFrame({"row": rows[order], "value": values[order]})
    if is_text:
        counts = table.groupby(["row", "value"]).size().sort_values(ascending=False, kind="stable")
        combined = counts.reset_index().groupby("row")["value"].first()
    else:
        combined = table.groupby("row")["value"].agg(term.aggregate)
    placed[combined.index] = combined
    if term.aggregate == "sum" and term.gaps != "zero" and not is_text:
        placed[_partial_rows(dates, periods)] = np.nan
    return placed, True


def _partial_rows(dates: pd.Index, periods: Periods) -> list[int]:
    """The rows in which the file starts or stops part of the way through: their sums would be too low."""
    dates = dates.unique().sort_values()
    if len(dates) < 2:
        return []
    spacing = (dates[1:] - dates[:-1]).max()
    first, last, before, after = periods.rows_of(
        pd.Index([dates[0], dates[-1], dates[0] - spacing, dates[-1] + spacing])
    )
    return [row for row, beyond in ((first, before), (last, after)) if row == beyond]


def _reach(dates: pd.Index, periods: Periods) -> int:
    last = dates.max().tz_localize(None) if periods.is_dated else dates.max()
    starts = (
        wall_clock(periods.starts).normalize() if _is_daily_under_hours(dates, periods) else periods.starts
    )
    return int(np.searchsorted(starts.to_numpy(), np.asarray(pd.Index([last]))[0], side="right"))


def with_gaps_filled(values: Values, term: Column, stop: int) -> Values:
    """Fill the rows before `stop` from those rows alone."""
    numbers = values.numbers.copy()
    rows = np.arange(stop)
    is_known = ~np.isnan(numbers[:stop])
    known = rows[is_known]
    if term.gaps == "zero":
        numbers[:stop][~is_known] = values.code(term.name, NO_LEVEL if values.levels else 0)
    elif not known.size:
        raise DataError(
            f"“{term.name}” has no value on the series' dates. Check its file's dates, or remove it."
        )
    elif term.gaps == "hold" or values.levels:
        numbers[:stop] = numbers[np.maximum.accumulate(np.where(is_known, rows, known[0]))]
    else:
        numbers[:stop] = np.interp(rows, known, numbers[known])
    return replace(values, numbers=numbers)
