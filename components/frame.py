"""What surrounds every page: the navigation, the sidebar and the guard."""

from pathlib import Path

import streamlit as st

from components import chart, controls, guard, practice, project, sidebar, text, upload, workspace
from components.navigation import PAGES, page
from components.workspace import Workspace
from lagscope.batch.recipe import holds_many
from lagscope.errors import LagscopeError

_ICON = Path(__file__).with_name("logo.svg").read_text(encoding="utf-8")
_WORDMARK = Path(__file__).with_name("wordmark.svg").read_text(encoding="utf-8")
_SIDEBAR_WIDTH = 250
_MODEL_PAGES = ("model", "compare", "forecast")
_STYLE = Path(__file__).with_name("frame.css")


def show() -> None:
    # The icon comes before the navigation, or the browser would fetch the page's own from a font server.
    st.set_page_config(page_icon=_ICON, layout="wide", initial_sidebar_state=_SIDEBAR_WIDTH)
    work = workspace.current()
    guard.safely(workspace.open_launch_file)()
    workspace.keep()
    current = st.navigation([page(name, name != "every_series" or _holds_many(work)) for name in PAGES])
    st.set_page_config(page_title=f"{current.title} · Lagscope")
    st.html(_STYLE)
    st.logo(_WORDMARK, icon_image=_ICON, size="large")
    controls.begin_page(current.url_path)
    with st.sidebar:
        sidebar.summary(work)
        model_place = st.container(gap="xxsmall")
        project.menu(work)
        practice.reveal(work)
        sidebar.way_back(work)
        if work.analysis.source is None:
            chart.preload()
    guard.begin_page()
    # A suggested model takes fits and may wait for the engine, so a page that can do without it goes first.
    if current.url_path in _MODEL_PAGES:
        sidebar.model(work, model_place, offers_pin=current.url_path != "model")
        _run(current, work)
    else:
        _run(current, work)
        sidebar.model(work, model_place)


def _holds_many(work: Workspace) -> bool:
    try:
        return holds_many(work.reading, work.analysis.plan)
    except LagscopeError:
        return False


def _run(current: st.Page, work: Workspace) -> None:
    try:
        with guard.sentences():
            current.run()
    except guard.NoSeries:
        _ask_for_data(work, current.title)


def _ask_for_data(work: Workspace, title: str) -> None:
    st.title(title)
    if source := work.analysis.source:
        st.info(f"{text.markdown(source.name)} is not read yet. The Data page says what it needs.")
        st.page_link(page("data"))
    else:
        st.write("This page needs a series. Upload a file, or take an example.")
        upload.offer_data()
