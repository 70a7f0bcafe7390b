"""What surrounds every page: the navigation, the sidebar and the guard."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import (
    chart,
    controls,
    guard,
    practice,
    project,
    shelf_menu,
    sidebar,
    tab,
    text,
    upload,
    workspace,
)
from components.browsers import BROWSERS
from components.navigation import PAGES, page
from components.workspace import Workspace
from lagscope.errors import LagscopeError
from lagscope.project.siblings import holds_many

_ICON = Path(__file__).with_name("logo.svg").read_text(encoding="utf-8")
_WORDMARK = Path(__file__).with_name("wordmark.svg").read_text(encoding="utf-8")
_SIDEBAR_WIDTH = 250
_SAVE_SECONDS = 1.0
_MODEL_PAGES = ("model", "regressors", "compare", "forecast")
_STYLE = Path(__file__).with_name("frame.css")


def show() -> None:
    # The icon comes before the navigation, or the browser would fetch the page's own from a font server.
    st.set_page_config(page_icon=_ICON, layout="wide", initial_sidebar_state=_SIDEBAR_WIDTH)
    work = workspace.current()
    work.sync()
    workspace.open_launch_file()
    is_known = tab.resume(work)
    with _autosaving(work):
        is_many = is_known and _holds_many(work)
        current = st.navigation([page(name, name != "every_series" or is_many) for name in PAGES])
        st.set_page_config(page_title=f"{current.title} · Lagscope")
        st.html(_STYLE)
        st.logo(_WORDMARK, icon_image=_ICON, size="large")
        with st.sidebar:
            tab.link(work, is_known)
        if is_known:
            _show_page(current, work)


@contextmanager
def _autosaving(work: Workspace) -> Iterator[None]:
    """Autosave comes after the page, so that no slider waits for the disk, but no later than a second."""
    BROWSERS.keep(work.browser)
    problem = sidebar.autosave_problem(work)
    timer = threading.Timer(_SAVE_SECONDS, work.browser.save)
    timer.start()
    yield
    timer.cancel()
    work.browser.save()
    if sidebar.autosave_problem(work) != problem:
        st.rerun()


def _show_page(current: st.Page, work: Workspace) -> None:
    controls.begin_page(current.url_path)
    with st.sidebar:
        sidebar.summary(work)
        model_place = st.container(gap="xxsmall")
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="tools"):
            project.menu(work)
            sidebar.undo_and_redo(work)
        practice.sidebar(work)
        shelf_menu.show(work)
        if work.analysis.source is None:
            chart.preload()
    with guard.page(sidebar.notices(work)):
        _show_with_model(current, work, model_place)


def _show_with_model(current: st.Page, work: Workspace, model_place: DeltaGenerator) -> None:
    # A suggested model takes fits and may wait for the engine, so a page that can do without it goes first.
    if current.url_path == "model":
        with suppress(LagscopeError):
            work.draft_if_slow()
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
