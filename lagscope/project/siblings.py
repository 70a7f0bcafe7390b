"""The series of one file: which one an analysis is about, and whether there are others to forecast."""

from collections.abc import Hashable
from dataclasses import replace

from lagscope.errors import DataError
from lagscope.project.analysis import Analysis
from lagscope.reading.reader import Reading, ReadOptions
from lagscope.reading.spelling.words import LABEL_WORDS, folded, kind_of, value_rank, word_set, words_of
from lagscope.reading.values.choosing import ROW_COUNT
from lagscope.reading.values.panel import TOTAL
from lagscope.regressors.plan import Column, RegressorPlan

# These pick the values, and the two after them the calendar. The other options mend or trim one series.
PICKING = ("sheet", "value", "series_by", "select")
_SPACING = ("frequency", "resample")
_DRIVER_WORDS = word_set(
    "promo promotion discount markdown holiday event spend advertising ads budget weather rain rainfall "
    "precipitation wind windspeed sunshine cpi unemployment"
)
# The headings of a file's one target, and of an amount, rank before any other.
_TARGET, _ANY_OTHER = value_rank("y"), value_rank("")
_COLUMNS_JUDGED = 30


def used_by(analysis: Analysis) -> ReadOptions | None:
    """Its reading options with every guess filled in, if they read the file."""
    try:
        return analysis.reading().used
    except DataError:
        return None


def series_key(used: ReadOptions) -> Hashable:
    """Equal for two readings of one series of a file. `used` has every guess filled in."""
    return tuple(getattr(used, name) for name in (*PICKING, *_SPACING))


def without_foreign_masks(options: ReadOptions, used: ReadOptions, before: ReadOptions) -> ReadOptions:
    """A closure of the series that was read as `before` says nothing of other values."""
    is_same = all(getattr(used, name) == getattr(before, name) for name in PICKING)
    return options if is_same else replace(options, masked=())


def opening(analysis: Analysis) -> Analysis:
    """A new file of sales by product opens on their total, as a log does, since its first item is any."""
    used = used_by(analysis) if analysis == Analysis(analysis.source) else None
    if used and used.empty == "unsold" and len(analysis.reading().series_names) > 1:
        total = Analysis(analysis.source, ReadOptions(select=TOTAL))
        return total if used_by(total) else analysis
    return analysis


def holds_many(reading: Reading, plan: RegressorPlan) -> bool:
    """It reads nothing. The columns of a log are the sides of one sale, and not series."""
    if reading.series_names:
        return len(reading.series_names) > 1
    value = reading.used.value or ""
    if reading.used.repeats in ("sum", "count") or value_rank(value) == _TARGET:
        return False
    taken = {folded(name) for name in (value, ROW_COUNT, *(term.name for term in plan.of_type(Column)))}
    others = [name for name in reading.value_names[:_COLUMNS_JUDGED] if folded(name) not in taken]
    rest = [name for name in others if not _explains(name, value, reading)]
    if len(rest) < len(others) and value_rank(value) < _ANY_OTHER:
        # Beside an amount and its plain regressors, only another amount is a series.
        return any(kind_of(name) == "amount" for name in rest)
    return bool(rest)


def _explains(name: str, value: str, reading: Reading) -> bool:
    """Whether the column is plainly a regressor or a label, by its heading or as a flag."""
    if name not in reading.columns or reading.columns[name].dropna().isin((0, 1)).all():
        return True
    own_words = set(words_of(name)) - set(words_of(value))
    is_level = kind_of(name) in ("level", "price") and kind_of(value) not in ("level", "price")
    return is_level or not own_words.isdisjoint(_DRIVER_WORDS | LABEL_WORDS)
