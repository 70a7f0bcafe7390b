"""An analysis carried over to a newer file, and how its old forecast fared there."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from lagscope.errors import DataError, LagscopeError
from lagscope.formatting import number, number_format
from lagscope.identify.choices import Choices
from lagscope.monitor import Monitor
from lagscope.project.analysis import Analysis, reading_of
from lagscope.project.file import Named
from lagscope.project.siblings import holds_many, used_by
from lagscope.reading.options import Ambiguity, ReadOptions, Source
from lagscope.series.timeseries import TimeSeries
from lagscope.wording import quoted

LEVEL = 95

# Reading options, each with the value that answers the reader's question on it.
Answers = tuple[tuple[str, Any], ...]

# The reader takes the first or the likeliest of these, which a newer file's order can change.
_FOUND_BY_PLACE = {"sheet": "sheets", "select": "series_names", "value": "value_names"}
_MOST_ANSWERS = 8


@dataclass(frozen=True, eq=False)
class Update:
    """`outcomes` has actual, forecast, lower and upper, for each forecast date that is now known."""

    analysis: Analysis
    before: TimeSeries
    after: TimeSeries
    outcomes: pd.DataFrame
    notes: tuple[str, ...]

    @property
    def verdict(self) -> str | None:
        if self.outcomes.empty:
            return None
        actual, forecast, lower, upper = (column for _, column in self.outcomes.items())
        errors, inside = forecast - actual, int(actual.between(lower, upper).sum())
        miss = number(errors.abs().mean(), number_format(errors.abs().mean()))
        share = (
            f" ({errors.abs().sum() / actual.abs().sum():.1%} of the actual values)" if actual.any() else ""
        )
        return (
            f"The old forecast was off by {miss} on average{share}, and too high on "
            f"{int((errors > 0).sum())} of {len(errors)} dates. "
            f"Its {LEVEL}% interval held {inside} of {len(errors)}."
        )


def update(old: Analysis, source: Source, answers: Answers = (), *, monitor: Monitor | None = None) -> Update:
    """The model stays as it was, even where it was only suggested, and is fitted again to the new data."""
    new = carried_over(old, source, answers, monitor)
    before, after = old.reading().series, new.reading().series
    notes = _changes(before, after)
    if old.read_options.until:
        notes.append(f"The series no longer stops at {old.read_options.until}.")
    if old.read_options.last_row and not new.read_options.last_row:
        notes.append(f"The table no longer stops at row {old.read_options.last_row:,}.")
    try:
        band = old.outlook(monitor).band(LEVEL)
    except LagscopeError as error:
        notes.append(f"There was no old forecast to check. {error}")
        return Update(new, before, after, pd.DataFrame(), tuple(notes))
    outcomes = band.assign(actual=after.data.reindex(band.index)).dropna()
    return Update(new, before, after, outcomes[["actual", *band.columns]], tuple(notes))


def carried_over(old: Analysis, source: Source, answers: Answers, monitor: Monitor | None) -> Analysis:
    """The same series in the newer file, wherever it now stands. An untouched one of many stays automatic."""
    before = old.reading()
    options = replace(replace(old.read_options, until=None, last_row=None), **dict(answers))
    for name in _FOUND_BY_PLACE:
        options = _held_guess(name, getattr(before.used, name), source, options)
    _check_same_series(before.series, reading_of(source, options).series, source)
    is_automatic = old.method != old.forecast.method or holds_many(before, old.plan)
    if old.choices != Choices() or old.model_for_all or not is_automatic:
        old = old.with_model(old.spec(monitor))
    return replace(old, source=source, read_options=options)


def others_carried_over(
    others: Sequence[Named], source: Source, answers: Answers, *, monitor: Monitor | None = None
) -> list[Named]:
    """Those of the old file's other analyses whose series the newer file has."""
    spelling = tuple(answer for answer in answers if answer[0] not in _FOUND_BY_PLACE)
    carried = []
    for other in others:
        with suppress(LagscopeError):
            new = carried_over(other.analysis, source, spelling, monitor)
            if new.reading().series.data.name == other.analysis.reading().series.data.name:
                carried.append(Named(new, other.name))
    return carried


def _held_guess(name: str, wanted: str | None, source: Source, options: ReadOptions) -> ReadOptions:
    """With this guess of the reader's held at `wanted`, if the newer file would lead it to another."""
    if wanted is None or getattr(options, name) is not None:
        return options
    held = options.updated({name: wanted})
    try:
        guessed = reading_of(source, options)
    except DataError:
        # The series that it would take may be unreadable, and the wanted one fine.
        return held if used_by(Analysis(source, held)) else options
    offered = getattr(guessed, _FOUND_BY_PLACE[name])
    if getattr(guessed.used, name) == wanted:
        return options
    if wanted in offered:
        return held
    if len(offered) > 1 and name != "sheet":
        answers = {other: other for other in offered[:_MOST_ANSWERS]}
        raise Ambiguity(f"{source.name} has no {quoted(wanted)}. Which takes its place?", name, answers)
    return options


def _check_same_series(before: TimeSeries, after: TimeSeries, source: Source) -> None:
    if before.data.index.dtype.kind != after.data.index.dtype.kind or before.frequency != after.frequency:
        raise DataError(
            f"{source.name} has another calendar ({after.frequency}) than the project ({before.frequency}). "
            "To start afresh on it, upload it on the Data page."
        )


def _changes(before: TimeSeries, after: TimeSeries) -> list[str]:
    notes = []
    if before.data.name != after.data.name:
        notes.append(
            f"The series was {before.data.name!r}, and is now {after.data.name!r}. Check it on the Data page."
        )
    added = after.data[after.data.index > before.data.index[-1]].count()
    notes.append(
        f"New values: {added:,}." if added else "The file has no values after the project's last date."
    )
    shared = pd.concat([before.data, after.data], axis=1, join="inner", keys=["before", "after"]).dropna()
    if revised := int((shared["before"] != shared["after"]).sum()):
        notes.append(f"Earlier values that were revised: {revised:,}.")
    if lost := before.data.count() - len(shared):
        notes.append(f"Earlier values that the new file lacks, and the model no longer uses: {lost:,}.")
    return notes
