"""A file taken through the steps that do not depend on which series is meant."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from lagscope.reading.cells.grid import Cells, plain, sample
from lagscope.reading.dates.timeline import Timeline, find_timeline
from lagscope.reading.options import Ambiguity, ReadOptions
from lagscope.reading.spelling.words import value_rank
from lagscope.reading.table.locating import Column, Table
from lagscope.reading.table.reshape import shape_table
from lagscope.reading.table.rows import dated_rows, note_skipped, undated_rows, with_dates_carried
from lagscope.reading.values.labels import Head
from lagscope.reading.values.missing_codes import find_suspects, without_codes
from lagscope.reading.values.numbers import Habits, Numbers, holds_numbers, mark_shown, read_numbers
from lagscope.reading.values.panel import FEWEST_ROWS, Panel, find_keys, key_of_log, members_of
from lagscope.reading.values.totals import labelled_totals, summed_totals
from lagscope.series.calendar import Integers

COLUMNS_JUDGED = 30
ROWS_JUDGED = 400
_BLANKS = ("", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "#N/A")


@dataclass(eq=False)
class Parsed:
    """`rows` are the table's rows that hold data, and `end` the row of the file where another table starts.

    Columns are read as numbers on demand, once each. `shared` keeps what all series of the file need.
    """

    cells: Cells
    table: Table
    timeline: Timeline | None
    rows: Integers
    options: ReadOptions
    notes: list[str]
    end: int | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    shared: dict[object, Any] = field(default_factory=dict)
    _numbers: dict[Column, Numbers] = field(default_factory=dict)

    @property
    def is_dated(self) -> bool:
        return bool(self.timeline and self.timeline.dates.has_years)

    @cached_property
    def moments(self) -> Integers:
        """A number for the date of each of `rows`. A year and its January differ."""
        if self.timeline is None:
            return self.rows
        stamps, grains = self.timeline.dates.stamps, self.timeline.dates.grains
        return stamps[self.rows].view(np.int64) + (0 if grains is None else grains[self.rows])

    @cached_property
    def undated(self) -> list[Column]:
        related = set(self.timeline.related if self.timeline else ())
        return [column for column in self.table.columns if column not in related]

    @cached_property
    def panel(self) -> Panel | None:
        options, table = self.options, self.table
        value = table.columns[-1] if table.is_turned else table.find(options.value) if options.value else None
        columns = [column for column in self.undated if column is not value]
        select = None if table.find(options.select or "") else options.select
        if options.series_by is not None:
            keys = tuple(map(table.column, options.series_by))
            return Panel(keys, self.rows, members_of(keys, self.rows)) if keys else None
        if self.timeline and (keys := find_keys(columns, self.rows, self.moments)):
            return Panel(keys, self.rows, members_of(keys, self.rows))
        is_wide = table.labels and self.timeline and set(table.labels).isdisjoint(self.timeline.columns)
        if is_wide and len(np.unique(table.rows)) > 1:  # Each row is a series, even where labels repeat.
            return Panel(table.labels, self.rows, pd.factorize(table.rows[self.rows])[0])
        if (select or self.is_dated) and (key := key_of_log(columns, self.rows, self.moments, select)):
            return Panel((key,), self.rows, members_of([key], self.rows), is_log=not table.is_turned)
        return None

    @cached_property
    def others(self) -> list[Column]:
        """The columns that neither date the rows nor name their series."""
        keys = self.panel.keys if self.panel else ()
        return [column for column in self.undated if column not in keys]

    @cached_property
    def numeric(self) -> list[Column]:
        columns = [column for column in self.others if column not in self.table.labels]
        return [column for column in columns if holds_numbers(self.data(column))]

    @property
    def apart(self) -> list[Column]:
        """The numeric columns of tables beside this one. Choosing one reads its table instead."""
        columns = self.timeline.apart if self.timeline else ()
        return [column for column in columns if holds_numbers(column.cells)]

    @cached_property
    def measures(self) -> list[Column]:
        """The numeric columns that could be series: not row numbers, codes, flags or parts of the date."""
        head, is_alone = self.numeric[:COLUMNS_JUDGED], len(self.numeric) == 1
        return [c for c in head if not self._head(c).is_label(is_alone)] + self.numeric[COLUMNS_JUDGED:]

    @cached_property
    def _numeric_set(self) -> set[Column]:
        return set(self.numeric)

    @cached_property
    def likeliest_value(self) -> Column | None:
        return min(self.measures, key=lambda column: value_rank(column.name), default=None)

    def numbers(self, column: Column) -> Numbers:
        if column not in self._numbers:
            self._numbers[column] = read_numbers(column.cells, self._habits)
        return self._numbers[column]

    def frame(self, columns: list[Column], rows: Integers) -> pd.DataFrame:
        """Floats or text. A column that only numbers the rows is left out."""
        frame = {}
        for column in columns:
            if column not in self._numeric_set:
                texts = pd.Series(plain(column.cells.take(rows)), dtype="str")
                frame[column.name] = texts.mask(texts.isin(_BLANKS)).array
            elif not self._is_row_number(column):
                frame[column.name] = self._without_codes(column, rows)
        return pd.DataFrame(frame, index=pd.RangeIndex(len(rows)))

    def _without_codes(self, column: Column, rows: Integers) -> np.ndarray:
        try:
            values = self.numbers(column).values[rows]
        except Ambiguity:
            if column is self.likeliest_value and not self.options.value:
                raise
            # Only the scale is in doubt, which changes a regressor's coefficient and nothing else.
            values = read_numbers(column.cells, Habits(".", None, None, False)).values[rows]
        suspects, given = find_suspects(values), self.options.missing_codes
        codes = None if given is None else tuple(each.code for each in suspects if each.code in given)
        return without_codes(values, suspects, codes, False, [])[0]

    def marks(self, rows: Integers) -> Integers:
        """The same number for rows with the same labels and time. A row number without a heading is none."""
        columns = (c for c in self.table.columns[:COLUMNS_JUDGED] if c not in self.measures)
        return members_of((c for c in columns if c.is_named or not self._is_row_number(c)), rows)

    def without_totals(self) -> Parsed:
        """Totals that make a whole series of a long or wide file stay, since they may be the one meant."""
        panel, value = self.panel, self.table.find(self.options.value or "") or self.likeliest_value
        is_total = np.zeros(len(self.rows), dtype=bool)
        columns = (c for c in self.undated[:COLUMNS_JUDGED] if c is not value)
        labels = [self.data(c) for c in columns if c not in self._numeric_set or c is self.table.columns[0]]
        for cells in labels:
            is_total |= labelled_totals(cells, self.moments)
        if panel and not panel.is_log:
            lengths = np.bincount(panel.members)
            is_whole = np.bincount(panel.members, is_total) == lengths
            is_total &= ~(is_whole & (lengths >= min(FEWEST_ROWS, int(lengths.max()))))[panel.members]
        elif value and not self.table.is_turned:
            with suppress(Ambiguity):
                values = self.numbers(value).values[self.rows]
                is_total = summed_totals(values, self.moments, labels, is_total)
        if not is_total.any() or is_total.all():
            return self
        note_skipped(self.table, self.rows[is_total], "of totals", self.notes)
        return replace(self, rows=self.rows[~is_total])

    def data(self, column: Column) -> pa.Array:
        return column.cells if len(self.rows) == len(column.cells) else column.cells.take(self.rows)

    @cached_property
    def _habits(self) -> Habits:
        texts = [text for column in self.numeric[:COLUMNS_JUDGED] for text in sample(column.cells, 30)]
        dates = sample(self.timeline.columns[0].cells, 5) if self.timeline else []
        is_local = any(not text[:4].isdigit() for text in dates)
        elsewhere, separator = mark_shown(texts), self.cells.separator
        if separator is None:  # A workbook's numbers have points, but 1.240 with its zero was typed as text.
            is_typed = self.options.unsure == "ask" and any(re.fullmatch(r"\d{1,3}\.\d\d0", t) for t in texts)
            elsewhere, separator, is_local = (elsewhere, ";", True) if is_typed else (".", None, False)
        options = self.options
        return Habits(options.decimal, elsewhere, separator, is_local, options.odd_cells == "digits")

    def _head(self, column: Column) -> Head:
        rows = self.rows[:ROWS_JUDGED]
        stamps = self.timeline.dates.stamps[rows] if self.timeline and self.is_dated else None
        return Head(column, plain(column.cells.take(rows)).to_pylist(), stamps)

    def _is_row_number(self, column: Column) -> bool:
        return column is self.table.columns[0] and len(self.numeric) > 1 and self._head(column).numbers_rows()


def parse_cells(cells: Cells, options: ReadOptions) -> Parsed:
    notes = []
    if not options.encoding and cells.encoding not in (None, "utf_8"):
        notes.append(f"Read the text as {cells.encoding}. If headings look wrong, choose another encoding.")
    return parse_table(cells, shape_table(cells, options, notes), options, notes)


def parse_table(cells: Cells, table: Table, options: ReadOptions, notes: list[str]) -> Parsed:
    timeline = find_timeline(table, options)
    if timeline is None:
        return Parsed(cells, table, None, undated_rows(table, notes), options, notes)
    if timeline.dates.at_one_offset and not options.local_clock:
        timeline = replace(timeline, dates=timeline.dates.at_one_offset)
    timeline = with_dates_carried(table, timeline, notes)
    rows, end = dated_rows(table, timeline, notes)
    return Parsed(cells, table, timeline, rows, options, [*notes, *timeline.dates.notes], end)
