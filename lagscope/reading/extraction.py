"""One series out of a parsed file: the steps from its cells to a calendar."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.errors import DataError
from lagscope.reading.options import ReadOptions
from lagscope.reading.parsing import Parsed
from lagscope.reading.regular import adjust, sales
from lagscope.reading.regular.combining import Regular, combine_frame, make_regular, with_empty_periods
from lagscope.reading.regular.repeats import Rows
from lagscope.reading.table.locating import Column
from lagscope.reading.values.choosing import ROW_COUNT, choose
from lagscope.reading.values.missing_codes import find_suspects, without_codes
from lagscope.reading.values.numbers import describe
from lagscope.reading.values.panel import TOTAL
from lagscope.series.calendar import DAILY, DAY, Calendar, Flags, Integers
from lagscope.series.limits import MAX_POINTS, check_points
from lagscope.series.placing import place
from lagscope.series.spacing import calendar_named, coverage, infer_calendar
from lagscope.series.timeseries import TimeSeries
from lagscope.wording import counted, quoted


class Extract:
    """`labels` holds the date or position of each of `choice.rows`. `frequency` is before resampling."""

    def __init__(self, parsed: Parsed, options: ReadOptions) -> None:
        self.parsed, self.options, self.notes = parsed, options, list(parsed.notes)
        self.choice = choose(parsed, options, self.notes)
        values = self._values()
        self.labels, calendar = self._labels()
        self.suspects = find_suspects(values)
        is_log = bool(self.suspects) and self._is_log()
        values, self.codes = without_codes(values, self.suspects, options.missing_codes, is_log, self.notes)
        used = self._used_rows(values)
        self.frequency, self.empty = calendar.name if calendar else None, options.empty or "gaps"
        self.regular: Regular | None = None
        if self.labels.dtype.kind == "M":
            regular = self._regular(values, used)
            self.frequency = regular.calendar.name
            if options.resample:
                regular = adjust.resample(
                    regular, self.labels[used], self.empty == "unsold", options, self.notes
                )
            self.regular, calendar = regular, regular.calendar
            data = pd.Series(regular.values, calendar.index(regular.dates, "date"))
        else:
            data = self._numbered(self.labels[used], values[used])
        dated = calendar if self.regular else None
        data, self.hidden = adjust.mask(data.rename(self._name()), dated, options, self.notes)
        series = TimeSeries(data, calendar.period if calendar else 1, (), dated.step if dated else None)
        gaps = data.index[np.isnan(series.values)]
        if len(gaps) and len(gaps := gaps.difference(self.hidden.dropna().index)):
            where = f"{'the first at' if len(gaps) > 1 else 'at'} {series.label(gaps[0])}"
            self.notes.append(f"Left {counted(len(gaps), 'gap')} where there is no value, {where}.")
        self.series = replace(series, notes=tuple(self.notes))

    def other_columns(self, columns: list[Column]) -> pd.DataFrame:
        """The file's other columns on the series' calendar, running on as far as any has a value."""
        index, taken = self.series.data.index, (self.choice.column, *self.parsed.table.labels)
        frame = self.parsed.frame([column for column in columns if column not in taken], self.choice.rows)
        if not len(frame.columns):
            return pd.DataFrame(index=index)
        slots = self.regular.positions(self.labels) if self.regular else self.labels - index[0]
        is_kept = (slots >= 0) & (slots < len(index) + MAX_POINTS) & frame.notna().any(axis=1).to_numpy()
        future = int(slots[is_kept].max(initial=0)) + 1 - len(index)
        index = index.append(self.series.future_index(future)) if future > 0 else index
        return combine_frame(frame[is_kept], slots[is_kept], len(index)).set_axis(index)

    def _values(self) -> Array:
        parsed, column, rows = self.parsed, self.choice.column, self.choice.rows
        if column is None:
            return np.ones(len(rows))
        if parsed.timeline and column in parsed.timeline.columns:
            raise DataError(f"{quoted(column.name)} holds the dates. Choose another column as the value.")
        describe(parsed.numbers(column), rows, parsed.table.rows, self.options, self.notes)
        return parsed.numbers(column).values[rows]

    def _is_log(self) -> bool:
        """Whether the rows are transactions, among which −100 is a refund and 9999 a price."""
        panel, labels, kind = self.parsed.panel, self.labels, self.choice.kind
        if labels.dtype.kind != "M" or kind == "level":
            return False
        if panel and (self.choice.member == TOTAL or panel.is_log):
            return panel.is_log
        is_sparse = kind == "amount" and coverage(labels) < 0.8
        return is_sparse or not infer_calendar(labels) or len(np.unique(labels)) < 0.9 * len(labels)

    def _labels(self) -> tuple[np.ndarray, Calendar | None]:
        """Each row's date. Without real dates: its position, or its date counted from the given start."""
        parsed, rows, start = self.parsed, self.choice.rows, self.options.start
        dates = parsed.timeline.dates if parsed.timeline else None
        if dates and dates.has_years:
            return dates.stamps if len(rows) == len(dates.stamps) else dates.stamps[rows], None
        own = (DAILY if dates.is_count else infer_calendar(dates.stamps[rows])) if dates else None
        if dates and own and own.length >= DAY and len(np.unique(dates.stamps[rows])) == len(rows):
            steps, own = place(dates.stamps[rows], own).slots, None if dates.is_count else own
        else:
            # In a file of one column an empty line is a missing value, unless such lines only space the rows.
            lines, own = parsed.table.rows[rows], None
            is_list = len(parsed.table.columns) == 1 and len(rows) > 1 and np.median(np.diff(lines)) == 1
            steps = lines - lines[0] if is_list and np.diff(lines).all() else np.arange(len(rows))
        check_points(int(steps.max()) + 1)
        frequency = self.options.frequency or (own.name if own else None)
        if not start:
            taken = f"taken as {own.name}" if own else "numbered in order"
            self.notes.append(f"Found no {'calendar year' if own else 'dates'}, so the values are {taken}.")
            return steps, calendar_named(frequency) if frequency else None
        calendar = adjust.counted_calendar(start, frequency)
        stamps = adjust.dates_from(start, calendar, steps)
        self.notes.append(f"Dated the rows as {calendar.name}, from {calendar.label(stamps.min())}.")
        return stamps, calendar

    def _used_rows(self, values: Array) -> Flags | slice:
        choice, is_present = self.choice, ~np.isnan(values)
        is_used = is_present & adjust.within(self.labels, self.options.since, self.options.until)
        if is_used.all():
            return slice(None)
        if choice.column and not is_present.any():
            where = f" for {quoted(choice.member)}" if choice.member else ""
            raise DataError(f"The column {quoted(choice.column.name)} has no numbers{where}. Choose another.")
        if not is_used.any():
            raise DataError("No values lie in the chosen range of dates. Widen it.")
        if waiting := int(np.argmax(is_present)):
            self.notes.append(f"Left out {counted(waiting, 'row')} without a value at the top of the table.")
        if left_out := np.count_nonzero(is_present & ~is_used):
            self.notes.append(f"Left out {counted(left_out, 'row')} outside the chosen range.")
        return is_used

    def _regular(self, values: Array, used: Flags | slice) -> Regular:
        parsed, choice, notes, stamps = self.parsed, self.choice, self.notes, self.labels[used]
        is_total, is_log = choice.member == TOTAL, bool(parsed.panel and parsed.panel.is_log)
        rule = self.options.repeats or ("sum" if is_total and (self.options.select or not is_log) else None)
        options = replace(self.options, repeats=rule if choice.column else "count")
        options = replace(options, frequency=options.frequency or self.frequency)
        span, end = sales.whole_file(parsed, choice, options) if not (is_total and is_log) else (None, None)
        if span:
            self.empty, is_kept = "unsold", adjust.within(self.labels, options.since, options.until)
            return sales.on_file_calendar(span, self.labels[is_kept], values[is_kept], options, notes)
        counts = np.unique(stamps, return_counts=True)[1] if is_total and not is_log else np.ones(1)
        if short := np.count_nonzero(counts < counts.max()):
            notes.append(f"On {counted(short, 'date')} some series have no value to add to the total.")
        rows = Rows(stamps, values[used], choice.kind, lambda: parsed.marks(choice.rows[used]))
        regular = make_regular(rows, options, notes)
        if end is not None and not is_total and regular.positions(end)[0] >= len(regular.dates):
            last, later = map(regular.calendar.label, (regular.dates[-1], end[0]))
            notes.append(f"This series stops at {last}, though the file runs to {later}.")
        # One sparse series among many says nothing about how the file was read.
        how = replace(options, unsure="read") if choice.member else options
        regular, self.empty = with_empty_periods(regular, choice.kind, how, notes)
        return regular

    def _numbered(self, positions: Integers, values: Array) -> pd.Series:
        if self.options.resample:
            raise DataError("The series has no dates to resample by. Give its start and frequency first.")
        index = pd.RangeIndex(int(positions.min()), int(positions.max()) + 1)
        data = pd.Series(values, positions).reindex(index).set_axis(index)
        return data if self.empty == "gaps" else data.fillna(0)

    def _name(self) -> str:
        name, member = self.choice.column.name if self.choice.column else ROW_COUNT, self.choice.member
        panel, is_turned = self.parsed.panel, self.parsed.table.is_turned
        if not panel or not member or (len(panel.names) == 1 and not is_turned):
            return name
        if member == TOTAL:
            return name if panel.is_log else f"{name}, all series"
        key = f"{panel.keys[0].name} " if member.isdigit() else ""
        return member if is_turned else f"{name}, {key}{member}"
