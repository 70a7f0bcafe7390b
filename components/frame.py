"""What surrounds every page: the navigation, the sidebar and the guard."""

from pathlib import Path

import streamlit as st

from components import guard, sidebar, text, upload, workspace
from components.navigation import FOLDER, PAGES, page
from components.workspace import Workspace

_ICON = Path(__file__).with_name("logo.svg").read_text(encoding="utf-8")
_WORDMARK = Path(__file__).with_name("wordmark.svg").read_text(encoding="utf-8")
_STYLE = Path(__file__).with_name("frame.css")


def show() -> None:
    st.set_page_config(layout="wide", initial_sidebar_state=250, page_icon=_ICON)
    current = st.navigation([page(name) for name in PAGES if (FOLDER / f"{name}.py").exists()])
    st.set_page_config(page_title=f"{current.title} · Lagscope")
    st.html(_STYLE)
    st.logo(_WORDMARK, icon_image=_ICON, size="large")
    work = workspace.current()
    workspace.keep()
    series_place, model_place, tools_place = (st.sidebar.container() for _ in range(3))
    with series_place:
        sidebar.summary(work)
    with tools_place:
        sidebar.way_back(work)
    guard.begin_page()
    try:
        with guard.sentences():
            current.run()
    except guard.NoSeries:
        _ask_for_data(work, current.title)
    # Last, because a first suggestion may wait for the engine, and the first pages do not need it.
    with model_place:
        sidebar.model(work)


def _ask_for_data(work: Workspace, title: str) -> None:
    st.title(title)
    if source := work.analysis.source:
        st.info(f"{text.markdown(source.name)} is not read yet. The Data page says what it needs.")
        st.page_link(page("data"))
    else:
        st.write("This page needs a series. Upload a file, or take an example.")
        upload.offer_data()
