"""The reader's question about a file, with a button for each answer."""

from collections.abc import Callable

import streamlit as st

from components import text
from lagscope.reading.options import Ambiguity


def ask(doubt: Ambiguity, key: str, take: Callable[[str], None] | None = None, lead: str = "") -> str | None:
    """The value of the answer that was just clicked, which `take` gets before the run."""
    st.info(text.markdown(lead + doubt.question), icon=":material/help:")
    row, chosen = st.container(horizontal=True), None
    for number, (value, meaning) in enumerate(doubt.answers.items()):
        label = meaning if meaning == value else meaning[0].upper() + meaning[1:]
        if row.button(text.markdown(label), f"{key}_{number}", on_click=take, args=(value,)):
            chosen = value
    return chosen
