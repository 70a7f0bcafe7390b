"""In an extract of sales by product, a day without a row is a day without a sale."""

from dataclasses import dataclass, replace

import numpy as np

from lagscope.arrays import Array
from lagscope.reading.options import ReadOptions
from lagscope.reading.parsing import Parsed
from lagscope.reading.regular.adjust import within
from lagscope.reading.regular.combining import Regular, combine, make_regular
from lagscope.reading.regular.repeats import RULE_WORDS, Rows
from lagscope.reading.values.choosing import Choice
from lagscope.reading.values.panel import names_products
from lagscope.series.calendar import DAY, Flags, Stamps
from lagscope.wording import counted, listed

# Where nearly every period has this many rows, one with none at all is no chance.
BUSY_ROWS, NEARLY_EVERY = 3, 0.95
# Over years, closures this short are holidays. They stay zero, from which the forecast learns their dates.
LONGEST_HOLIDAY = 3


@dataclass(frozen=True, eq=False)
class Trade:
    """The calendar of a whole file of sales, and the periods in which nothing could be sold."""

    span: Regular
    is_closed: Flags

    @classmethod
    def of(cls, rows: Rows, options: ReadOptions) -> "Trade":
        span = make_regular(rows, replace(options, repeats="count"), [])
        is_empty, calendar = np.isnan(span.values), span.calendar
        if calendar.length < DAY or np.nanquantile(span.values, 1 - NEARLY_EVERY) < BUSY_ROWS:
            return cls(span, np.zeros_like(is_empty))
        # A weekday that is usually empty is part of the weekly pattern.
        weekday = np.arange(len(is_empty)) % (calendar.period if calendar.length == DAY else 1)
        is_closed = is_empty & (np.bincount(weekday, is_empty) <= np.bincount(weekday) / 2)[weekday]
        if calendar.length == DAY and len(is_empty) > (calendar.cycles.year or 0):
            runs = np.cumsum(~is_empty)
            is_closed &= np.bincount(runs, is_closed)[runs] > LONGEST_HOLIDAY
        return cls(span, is_closed)


def whole_file(parsed: Parsed, choice: Choice, options: ReadOptions) -> tuple[Trade | None, Stamps | None]:
    """A long file's trade if it holds sales, and its last date. Worked out once for all its series."""
    panel, column, key = parsed.panel, choice.column, (choice.column, replace(options, select=None))
    if panel and parsed.timeline and parsed.is_dated and key not in parsed.shared:
        stamps = parsed.timeline.dates.stamps[parsed.rows]
        values = parsed.numbers(column).values[parsed.rows] if column else np.ones(len(stamps))
        is_used = ~np.isnan(values) & within(stamps, options.since, options.until)
        rows = Rows(stamps[is_used], values[is_used], "amount", lambda: parsed.rows[is_used])
        is_count = rows.values.min() == 1 and not np.any(rows.values % 1)
        signs = sum((is_count, choice.kind == "amount", any(map(names_products, panel.keys))))
        are_sales = choice.kind in ("amount", "") and (panel.is_log or signs > 1) and not parsed.table.across
        is_wanted = options.empty == "unsold" or (are_sales and options.empty is None)
        parsed.shared[key] = Trade.of(rows, options) if is_wanted else None, rows.stamps.max(keepdims=True)
    trade, end = parsed.shared.get(key, (None, None))
    return trade, end


def on_file_calendar(
    trade: Trade, stamps: Stamps, values: Array, how: ReadOptions, notes: list[str]
) -> Regular:
    """A row without a value still leaves a gap."""
    span, is_closed = trade.span, trade.is_closed
    slots, length, rule = span.positions(stamps), len(span.dates), how.repeats or "sum"
    is_inside = (slots >= 0) & (slots < length)
    rows = np.bincount(slots[is_inside], minlength=length)
    if rows.max() > 1:
        notes.append(f"The {rows.sum():,} rows were {RULE_WORDS[rule]} in each {span.calendar.name} period.")
    if empty := np.count_nonzero((rows == 0) & ~is_closed):
        notes.append(f"Took {counted(empty, 'period')} of the file without a row for it as no sale.")
    if is_closed.any():
        dates = listed(map(span.calendar.label, span.dates[is_closed]), int(is_closed.sum()))
        notes.append(f"Nothing at all was sold on {dates}, which was taken as a closure.")
    sold = combine(values[is_inside], slots[is_inside], length, rule, stamps[is_inside])
    sold[(rows == 0) & ~is_closed] = 0
    return replace(span, values=sold, rule=rule if rows.max() > 1 or rule == "count" else None)
