"""Find the table among titles, comments and notes, and name its columns."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lagscope.errors import DataError
from lagscope.reading.cells.grid import ABSENT, Cells, matches, spread
from lagscope.reading.options import ReadOptions
from lagscope.reading.spelling.patterns import is_figure, is_word
from lagscope.reading.spelling.words import bare, find_name, is_about_time
from lagscope.series.calendar import Flags, Integers
from lagscope.wording import counted, named, quoted

ROWS_JUDGED = 150
COLUMNS_JUDGED = 30
# A column is one of figures when they are at least this share of what it holds.
FIGURE_SHARE = 0.3
# With this share of the fullest column's figures, or fewer, a column may only hold a figure from a note.
STRAY_SHARE = 0.2
# A block of figures with fewer rows than this, above another heading, is metadata.
ROWS_OF_A_BODY = 5
HEADER_ROWS = 12

_UNIT = re.compile(r"(?i)^(\(.*\)|\[.*\]|in .*|.{0,8}[=%°].{0,8}|units?)$")


@dataclass(frozen=True, eq=False)
class Column:
    """`aliases` are the other headings above it. `name` is made up when `is_named` is false."""

    name: str
    cells: pa.Array
    aliases: tuple[str, ...] = ()
    is_named: bool = True
    place: int | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """`rows` holds each row's number in the file. A wide table has `labels`, and values at `across`."""

    columns: tuple[Column, ...]
    rows: Integers
    header_row: int
    labels: tuple[Column, ...] = ()
    across: tuple[int, ...] = ()

    @property
    def is_turned(self) -> bool:
        return bool(self.across)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def find(self, name: str) -> Column | None:
        if not name or name in self._by_name:
            return self._by_name.get(name)
        if re.fullmatch(r"#[1-9][0-9]{0,4}", name):
            return next((column for column in self.columns if column.place == int(name[1:]) - 1), None)
        position = find_name(name, [column.name for column in self.columns])
        if position is not None:
            return self.columns[position]
        found = [column for column in self.columns if find_name(name, column.aliases) is not None]
        return found[0] if len(found) == 1 else None

    def column(self, name: str) -> Column:
        found = self.find(name)
        if found is None:
            names = [column.name for column in self.columns]
            raise DataError(f"The file has no column {quoted(name)}. Its columns are {named(names, 12)}.")
        return found


@dataclass(frozen=True, eq=False)
class Layout:
    """Positions in the cells: the rows that may be headings, the rows below them, and the columns in use."""

    above: Integers
    body: Integers
    columns: Integers


def find_layout(cells: Cells, options: ReadOptions) -> Layout:
    is_used = cells.filled.any(axis=1)
    if not is_used.any():
        raise DataError("The file is empty. Choose one with a column of numbers.")
    is_data = is_used & ~_comments(cells)
    is_data[options.last_row or len(is_data) :] = False
    header_row = cells.header_row if options.header_row is None else options.header_row
    start = _first_data_row(cells, np.flatnonzero(is_data)) if header_row is None else header_row
    if start < 0 or not is_data[start:].any():
        raise DataError("The file has no rows of numbers below its headings. Choose one that has.")
    body = start + np.flatnonzero(is_data[start:])
    above = _rows_above(cells, start) if header_row is None else np.arange(header_row)[-1:]
    return Layout(above, body, np.flatnonzero((cells.filled[start:] & is_data[start:, None]).any(axis=0)))


def name_columns(cells: Cells, layout: Layout, notes: list[str]) -> Table:
    headings = [_headings(cells, row, layout) for row in layout.above]
    best = _main_heading(headings)
    names = _names(headings, best) if best is not None else [""] * len(layout.columns)
    header_row = 0 if best is None else int(layout.above[best]) + 1
    if header_row:
        _check_overflow(cells, layout, header_row - 1, names)
    note_rows_above(cells, layout.body[0], header_row - 1, notes)
    columns = []
    for position, (place, name) in enumerate(zip(layout.columns, unique_names(names), strict=True)):
        stack = [row[position] for row in headings if row[position]]
        texts = cells.take(cells.grid[layout.body, place])
        columns.append(Column(name, texts, (*stack, " ".join(stack)), bool(names[position]), int(place)))
    return Table(tuple(columns), layout.body + 1, header_row)


