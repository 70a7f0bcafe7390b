"""Tables as CSV or Excel files. A user's text stays text in both, and is never a formula."""

import math
from collections.abc import Mapping
from datetime import datetime
from io import BytesIO
from textwrap import wrap

import pandas as pd
lazy from xlsxwriter import Workbook

from lagscope.errors import DataError
from lagscope.regressors.periods import date_text

MAX_SHEET_ROWS, MAX_SHEET_COLUMNS = 1_048_576, 16_384
# Excel has no earlier dates, and counts a 29 February 1900 that never was.
FIRST_EXCEL_DATE = datetime(1900, 3, 1)
_NARROWEST, _WIDEST = 12, 90
_ROWS_MEASURED, _LINE_HEIGHT = 200, 15
# Outside these sizes two decimals would hide the figures, or be too wide.
_ROUNDED = (0.05, 1e12)
_AS_TEXT = {"strings_to_formulas": False, "strings_to_urls": False}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_csv(table: pd.DataFrame) -> bytes:
    """In UTF-8, with every digit, and without the index."""
    safe = table.copy(deep=False)
    for position, kind in enumerate(table.dtypes):
        if kind.kind == "O":
            safe.isetitem(position, table.iloc[:, position].map(_inert).array)
    return safe.rename(columns=_inert).to_csv(index=False, lineterminator="\n").encode()


def _inert(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula. It is dropped again on upload."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def to_excel(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    if (rows := max(map(len, sheets.values()))) >= MAX_SHEET_ROWS:
        raise DataError(f"The table has {rows:,} rows, more than an Excel sheet holds. Take it as CSV.")
    content = BytesIO()
    with Workbook(content, {"in_memory": True, **_AS_TEXT}) as book:
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(table), len(table.columns) - 1)
            for position, (heading, column) in enumerate(table.items()):
                width, is_figure = _width(str(heading), column), column.dtype.kind in "fi"
                # The indent keeps a heading clear of its filter button, and text of the figures beside it.
                layout = {"align": "right", "indent": 2} if is_figure else {"align": "left", "indent": 1}
                sheet.write(0, position, heading, book.add_format({"bold": True, **layout}))
                style = {"num_format": _number_format(column), "text_wrap": width == _WIDEST, **layout}
                sheet.write_column(1, position, map(_cell, column), book.add_format(style))
                sheet.set_column(position, position, width)
                # LibreOffice does not raise a row for its wrapped text.
                for row, cell in enumerate(column if width == _WIDEST else (), 1):
                    if (lines := len(wrap(str(cell), _WIDEST - 5))) > 1:
                        sheet.set_row(row, _LINE_HEIGHT * lines)
    return content.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    if isinstance(value, pd.Timestamp):
        moment = value.tz_localize(None)
        return moment if moment >= FIRST_EXCEL_DATE else date_text(moment)
    return value


def _number_format(column: pd.Series) -> str:
    """Cells keep every digit, and show those that are worth reading."""
    if column.dtype.kind == "f":
        return "0.0%" if column.name == "share" and column.abs().max() <= 1 else _decimals(column)
    if column.dtype.kind == "b":
        return '"yes";"yes";"no"'
    if column.dtype.kind != "M":
        return "General"
    return "yyyy-mm-dd" if column.dt.normalize().equals(column) else "yyyy-mm-dd hh:mm:ss"


def _decimals(column: pd.Series) -> str:
    sizes = column.abs()[lambda sizes: sizes > 0]
    return "#,##0.00" if _ROUNDED[0] <= sizes.median() and sizes.max() < _ROUNDED[1] else "General"


def _width(heading: str, column: pd.Series) -> int:
    is_float = column.dtype.kind == "f"
    cells = (
        [f"{column.abs().clip(upper=_ROUNDED[1]).max():,.2f}"]
        if is_float
        else map(date_text, column.head(_ROWS_MEASURED))
    )
    return min(max(_NARROWEST, *(len(text) + 5 for text in (heading, *cells))), _WIDEST)


def dated(table: pd.DataFrame) -> pd.DataFrame:
    """With its index as the first column: `date`, or `step` for a series without dates."""
    name = "date" if isinstance(table.index, pd.DatetimeIndex) else "step"
    return table.reset_index(names=name, allow_duplicates=True)
