"""Which series of a file add up, and under which labels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagscope.reading.reader import Collection
from lagscope.reading.spelling.words import ONLY_TOTAL, kind_of
from lagscope.reading.table.locating import Column
from lagscope.reading.values.choosing import choose
from lagscope.reading.values.panel import BLANK, Panel, members_of
from lagscope.reading.values.totals import total_members

ALL_SERIES = "All series"
MOST_LABEL_COLUMNS = 30
# Columns of fractions whose sizes differ more than this are taken to be in different units.
ALIKE_SIZES = 30


@dataclass(frozen=True, eq=False)
class Groups:
    """`parts` are the series that add up: none for prices or rates, and never a total that the file holds.

    `labels` has a row a series, and a column for each way in which the file groups them.
    """

    parts: tuple[str, ...]
    labels: pd.DataFrame

    @classmethod
    def of(cls, collection: Collection, names: tuple[str, ...]) -> Groups:
        parsed = collection.parsed
        if not (panel := parsed.panel):
            return cls(_alike_columns(collection, names), pd.DataFrame(index=names))
        choice = choose(parsed, parsed.options, [])
        is_part = np.full(len(panel.names), choice.kind not in ("level", "price"))
        if choice.column:
            is_part &= ~total_members(
                panel, parsed.numbers(choice.column).values[parsed.rows], parsed.moments
            )
        columns = (*panel.keys, *(c for c in parsed.others[:MOST_LABEL_COLUMNS] if c not in parsed.measures))
        labels = {
            column.name: [label or BLANK for label in panel.labels(column)]
            for column in columns
            if column is not choice.column and _groups_series(column, panel)
        }
        parts = tuple(name for name, is_so in zip(panel.names, is_part, strict=True) if is_so)
        return cls(parts, pd.DataFrame(labels, index=panel.names))

    def members(self) -> dict[tuple[str, str], list[str]]:
        """The series under each label column and label, after all of them together."""
        if not self.parts:
            return {}
        found, labels = {(ALL_SERIES, ALL_SERIES): list(self.parts)}, self.labels.loc[list(self.parts)]
        for heading, column in labels.items():
            found |= {(str(heading), str(label)): list(rows.index) for label, rows in column.groupby(column)}
        return found


def _groups_series(column: Column, panel: Panel) -> bool:
    """Whether each series has one label in it, which some share and some do not."""
    codes = members_of([column], panel.rows)
    pairs = np.unique(panel.members * (codes.max() + 1) + codes)
    return 0 < int(codes.max()) < len(panel.names) - 1 and len(pairs) == len(panel.names)


def _alike_columns(collection: Collection, names: tuple[str, ...]) -> tuple[str, ...]:
    parsed = collection.parsed
    columns = [column for name in names if (column := parsed.table.find(name))]
    if len(columns) < 2 or any(kind_of(name) in ("level", "price") for name in names):
        return ()
    table = parsed.frame(columns, parsed.rows).select_dtypes("number")
    is_total = np.isclose(
        table.mul(2).sub(table.sum(axis=1), axis=0).abs().sum(), 0, atol=1e-4 * table.sum().abs()
    )
    is_total &= len(table.columns) > 2
    table = table.loc[:, ~is_total & np.array([not ONLY_TOTAL.match(name) for name in table.columns])]
    sizes = table.abs().mean()
    are_counts = not (table % 1).any(axis=None)
    are_amounts = all(kind_of(name) == "amount" for name in table.columns)
    are_alike = are_counts or are_amounts or sizes.max() <= ALIKE_SIZES * sizes.min()
    return tuple(table.columns) if are_alike and len(table.columns) > 1 else ()
