"""What the user asked to be done to the series: trim it, resample it, treat stretches as missing."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from lagscope.arrays import Array
from lagscope.errors import DataError
from lagscope.reading.dates.text_dates import Grain
from lagscope.reading.dates.timestamps import read_moments
from lagscope.reading.options import Ambiguity, ReadOptions
from lagscope.reading.regular.combining import Regular, combine
from lagscope.reading.regular.repeats import RULE_WORDS
from lagscope.reading.table.rows import GRAIN_NAMES
from lagscope.series.calendar import DAILY, DAY, ONE_DAY, ONE_MONTH, Calendar, Flags, Stamps
from lagscope.series.placing import Placement, place
from lagscope.series.spacing import calendar_named
from lagscope.wording import counted, listed, quoted

# A sum that lacks more than this share of its values is unknown.
MOST_LACKING = 0.1
_TICK = np.timedelta64(1, "us")
_GRAIN_MONTHS = {Grain.YEAR: 12, Grain.HALF: 6, Grain.QUARTER: 3, Grain.MONTH: 1}


def span_of(text: str) -> tuple[np.datetime64, np.datetime64, Grain]:
    """The first and last moment of a date as a user writes it: 1980, 1980-03, 1980 Q1, 1980-03-15 14:00."""
    try:
        dates = read_moments(pa.array([text.strip()]), None)
    except Ambiguity:
        raise DataError(f"{quoted(text)} could be either of two dates. Write it as 2024-03-15.") from None
    first = dates.stamps[0]
    if np.isnat(first) or not dates.has_years:
        raise DataError(f"{quoted(text)} is not a date. Write it as 2024-03-15, 2024-03 or 2024.")
    grain = Grain.DAY if dates.grains is None else Grain(dates.grains[0])
    if grain != Grain.DAY:
        after = first.astype("datetime64[M]") + _GRAIN_MONTHS[grain] * ONE_MONTH
        return first, after - _TICK, grain
    return first, first if ":" in text else first + DAY * _TICK - _TICK, grain


def within(labels: np.ndarray, since: str | None, until: str | None) -> Flags:
    """Which dates, or which row numbers of undated data, lie in a range. Both ends count."""
    inside = np.ones(len(labels), dtype=bool)
    for side, text in enumerate((since, until)):
        if text:
            edge = span_of(text)[side] if labels.dtype.kind == "M" else _position(text)
            inside &= labels <= edge if side else labels >= edge
    return inside


def _position(text: str) -> int:
    if not text.strip().isdecimal():
        raise DataError(f"The series has no dates, so {quoted(text)} is no place in it. Give a row's number.")
    return int(text)


def counted_calendar(start: str, frequency: str | None) -> Calendar:
    """The calendar for a file without dates. The form of the start can stand in for the frequency."""
    first, _, grain = span_of(start)
    frequency = frequency or ("hourly" if ":" in start else GRAIN_NAMES[grain])
    return calendar_named(frequency, np.array([first]))


def dates_from(start: str, calendar: Calendar, steps: np.ndarray) -> Stamps:
    first = int(calendar.holding(np.array([span_of(start)[0]]))[0])
    if (steps[-1] + 1) * calendar.length > 5000 * 365 * DAY:
        raise DataError(f"{len(steps):,} {calendar.name} values span millennia. Choose a finer frequency.")
    return calendar.dates(first + steps)


def resample(
    regular: Regular, stamps: Stamps, are_sales: bool, options: ReadOptions, notes: list[str]
) -> Regular:
    """To a coarser calendar. A partly covered end period is left out, unless it is kept."""
    source, rule = regular.calendar, options.resample_by
    target = source.coarsened(calendar_named(options.resample or ""))
    if target.length <= source.length:
        raise DataError(f"The series is {source.name}, and {target.name} is no coarser. Choose another.")
    step_name, adds_up = source.name, rule == "sum" and not options.raw_sums
    if adds_up and source.weekday is not None and target.unit == "month":
        regular, source = _by_day(regular), DAILY
        notes.append(f"A week that spans two {target.name} periods was split by its days.")
    placement = place(regular.dates, target, are_events=True)
    values = combine(regular.values, placement.slots, len(placement.dates), rule)
    if rule == "count" and regular.rule in ("sum", "mean", "count"):
        slots = regular.positions(stamps)
        values = np.bincount(placement.slots[slots[slots >= 0]], minlength=len(values)).astype(np.float64)
        notes.append(f"The file's rows were counted in each {target.name} period.")
    else:
        notes.append(f"The {step_name} values were {RULE_WORDS[rule]} to {target.name} ones.")
    # Among transactions, a step without a row adds nothing because nothing happened.
    if adds_up and not are_sales and regular.rule not in ("sum", "count"):
        values = _without_short_sums(values, regular, placement, notes)
    ends = regular.dates[[0, -1]]
    beyond = source.dates(source.holding(ends) + np.array([-1, 1]))
    partial = np.unique(placement.dates[[0, -1]][target.holding(beyond) == target.holding(ends)])
    resampled = Regular(target, placement.dates, values, regular.rule, are_events=True)
    if not len(partial):
        return resampled
    names = listed(map(target.label, partial), len(partial))
    verb = "Kept" if options.keep_partial else "Left out"
    notes.append(f"{verb} {names}, which the data only partly covers.")
    is_kept = ~np.isin(placement.dates, partial) | options.keep_partial
    if not is_kept.any():
        raise DataError(f"The data covers no whole {target.name} period. Choose a shorter one.")
    return replace(resampled, dates=placement.dates[is_kept], values=values[is_kept])


def _by_day(weekly: Regular) -> Regular:
    starts, ends = weekly.calendar.spans(weekly.dates)
    days = np.arange(starts[0], ends[-1], ONE_DAY)
    each = len(days) // len(starts)
    return replace(weekly, calendar=DAILY, dates=days, values=np.repeat(weekly.values / each, each))


def _without_short_sums(sums: Array, regular: Regular, placement: Placement, notes: list[str]) -> Array:
    lacking = np.bincount(placement.slots, np.isnan(regular.values), len(sums)) * ~np.isnan(sums)
    is_short = lacking > MOST_LACKING * np.bincount(placement.slots, minlength=len(sums))
    if is_short.any():
        notes.append(f"Took no sum for {counted(is_short.sum(), 'period')} in which over a tenth is missing.")
    if slight := np.count_nonzero(lacking[~is_short]):
        notes.append(f"In {counted(slight, 'period')}, the few missing values add nothing.")
    return np.where(is_short, np.nan, sums)


def mask(data: pd.Series, calendar: Calendar | None, how: ReadOptions, notes: list[str]) -> list[pd.Series]:
    """The series with the chosen stretches missing, and the values that they held."""
    if not how.masked:
        return [data, data.iloc[:0]]
    is_masked = np.zeros(len(data), dtype=bool)
    for since, until in how.masked:
        is_masked |= (is_inside := _touched(data.index, calendar, since, until))
        if data[is_inside].isna().all():
            notes.append(f"The stretch from {since} to {until} holds no value to treat as missing.")
    if data[~is_masked].isna().all():
        raise DataError("Treating those dates as missing leaves no values. Choose a shorter stretch.")
    if count := int(data[is_masked].count()):
        notes.append(f"Treated {counted(count, 'value')} as missing, as you chose.")
    return [data.mask(is_masked), data[is_masked]]


def _touched(index: pd.Index, calendar: Calendar | None, since: str, until: str) -> Flags:
    if calendar is None or calendar.unit in ("open day", "open time"):
        return within(index.to_numpy(), since, until)
    first, last = calendar.holding(np.array([span_of(since)[0], span_of(until)[1]]))
    numbers = calendar.holding(index.to_numpy())
    return np.asarray((numbers >= first) & (numbers <= last))