def note_rows_above(cells: Cells, start: int, header: int, notes: list[str]) -> None:
    skipped = [int(row) for row in np.flatnonzero(cells.filled[:start].any(axis=1)) if row != header]
    if skipped:
        first = next((text for row in skipped[:20] for text in cells.row(row) if re.search(r"\w", text)), "")
        notes.append(f"Skipped {counted(len(skipped), 'row')} above the data, starting with {quoted(first)}.")


def unique_names(names: list[str]) -> list[str]:
    taken: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        name = name or f"Column {position}"
        while name in taken:
            name = f"{name} ({position})"
        taken[name] = None
    return list(taken)


def carried_right(row: list[str]) -> list[str]:
    """A merged heading is stored in its first cell alone."""
    return list(accumulate(row, lambda before, text: text or before, initial=""))[1:]


def _comments(cells: Cells) -> Flags:
    first = cells.take(cells.grid[:, 0])
    marked = np.asarray(pc.starts_with(first, "#").to_numpy(zero_copy_only=False))
    if marked.any():
        # An error value (#N/A) and an order number (#1001) are data.
        marked = marked & ~matches(first, r"^#([A-Z/0]{3,6}[!?]?$)")
        if matches(first, r"^#\w*\d+$").mean() > 0.5:
            return np.zeros_like(marked)
    return marked


