"""What an upload, a choice of columns or an edited table does to a plan."""

from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import PurePath

import numpy as np
import pandas as pd

from lagscope.errors import DataError
from lagscope.reading.reader import Reading
from lagscope.reading.spelling.words import folded
from lagscope.regressors.periods import Periods, date_text
from lagscope.regressors.plan import Column, Entry, Events, FutureRule, RegressorFile, RegressorPlan, merged
from lagscope.regressors.uploaded import Values, available, contents, series_in

MOST_FILES = 8


def with_file(plan: RegressorPlan, reading: Reading, file: RegressorFile) -> RegressorPlan:
    """A bare list of dates becomes an indicator, and a lone column is chosen. Others wait to be chosen.

    The file takes the place of an earlier version. Future values in it win over a rule and over typed values.
    Of a long file, the rows of the main file's series are taken.
    """
    if not file.options.select and reading.used.select in series_in(file):
        file = selected(file, reading.used.select)
    frame = contents(file).frame
    if frame.columns.empty:
        return with_events(plan, reading, file)
    files = (*(old for old in plan.files if not _supersedes(file, old)), file)
    if len(files) > MOST_FILES:
        raise DataError(f"There is room for {MOST_FILES} regressor files. Remove one, or join them into one.")
    offered = available(plan, reading)
    plan = replace(plan, files=files)
    if isinstance(frame.index, pd.DatetimeIndex) and reading.series.step:
        ahead = frame[
            frame.index.tz_localize(None) >= Periods.of(reading.series, 0, 0, plan.week_dates).ends[-1]
        ]
        supplied = {folded(name) for name in ahead.dropna(axis=1, how="all")}
        terms = [replace(t, future="given") for t in plan.of_type(Column) if folded(t.name) in supplied]
        typed = tuple(entry for entry in plan.typed if folded(entry.name) not in supplied)
        plan = replace(plan.with_terms(*terms), typed=typed)
    new = [name for name in available(plan, reading) if name not in offered]
    return with_columns(plan, new) if frame.shape[1] == 1 else plan


def _supersedes(new: RegressorFile, old: RegressorFile) -> bool:
    """A name alone does not make a new version: history and future are often exported under the same one."""
    if new.source.name != old.source.name:
        return False
    if new.source == old.source:
        return True
    after, before = contents(new).frame, contents(old).frame
    if not set(map(folded, before)) & set(map(folded, after)):
        return False
    if not (isinstance(after.index, pd.DatetimeIndex) and isinstance(before.index, pd.DatetimeIndex)):
        return len(after) >= len(before)
    dates = after.index.tz_localize(None)
    return bool(dates.min() <= before.index.tz_localize(None).min() <= dates.max())


def selected(file: RegressorFile, name: str | None) -> RegressorFile:
    """A long file cut down to the rows of one of its series."""
    return replace(file, options=replace(file.options, select=name))


def with_events(plan: RegressorPlan, reading: Reading, file: RegressorFile) -> RegressorPlan:
    """The file's dates as an indicator that bears its name. Planned and past dates join, in either order.

    Among several lists, the one with the likest name is joined.
    """
    dates = contents(file).frame.index
    if not isinstance(dates, pd.DatetimeIndex):
        raise DataError(f"{file.source.name} has no dates. List the events' dates, one a row.")
    new = Events(f"{PurePath(file.source.name).stem} dates", tuple(map(date_text, dates.unique())))
    periods = Periods.of(reading.series, 0, 0, plan.week_dates)
    pairs = [
        (past, planned)
        for old in plan.of_type(Events)
        for past, planned in ((old, new), (new, old))
        if periods.is_dated and _continues(past, planned, periods)
    ]
    if not pairs:
        return plan.with_terms(new)
    past, planned = max(pairs, key=lambda pair: SequenceMatcher(None, pair[0].name, pair[1].name).ratio())
    names = dict.fromkeys([*past.joined, planned.name, *planned.joined])
    joined = replace(past, dates=tuple(sorted({*past.dates, *planned.dates})), joined=tuple(names))
    return (plan if planned is new else plan.without(planned.name)).with_terms(joined)


def _continues(past: Events, planned: Events, periods: Periods) -> bool:
    """Whether `planned` has dates after the series, and within it none but the last few of `past`."""
    earlier, later = (periods.parse(each.dates).sort_values() for each in (past, planned))
    end = periods.ends[-1]
    repeated, earlier = later[later < end], earlier[earlier < end]
    is_tail = len(repeated) < len(earlier) and repeated.equals(earlier[len(earlier) - len(repeated) :])
    return len(repeated) < len(later) and is_tail


def without_file(plan: RegressorPlan, reading: Reading, file: RegressorFile) -> RegressorPlan:
    """Columns that only this file had go with it."""
    plan = replace(plan, files=tuple(kept for kept in plan.files if kept != file))
    left = {folded(name) for name in available(plan, reading)}
    return plan.without(*(term.name for term in plan.of_type(Column) if folded(term.name) not in left))


def with_columns(plan: RegressorPlan, names: list[str]) -> RegressorPlan:
    """Add the columns that are not in the plan yet."""
    chosen = {term.name for term in plan.of_type(Column)}
    return plan.with_terms(*(Column(name) for name in names if name not in chosen))


def with_rule(column: Column, rule: FutureRule, given: Values) -> Column:
    """A constant starts as the last value, for the user to change."""
    last = float(given.numbers[~np.isnan(given.numbers)][-1:].sum())
    return replace(column, future=rule, constant=given.shown(last))


def with_edits(plan: RegressorPlan, before: pd.DataFrame, after: pd.DataFrame) -> RegressorPlan:
    """Keep the cells that differ between two tables of `Future.inputs`. A cleared cell is no longer typed."""
    cells = [
        Entry(name, date_text(date), value if isinstance(value, str) or pd.isna(value) else float(value))
        for name in before.columns
        for date, old, value in zip(before.index, before[name], after[name], strict=True)
        if not (pd.isna(old) and pd.isna(value)) and (pd.isna(value) or old != value)
    ]
    return replace(
        plan, typed=tuple(entry for entry in merged(plan.typed, cells) if not pd.isna(entry.value))
    )
