"""What was read, in sentences and tables."""

import pandas as pd
import streamlit as st

from components import guard, text
from components.data.changes import change
from lagscope.reading.examples import example_of
from lagscope.reading.reader import Reading, Source
from lagscope.series.timeseries import TimeSeries
from lagscope.wording import counted

PREVIEW_ROWS = 2000
PREVIEW_COLUMNS = 30
TABLE_HEIGHT = 280
# With fewer values than this, no model can be told from another.
FEW_VALUES = 12


def verdict(series: TimeSeries) -> None:
    data = series.data
    count = int(data.count())
    first, last = (series.label(date) for date in data.index[[0, -1]])
    span = "without dates" if series.step is None else f"{series.frequency}, from {first} to {last}"
    gaps = f"{len(data) - count:,} missing" if count < len(data) else "none missing"
    caution = " That is too few for most models." if count < FEW_VALUES else ""
    facts = f"{counted(count, 'value')}, {span}, with {gaps}.{caution}"
    st.markdown(f"**{text.markdown(data.name)}**: {facts}", width="stretch")


def notes(source: Source, reading: Reading) -> None:
    if reading.series.notes:
        st.markdown("\n".join(f"- :small[{text.markdown(note)}]" for note in reading.series.notes))
    else:
        st.caption("Nothing was skipped, merged or assumed.")
    _suspects(reading)
    if example := example_of(source):
        st.caption(f"Source: {example.credit}")


def preview(reading: Reading) -> None:
    series, others = reading.series, reading.columns.iloc[:, :PREVIEW_COLUMNS]
    half = PREVIEW_ROWS // 2
    rows = others if len(others) <= PREVIEW_ROWS else pd.concat([others[:half], others[-half:]])
    table = pd.concat([series.data.reindex(rows.index), rows], axis=1)
    table.index = pd.Index(
        [series.label(date) for date in table.index], name="Date" if series.step else "Row"
    )
    st.dataframe(table.loc[:, ~table.columns.duplicated()], height=TABLE_HEIGHT, placeholder="")
    if len(rows) < len(others):
        st.caption(f"The first and the last {half:,} of {len(others):,} rows.")


def _suspects(reading: Reading) -> None:
    accepted = reading.used.missing_codes or ()
    row = st.container(horizontal=True) if reading.suspects else st.empty()
    for suspect in reading.suspects:
        code = suspect.code
        label = f"Keep {code:g} as a number" if code in accepted else f"Treat {code:g} as missing"
        codes = tuple(sorted(set(accepted) ^ {code}))
        with row:
            guard.button(label, f"code_{code:g}", change, kwargs={"missing_codes": codes})
