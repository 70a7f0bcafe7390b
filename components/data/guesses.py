"""A control for each guess that the reader makes."""

import streamlit as st

from components import workspace
from components.data.changes import choice, option
from lagscope.reading.cells.delimited import ONE_COLUMN, WIDE_SPACE
from lagscope.reading.dates.text_dates import ORDER_NAMES
from lagscope.reading.options import ReadOptions
from lagscope.reading.reader import JOINED, TOTAL, Reading
from lagscope.series.calendar import FREQUENCIES
from lagscope.series.opening import WHILE_OPEN

RULES = {
    "sum": "Add up",
    "mean": "Average",
    "first": "Take the first",
    "last": "Take the last",
    "count": "Count",
}
_DATE_ORDERS = {order: name.capitalize() for order, name in ORDER_NAMES.items()}
_DECIMALS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
_EMPTY = {"gaps": "Are gaps", "zeros": "Are zero", "unsold": "Are zero, over the whole file's dates"}
_LAYOUTS = {
    "down": "A series in each column",
    "across": "A series in each row",
    "wrapped": "One series, row after row",
}
_ODD_CELLS = {"missing": "Are missing", "digits": "Give their number"}
_SEPARATORS = {"\t": "Tab", ";": "Semicolon", "|": "Bar", ",": "Comma", " ": "Space"}
_SEPARATORS |= {WIDE_SPACE: "Two or more spaces", ONE_COLUMN: "One column"}
_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16, little-endian",
    "utf_16_be": "UTF-16, big-endian",
    "utf_32": "UTF-32",
    "cp1252": "Western European",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp949": "Korean",
    "big5": "Chinese, traditional",
    "cp1254": "Turkish",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "mac_roman": "Macintosh",
}


def main_guesses(reading: Reading) -> None:
    """Which series this is, and when."""
    used = reading.used
    with st.container(horizontal=True, vertical_alignment="bottom"):
        sheet(reading.sheets, used.sheet)
        if len(reading.series_names) > 1:
            choice("Series", "select", _as_they_are((*reading.series_names, TOTAL)), used.select)
        choice("Value", "value", _as_they_are(reading.value_names), used.value)
        explanation = "One column, or several: year and month, or date and time."
        _columns("Dates", "date", reading, placeholder="None", help=explanation)
        frequencies = [*FREQUENCIES, f"hourly{WHILE_OPEN}", *filter(None, [used.frequency])]
        words = {name: name.capitalize() for name in frequencies}
        choice("Frequency", "frequency", words, used.frequency, placeholder="Not known")
        if reading.series.step is None or used.start:
            option(
                st.text_input,
                "Start",
                "start",
                shown=used.start or "",
                placeholder="such as 2020-01",
                help="The date of the first row: 2020, 2020 Q1, 2020-01 or 2020-01-15.",
            )


def repeats(reading: Reading) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        explanation = "How the rows of one period become one value."
        choice(
            "Repeated dates",
            "repeats",
            RULES,
            reading.used.repeats,
            placeholder="There are none",
            help=explanation,
        )
        explanation = "A gap is unknown, and the model works around it. Choose zero if nothing happened then."
        choice("Periods without a value", "empty", _EMPTY, reading.used.empty, help=explanation)
        _columns("Series are told apart by", "series_by", reading, placeholder="There is one series")
        codes = [f"{code:g}" for code in reading.used.missing_codes or ()]
        option(
            st.multiselect,
            "Codes for a missing value",
            "missing_codes",
            list(dict.fromkeys([*codes, *(f"{suspect.code:g}" for suspect in reading.suspects), "0"])),
            shown=codes,
            accept_new_options=True,
            placeholder="Type a number",
        )


def spelling(used: ReadOptions, is_text: bool) -> None:
    """How the cells are laid out and written. These need no series, so they can mend a file that has none."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        option(
            st.number_input,
            "Headings in row",
            "header_row",
            0,
            shown=used.header_row,
            step=1,
            placeholder="Automatic",
            help="0 if there are none.",
        )
        option(
            st.number_input, "Last row", "last_row", 1, shown=used.last_row, step=1, placeholder="Automatic"
        )
        choice("Layout", "layout", _LAYOUTS, used.layout)
        choice("Numbers with odd marks", "odd_cells", _ODD_CELLS, used.odd_cells)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choice("Date order", "date_order", _DATE_ORDERS, used.date_order)
        choice("Decimal mark", "decimal", _DECIMALS, used.decimal)
        if is_text:
            choice("Separator", "separator", _SEPARATORS, used.separator)
            choice("Encoding", "encoding", _ENCODINGS, used.encoding)


def sheet(sheets: tuple[str, ...], shown: str | None) -> None:
    if len(sheets) > 1:
        choice("Sheet", "sheet", _as_they_are((*sheets, JOINED)), shown)


def way_back() -> None:
    if workspace.current().analysis.read_options != ReadOptions():
        st.button(
            "Back to automatic",
            key="read_reset",
            icon=":material/restart_alt:",
            type="tertiary",
            on_click=workspace.current().set,
            args=("read_options", ReadOptions()),
        )


def _columns(label: str, name: str, reading: Reading, **settings: str) -> None:
    shown = list(getattr(reading.used, name) or ())
    option(st.multiselect, label, name, reading.headings, shown=shown, **settings)


def _as_they_are(names: tuple[str, ...]) -> dict[str, str]:
    return {name: name for name in names}
