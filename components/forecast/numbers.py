"""Figures in the series' units, with as many digits as are worth reading."""

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import ArrayLike

from lagscope.regressors.periods import date_text

DIGITS = 4
PLAIN_RANGE = (1e-4, 1e15)
MOST_ROWS, ROW_HEIGHT = 9, 30


def number_format(values: ArrayLike) -> str:
    """One format for figures that are read together, as both Python and st.column_config take it."""
    sizes = np.abs(np.asarray(values, dtype=np.float64))
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    size = np.median(sizes) if sizes.size else 1
    if not PLAIN_RANGE[0] < size < PLAIN_RANGE[1]:
        return f".{DIGITS - 1}e"
    return f",.{max(DIGITS - 1 - int(np.floor(np.log10(size))), 0)}f"


def show_table(table: pd.DataFrame, figures: dict[str, str], first: str, **others: object) -> None:
    """`figures` gives the headings of the columns that share one format; `first` that of the index."""
    shared = f"%{number_format(table[list(figures)])}"
    config = {
        name: st.column_config.NumberColumn(heading, format=shared) for name, heading in figures.items()
    }
    st.dataframe(
        table.set_axis(table.index.map(date_text)).rename_axis(first),
        column_config=config | others,  # type: ignore[arg-type]
        row_height=ROW_HEIGHT,
        height="auto" if len(table) <= MOST_ROWS else ROW_HEIGHT * (MOST_ROWS + 1),
        placeholder="–",
    )
