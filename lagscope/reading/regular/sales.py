"""In an extract of sales by product, a day without a row is a day without a sale."""

from dataclasses import replace

import numpy as np

from lagscope.arrays import Array
from lagscope.reading.options import ReadOptions
from lagscope.reading.parsing import Parsed
from lagscope.reading.regular.adjust import within
from lagscope.reading.regular.combining import Regular, combine, make_regular
from lagscope.reading.regular.repeats import RULE_WORDS, Rows
from lagscope.reading.values.choosing import Choice
from lagscope.reading.values.panel import names_products
from lagscope.series.calendar import Stamps
from lagscope.wording import counted


def whole_file(parsed: Parsed, choice: Choice, options: ReadOptions) -> tuple[Regular | None, Stamps | None]:
    """A long file's calendar if it holds sales, and its last date. Worked out once for all its series."""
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
        span = make_regular(rows, replace(options, repeats="sum"), []) if is_wanted else None
        parsed.shared[key] = span, rows.stamps.max(keepdims=True)
    span, end = parsed.shared.get(key, (None, None))
    return span, end


def on_file_calendar(
    span: Regular, stamps: Stamps, values: Array, how: ReadOptions, notes: list[str]
) -> Regular:
    """A row without a value still leaves a gap."""
    slots, length, rule = span.positions(stamps), len(span.dates), how.repeats or "sum"
    is_inside = (slots >= 0) & (slots < length)
    rows = np.bincount(slots[is_inside], minlength=length)
    if rows.max() > 1:
        notes.append(f"The {rows.sum():,} rows were {RULE_WORDS[rule]} in each {span.calendar.name} period.")
    if empty := np.count_nonzero(rows == 0):
        notes.append(f"Took {counted(empty, 'period')} of the file without a row for it as no sale.")
    sold = np.where(
        rows > 0, combine(values[is_inside], slots[is_inside], length, rule, stamps[is_inside]), 0
    )
    return replace(span, values=sold, rule=rule if rows.max() > 1 or rule == "count" else None)