def _first_data_row(cells: Cells, rows: Integers) -> int:
    if not len(rows):
        return -1
    used = np.flatnonzero(cells.filled[rows[spread(len(rows), 1000)]].any(axis=0))
    columns = np.union1d(used[:10], used[spread(len(used), COLUMNS_JUDGED - 10)])
    judged = np.union1d(rows[:ROWS_JUDGED], rows[spread(len(rows), ROWS_JUDGED // 2)])
    first = _first_in_block(cells.block(judged, columns))
    if first >= ROWS_JUDGED:  # Some rows before it were passed over, and the table may start among them.
        return _first_data_row(cells, rows[rows > judged[first - 1]])
    return int(judged[first])


def _first_in_block(block: list[list[str]]) -> int:
    figures = np.array([[is_figure(text) for text in row] for row in block])
    words = np.array([[is_word(text) or (text.isalpha() and not text[1:]) for text in row] for row in block])
    counts = figures.sum(axis=0)
    numeric = (counts > STRAY_SHARE * counts.max()) & (counts >= FIGURE_SHARE * (counts + words.sum(axis=0)))
    if not numeric.any():
        numeric = counts > 0
    if not numeric.any():
        raise DataError("The file has no numbers in it. Choose a table with a column of numbers.")
    anchor = int(np.argmax(numeric & (counts >= 0.9 * counts[numeric].max())))
    word_share = words[:, numeric].mean(axis=1)
    is_body = figures[:, anchor] & (word_share <= 0.5)
    is_heading = ~is_body & (word_share > 0.5)
    blocks = np.cumsum(is_heading)
    sizes = np.bincount(blocks, weights=is_body)
    is_long = sizes[blocks] >= min(ROWS_OF_A_BODY, sizes.max())
    first = int(np.argmax((is_body if is_body.any() else figures[:, anchor]) & is_long))
    return _with_empty_rows_before(first, np.asarray(figures[:, numeric].any(axis=1)), words, block)


def _with_empty_rows_before(first: int, has_figure: Flags, words: Flags, block: list[list[str]]) -> int:
    """The first rows may lack their figures. Such rows have words only where the next row has."""
    while first > 0 and not np.any(words[first - 1] & ~words[first]):
        is_marked_missing = not words[first - 1].any() and all(block[first - 1])
        if not (is_marked_missing and first > 1) and not (has_figure[first - 1] and block[first - 1][0]):
            break
        first -= 1
    return first


def _rows_above(cells: Cells, start: int) -> Integers:
    """The unbroken block of rows nearest above the data."""
    rows: list[int] = []
    for row in range(start - 1, max(start - 1 - 3 * HEADER_ROWS, -1), -1):
        texts = [text for text in cells.row(row) if text]
        if any(re.search(r"[^-=_#+*:\s]", text) for text in texts):
            rows.append(row)
        elif rows and (cells.filled[rows, 1:].any() or cells.grid.shape[1] == 1):
            break
    return np.array(rows[:HEADER_ROWS][::-1], dtype=np.int64)


def _headings(cells: Cells, row: int, layout: Layout) -> list[str]:
    texts = cells.row(row)
    if texts[0].startswith("#"):
        texts[0] = texts[0].lstrip("# ")
    length = int(np.count_nonzero(cells.grid[row] != ABSENT))
    if length == layout.columns[-1] and _has_row_names(cells, layout, texts[:length]):
        texts = ["", *texts]
    return [" ".join(texts[place].split()) for place in layout.columns]


def _has_row_names(cells: Cells, layout: Layout, headings: list[str]) -> bool:
    """R leaves the heading of its row names out, and a date and time parted by a space take two cells."""
    first = cells.take(cells.grid[layout.body[:3], 0]).to_pylist()
    is_counted = first in (["1", "2", "3"], ["0", "1", "2"])
    is_full = np.mean(cells.grid[layout.body[:100], len(headings)] != ABSENT) > 0.9
    is_shifted = cells.separator == " " or (cells.separator != "," and not is_about_time(headings[0]))
    return len(headings) > 1 and is_full and (is_counted or is_shifted)


def _main_heading(headings: list[list[str]]) -> int | None:
    """The row that names the columns best. Among equals, the nearest to the data."""

    def merit(position: int) -> tuple[float, int]:
        row = headings[position]
        names = {text for text in row[1:] or row if text and not _UNIT.match(text)}
        names_time = any(is_about_time(text) and len(text.split()) <= 2 for text in row[:2])
        is_metadata = len(row) == 2 and is_figure(row[1]) and bool(row[0])
        filled = sum(map(bool, row[1:] or row))
        bonus = 0.6 * names_time + 0.7 * (bare(row[0]) == "title") if filled else 0.0
        return len(names) + filled / 100 + bonus - 0.9 * is_metadata, position

    candidates = [position for position, row in enumerate(headings) if any(row[1:] or row)]
    return max(candidates, key=merit, default=None)


def _names(headings: list[list[str]], best: int) -> list[str]:
    """Other rows of a header fill the main row's blanks, and tell its equal names apart."""
    main, below = headings[best], headings[best + 1 :]
    neighbours = [*below, *(row for row in headings[:best][-1:] if any(row[1:]))]
    repeats = Counter(main)
    groups = [carried_right(row) for row in neighbours]
    names = []
    for position, name in enumerate(main):
        lower = [row[position] for row in below if row[position]]
        if position == 0 and lower and is_about_time(lower[-1]) and not is_about_time(name):
            name = lower[-1]
        elif not name:
            name = next((row[position] for row in neighbours if row[position]), "")
        elif repeats[name] > 1:
            qualifiers = [row[position] for row in groups if len(set(row[1:])) > 1]
            name = " ".join(filter(None, [*qualifiers[:1], name] if not below else [name, *qualifiers[:1]]))
        names.append(name)
    return names


def _check_overflow(cells: Cells, layout: Layout, header: int, names: list[str]) -> None:
    """A number such as 1,234 or 12,5 without quotation marks falls in two in a comma-separated file."""
    length = int(np.count_nonzero(cells.grid[header] != ABSENT))
    if cells.separator != "," or length > layout.columns[-1] or names[-1]:
        return
    spills = matches(cells.take(cells.grid[layout.body, length]), r"^\d+(\.\d+)?$")
    spills &= matches(cells.take(cells.grid[layout.body, length - 1]), r"\d$")
    if spills.any():
        row = int(layout.body[spills.argmax()])
        raise DataError(
            f"Row {row + 1:,} has more cells than there are headings: "
            f"{quoted(','.join(filter(None, cells.row(row))))}. "
            "If a number in it holds a comma, put it in quotation marks, or save the file with semicolons."
        )
