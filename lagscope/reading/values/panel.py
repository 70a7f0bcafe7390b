"""The many series of a long or wide file, and the one that is meant."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
import pandas as pd

from lagscope.errors import DataError
from lagscope.reading.cells.grid import distinct, plain, sample
from lagscope.reading.spelling.patterns import is_number
from lagscope.reading.spelling.words import LABEL_WORDS, PRODUCT_WORDS, find_name, words_of
from lagscope.reading.table.locating import Column, unique_names
from lagscope.series.calendar import DAY, Integers
from lagscope.wording import named, quoted

TOTAL = "All series added together"
BLANK = "(blank)"
# Dates that repeat less than this are slips in one series, and not several series.
REPEATED_SHARE = 0.06
NEARLY_UNIQUE = 0.98
# A real series has a row for most dates in its span, where a customer or a receipt has few.
DENSE = 0.5
FEWEST_ROWS = 3
MOST_CANDIDATES = 30


@dataclass(frozen=True, eq=False)
class Panel:
    """`members` gives the series of each of `rows`, numbered in order of appearance.

    One that `is_log` holds sales by product or the like, and its total is the series first meant.
    """

    keys: tuple[Column, ...]
    rows: Integers
    members: Integers
    is_log: bool = False

    @cached_property
    def _sorted(self) -> tuple[Integers, Integers]:
        order = np.argsort(self.members, kind="stable")
        return self.rows[order], np.append(0, np.cumsum(np.bincount(self.members)))

    def rows_of(self, member: int) -> Integers:
        rows, edges = self._sorted
        return rows[edges[member] : edges[member + 1]]

    def first_of_fair_length(self) -> int:
        """So that a label mistyped on one row does not become the series."""
        lengths = np.bincount(self.members)
        return int(np.argmax(lengths >= min(FEWEST_ROWS, int(lengths.max()))))

    def labels(self, column: Column) -> list[str]:
        """What the column holds on each series' first row."""
        rows, edges = self._sorted
        return list(plain(column.cells.take(rows[edges[:-1]])).to_pylist())

    @cached_property
    def names(self) -> tuple[str, ...]:
        parts = zip(*map(self.labels, self.keys), strict=True)
        return tuple(unique_names([" / ".join(filter(None, part)) or BLANK for part in parts]))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    def find(self, wanted: str, columns: list[Column]) -> int | None:
        """By its name, or by any label that it alone has, such as a country's code."""
        member = self._positions.get(wanted)
        for labels in (self.names, *map(self.labels, columns)) if member is None else ():
            position = find_name(wanted, labels)
            if position is not None and Counter(labels)[labels[position]] == 1:
                return position
        return member

    def missing(self, wanted: str) -> DataError:
        near = [name for name in self.names if wanted.casefold() in name.casefold()]
        choices = named(near or self.names, 8)
        return DataError(f"No single series is named {quoted(wanted)}. Choose from {choices}.")


def members_of(keys: Iterable[Column], rows: Integers) -> Integers:
    """The same number for rows that agree in all the columns."""
    return reduce(_crossed, (_codes(key, rows) for key in keys), np.zeros(len(rows), dtype=np.int64))


def find_keys(columns: list[Column], rows: Integers, moments: Integers) -> tuple[Column, ...]:
    """The fewest columns that leave each series with one row a date. None do in a log of transactions."""
    if np.all(moments[1:] > moments[:-1]):
        return ()
    ranks = pd.factorize(moments, sort=True)[0]
    count = int(ranks.max()) + 1
    if count > (1 - REPEATED_SHARE) * len(rows):
        return ()
    candidates = {column: _codes(column, rows) for column in _labelling(columns)}
    keys: list[Column] = []
    members = np.zeros(len(rows), dtype=np.int64)
    while count < len(rows):
        best = None
        for column, codes in candidates.items():
            crossed = _crossed(members, codes)
            pairs = _distinct_pairs(crossed, ranks)
            if pairs > count * (2 - NEARLY_UNIQUE) and _is_dense(crossed, ranks, pairs):
                best, count = (column, crossed), pairs
            if count == len(rows):
                break
        if best is None:
            break
        keys.append(best[0])
        members = best[1]
    is_panel = count >= NEARLY_UNIQUE * len(rows)
    return tuple(sorted(keys, key=columns.index)) if is_panel else ()


def names_products(column: Column) -> bool:
    words = {word.removesuffix("s") for word in words_of(column.name)}
    return bool(words & PRODUCT_WORDS) and words <= PRODUCT_WORDS | LABEL_WORDS | {"name", "stock"}


def key_of_log(columns: list[Column], rows: Integers, moments: Integers, wanted: str | None) -> Column | None:
    """The column that holds the name asked for. Else, with several rows a day, one that names products."""
    candidates = sorted(_labelling(columns), key=lambda column: not names_products(column))
    for column in candidates if wanted else ():
        if find_name(str(wanted), distinct(column.cells)[0]) is not None:
            return column
    ranks = pd.factorize(moments // DAY)[0] if candidates else rows
    for column in candidates if ranks.max() < (1 - REPEATED_SHARE) * len(rows) else ():
        codes = _crossed(np.zeros_like(rows), _codes(column, rows))
        is_named = names_products(column) or not any(map(is_number, sample(column.cells, 50)))
        is_daily = 2 * ranks.max() < len(rows) and _distinct_pairs(codes, ranks) == len(rows)
        if is_named and 0 < 2 * codes.max() < len(rows) and (names_products(column) or is_daily):
            return column
    return None


def _labelling(columns: list[Column]) -> list[Column]:
    """Columns of text, then those of whole numbers."""
    samples = {column: sample(column.cells, 50) for column in columns[: 2 * MOST_CANDIDATES]}
    words = [column for column, texts in samples.items() if not all(map(is_number, texts))]
    whole = [column for column, texts in samples.items() if all(text.isalnum() for text in texts)]
    return list(dict.fromkeys([*words, *whole]))[:MOST_CANDIDATES]


def _codes(column: Column, rows: Integers) -> Integers:
    return np.asarray(column.cells.dictionary_encode().indices.to_numpy()[rows], dtype=np.int64)


def _crossed(members: Integers, codes: Integers) -> Integers:
    return np.asarray(pd.factorize(members * (codes.max() + 1) + codes)[0], dtype=np.int64)


def _distinct_pairs(members: Integers, ranks: Integers) -> int:
    pairs = np.sort(members * (ranks.max() + 1) + ranks)
    return 1 + int(np.count_nonzero(np.diff(pairs)))


def _is_dense(members: Integers, ranks: Integers, pairs: int) -> bool:
    count = int(members.max()) + 1
    first, last = np.full(count, ranks.max()), np.zeros(count, dtype=np.int64)
    np.minimum.at(first, members, ranks)
    np.maximum.at(last, members, ranks)
    spans = last - first + 1
    # Receipt numbers are dense too, but each within a moment of the whole.
    overlap = spans.sum() / (ranks.max() + 1)
    return bool(pairs >= FEWEST_ROWS * count and pairs >= DENSE * spans.sum() and overlap > 1)
