"""Format 1 stored the user's reading options, and none of the guesses that the reader now makes otherwise."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from lagscope.errors import DataError
from lagscope.project.analysis import Analysis, reading_of
from lagscope.reading.extraction import Extract
from lagscope.reading.options import ReadOptions, Rule, Source
from lagscope.reading.parsing import Parsed
from lagscope.reading.settling import Book, parse
from lagscope.reading.spelling.words import words_of
from lagscope.reading.table.roles import role_of
from lagscope.reading.values.panel import TOTAL
from lagscope.regressors.plan import RegressorPlan
from lagscope.series.calendar import DAILY, DAY, MONDAY_TO_FRIDAY, ONE_DAY, STAMP, Calendar, Stamps
from lagscope.series.spacing import WEEKS_TO_TELL_OTHER_CLOSED_DAYS, infer_calendar
from lagscope.series.zones import wall_stamps

_AVERAGED = (
    "price close rate temp temperature level index humidity pressure speed yield ratio percent balance weight"
)


def with_earlier_guesses(analysis: Analysis) -> Analysis:
    """Those guesses become the user's choices, so that the project opens to its series and asks nothing."""
    assert analysis.source
    options = analysis.read_options
    for stage in (_table_options, _series_options, _clock_options, _calendar_options):
        options = stage(analysis.source, options)
    pins = tuple(replace(pin, plan=_plan(pin.plan)) for pin in analysis.pins)
    return replace(analysis, read_options=options, plan=_plan(analysis.plan), pins=pins)


def _plan(plan: RegressorPlan) -> RegressorPlan:
    files = (replace(file, options=_table_options(file.source, file.options)) for file in plan.files)
    return replace(plan, files=tuple(files))


def _table_options(source: Source, options: ReadOptions) -> ReadOptions:
    """One sheet was read, nothing was checked, and sums took the steps as they were."""
    options = replace(options, unsure="read", raw_sums=bool(options.resample))
    with suppress(DataError):
        book = Book(source, options)
        return replace(options, sheet=book.data_sheet().name) if len(book.names) > 1 else options
    return options


def _series_options(source: Source, options: ReadOptions) -> ReadOptions:
    with suppress(DataError):
        parsed = parse(source, options)
        if parts := _year_and_month(parsed):
            options = replace(options, date=parts)
            parsed = parse(source, options)
        if parsed.panel and parsed.panel.is_log and not options.select:
            options = replace(options, series_by=())
            parsed = parse(source, options)
        found = Extract(parsed, options)
        codes = tuple(suspect.code for suspect in found.suspects if suspect.is_evident)
        if options.missing_codes is None and codes != found.codes:
            options = replace(options, missing_codes=codes)
        if found.regular is None or found.choice.column is None:
            return options
        values = parsed.numbers(found.choice.column).values[found.choice.rows]
        is_used = ~np.isnan(values) & ~np.isin(values, options.missing_codes or codes)
        own = infer_calendar(found.labels[is_used])
        is_in_months = found.regular.calendar.unit == "month" and not options.frequency
        if own and is_in_months and own.name != found.frequency:
            options = replace(options, frequency=own.name)
        if found.regular.rule and not options.repeats and found.choice.member != TOTAL:
            rule = _earlier_rule(Extract(parsed, replace(options, resample=None)), values, is_used)
            options = options if rule == found.regular.rule else replace(options, repeats=rule)
    return options


def _clock_options(source: Source, options: ReadOptions) -> ReadOptions:
    """All times were given at the winter offset, and a row on a closed day was always a step."""
    with suppress(DataError):
        reading = reading_of(source, options)
        is_by_open_day = reading.used.frequency == "business-daily"
        earlier = (
            replace(options, frequency="business-daily")
            if is_by_open_day
            else replace(options, local_clock=False)
        )
        if reading_of(source, earlier).series.digest != reading.series.digest:
            return earlier
    return options


def _calendar_options(source: Source, options: ReadOptions) -> ReadOptions:
    """No opening hours were known. Seasons, lags and horizons count the closed steps too, so those stay."""
    with suppress(DataError):
        series = reading_of(source, replace(options, resample=None, masked=())).series
        earlier = series.calendar and _earlier_calendar(
            series.calendar, wall_stamps(series.data.dropna().index)
        )
        if earlier and not options.frequency:
            return replace(options, frequency=earlier.name)
    return options


def _earlier_calendar(calendar: Calendar, stamps: Stamps) -> Calendar | None:
    if calendar.unit == "open time":
        return infer_calendar(stamps) or infer_calendar(stamps.astype("datetime64[D]").astype(STAMP)) or DAILY
    is_short = stamps[-1] - stamps[0] < (7 * WEEKS_TO_TELL_OTHER_CLOSED_DAYS - 1) * ONE_DAY
    return DAILY if is_short and calendar.weekmask != MONDAY_TO_FRIDAY else None


def _year_and_month(parsed: Parsed) -> tuple[str, ...]:
    """These columns came before one of day numbers, however much finer that was."""
    if parsed.options.date or not parsed.timeline or role_of(parsed.timeline.columns[0]) != "number":
        return ()
    named = {role_of(column): column.name for column in parsed.table.columns[:40][::-1]}
    return (named["year"], named["month"]) if {"year", "month"} <= named.keys() else ()


def _earlier_rule(found: Extract, values: np.ndarray, is_used: np.ndarray) -> Rule:
    """A log was told by its values alone, and averaged under certain headings."""
    assert found.regular and found.choice.column
    slots = found.regular.positions(found.labels)
    periods = pd.Series(values)[is_used & (slots >= 0)].groupby(slots[is_used & (slots >= 0)])
    counts, conflicts = periods.size(), int((periods.nunique() > 1).sum())
    is_tally = counts.max() > 3 and (counts != counts.median()).mean() > 0.2
    are_events = found.regular.are_events and (conflicts or counts.max() > 2)
    if are_events or is_tally or conflicts > max(2, 0.1 * len(counts)):
        return "sum" if set(words_of(found.choice.column.name)).isdisjoint(_AVERAGED.split()) else "mean"
    return "mean" if conflicts and found.regular.calendar.length < DAY else "first"
