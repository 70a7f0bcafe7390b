"""A file's cells as text, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lagscope.series.calendar import Flags, Integers
from lagscope.series.limits import check_shape

Positions = NDArray[np.int32]

# The position of the empty text that pads short rows.
ABSENT = 0
_WORTH_SLICING = 1000


@dataclass(frozen=True, eq=False)
class Cells:
    """`grid` holds a position in `texts` for each cell, so that turning the table copies no text."""

    texts: pa.Array
    grid: Positions
    separator: str | None = None
    encoding: str | None = None
    header_row: int | None = None

    @cached_property
    def filled(self) -> Flags:
        return np.asfortranarray(is_filled(self.texts).take(self.grid.T).T)

    def take(self, positions: Positions) -> pa.Array:
        positions = positions.ravel()
        if len(positions) > _WORTH_SLICING and np.all(np.diff(positions) == 1):
            return self.texts.slice(positions[0], len(positions))
        return self.texts.take(positions)

    def row(self, number: int) -> list[str]:
        return list(self.take(self.grid[number]).to_pylist())

    def block(self, rows: Integers, columns: Integers) -> list[list[str]]:
        texts = self.take(self.grid[np.ix_(rows, columns)]).to_pylist()
        return [texts[start : start + len(columns)] for start in range(0, len(texts), max(len(columns), 1))]


def pooled(columns: Sequence[pa.ChunkedArray], loose: dict[int, list[str]]) -> tuple[pa.Array, Positions]:
    """The texts and grid of a table of full columns, with `loose` rows of any length put in by number."""
    full_rows = len(columns[0]) if columns else 0
    lengths = np.fromiter(map(len, loose.values()), np.int64, len(loose))
    height, width = full_rows + len(loose), max(len(columns), int(lengths.max(initial=1)))
    check_shape(height, width)
    grid = np.full((height, width), ABSENT, dtype=np.int32, order="F")
    numbers = np.fromiter(loose, np.int64, len(loose))
    rows = np.delete(np.arange(height), numbers) if loose else slice(None)
    taken = 1 + full_rows * len(columns)
    grid[rows, : len(columns)] = np.arange(1, taken, dtype=np.int32).reshape(len(columns), full_rows).T
    places = np.arange(lengths.sum())
    grid[np.repeat(numbers, lengths), places - np.repeat(np.cumsum(lengths) - lengths, lengths)] = (
        taken + places
    )
    rest = pa.array(chain.from_iterable(loose.values()), pa.string())
    texts = (pa.array([""]), *chain.from_iterable(column.chunks for column in columns), rest)
    return pa.concat_arrays([pc.utf8_trim_whitespace(chunk) for chunk in texts]), grid


def is_filled(cells: pa.Array) -> Flags:
    if isinstance(cells, pa.DictionaryArray):
        return is_filled(cells.dictionary)[cells.indices.to_numpy()]
    return np.asarray(pc.binary_length(cells).to_numpy() > 0)


def distinct(cells: pa.Array) -> tuple[list[str], Positions]:
    """The different texts, and each cell's position among them. Work on a text is then done once."""
    encoded = cells.dictionary_encode()
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()


def plain(cells: pa.Array) -> pa.Array:
    return cells.dictionary_decode() if isinstance(cells, pa.DictionaryArray) else cells


def spread(length: int, count: int) -> Integers:
    """Up to `count` positions, evenly spread."""
    return np.arange(length) if length <= count else np.linspace(0, length - 1, count).astype(np.int64)


def sample(cells: pa.Array, count: int = 200) -> list[str]:
    """Filled cells from all along a column."""
    texts = [text for text in plain(cells.take(spread(len(cells), count))).to_pylist() if text]
    if 2 * len(texts) >= count or len(cells) <= count:
        return texts
    filled = np.flatnonzero(is_filled(cells))
    return list(plain(cells.take(filled[spread(len(filled), count)])).to_pylist())


def matches(cells: pa.Array, pattern: str) -> Flags:
    return np.asarray(pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False))
