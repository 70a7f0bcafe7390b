"""The ways to bring a series in: a file, pasted cells or an example."""

from functools import cache
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import guard, text, workspace
from components.uploader import file_input
from lagscope.errors import DataError
from lagscope.figures.sparkline import HEIGHT, sparkline
from lagscope.reading.examples import EXAMPLES
from lagscope.reading.reader import Source, read

PASTED_NAME = "Pasted cells"
_REFUSED = "_refused_file"
_PASTE, _EXAMPLES = "paste_menu", "examples_menu"


def offer_data() -> None:
    """For a page that has no series yet."""
    row = st.container(horizontal=True, vertical_alignment="center")
    with row:
        _uploader()
        _paste()
    st.caption(
        "CSV, TSV or text, Excel, ODS, Parquet, JSON, Stata, SAS, zipped or not, or a Lagscope project. "
        "Titles and notes can stay in."
    )
    st.markdown("**Or take an example**")
    cards, pictures = st.container(key="example_cards"), []
    for name, example in EXAMPLES.items():
        card = cards.container(border=True, gap="xsmall", height="stretch")
        pictures.append(card.container(height=HEIGHT, border=False))
        _example_button(card, name, width="stretch")
        card.caption(example.description)
    # Last, since the first visitor waits for the examples to be read.
    for picture, name in zip(pictures, EXAMPLES, strict=True):
        picture.image(_picture(name), width="stretch")


@cache
def _picture(name: str) -> str:
    return sparkline(read(EXAMPLES[name].source).series.values)


def offer_other_data() -> None:
    """The same on one line, for a page that has a series to show."""
    _uploader()
    _paste()
    menu = st.popover("Examples", key=_EXAMPLES, on_change="rerun")
    if menu.open:
        for name, example in EXAMPLES.items():
            _example_button(menu, name, help=example.description, type="tertiary")


def offer_refused_file() -> None:
    """A file that could not be read does not displace the open one, but its options may mend it."""
    place = st.empty()
    if source := st.session_state.pop(_REFUSED, None):
        place.button(
            f"Open {text.markdown(source.name)} anyway, and say how to read it",
            key="open_anyway",
            on_click=guard.safely(lambda: workspace.current().load(source, force=True)),
        )


def _uploader() -> None:
    file_input("Data file", "upload", lambda sources: _load(sources[0]), label_visibility="collapsed")


def _paste() -> None:
    menu = st.popover("Paste", icon=":material/content_paste:", key=_PASTE, on_change="rerun")
    if menu.open:
        form = menu.form("paste_form", border=False, width=420)
        form.text_area(
            "Cells copied from a spreadsheet",
            key="pasted",
            height=200,
            placeholder="Month\tSales\nJan 2024\t120\nFeb 2024\t135",
        )
        form.form_submit_button(
            "Read these cells", type="primary", on_click=guard.safely(_load_pasted, _PASTE)
        )
        with menu:
            guard.refusal(_PASTE)


def _load_pasted() -> None:
    if not st.session_state.pasted.strip():
        raise DataError(
            "Nothing was pasted. Copy the cells in your spreadsheet, and paste them into the box."
        )
    st.session_state[_PASTE] = False
    _load(Source(PASTED_NAME, st.session_state.pasted.encode(errors="replace")))


def _example_button(place: DeltaGenerator, name: str, **options: Any) -> None:
    def load() -> None:
        st.session_state[_EXAMPLES] = False
        workspace.current().load(EXAMPLES[name].source)

    place.button(EXAMPLES[name].title, key=f"example_{name}", on_click=load, **options)


def _load(source: Source) -> None:
    try:
        workspace.current().load(source)
    except DataError as error:
        st.session_state[_REFUSED] = source
        raise DataError(f"{source.name} was not opened. {error}") from None
