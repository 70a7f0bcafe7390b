"""The ways to bring a series in."""

import streamlit as st

from components import guard, workspace
from lagscope.series.examples import EXAMPLES
from lagscope.series.reading import Source


def offer_data() -> None:
    st.file_uploader("Data file", key="upload", on_change=guard.safely(_load_upload))
    row = st.container(horizontal=True)
    for example in EXAMPLES.values():
        row.button(example.title, on_click=workspace.current().load, args=(example.source,))


def _load_upload() -> None:
    if file := st.session_state.upload:
        workspace.current().load(Source(file.name, file.getvalue()))
