"""Was my file read the way I meant?"""

import streamlit as st

from components import upload, workspace
from components.chart import chart
from components.figures.series import series_figure

work = workspace.current()
st.title("Data")
upload.offer_data()
if work.analysis.source:
    chart(series_figure(work.series), key="series")
