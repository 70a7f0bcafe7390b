"""Uploaded regressors: their files, what they cover, and how they are matched."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import streamlit as st

from components import controls, questions, remedies, text
from components.chart import chart
from components.forecast.results import wanted_horizon
from components.regressors.state import term_choice, term_setting
from components.uploader import file_input
from components.workspace import Workspace
from lagscope.caching import cached
from lagscope.errors import LagscopeError
from lagscope.figures.regressors import timeline_figure
from lagscope.reading.reader import Ambiguity, Source
from lagscope.regressors import editing
from lagscope.regressors.checks import coverage
from lagscope.regressors.design import FILLINGS
from lagscope.regressors.plan import Column, RegressorFile
from lagscope.regressors.uploaded import columns_in, contents, series_in
from lagscope.wording import counted

GAP_RULES: dict[str, str] = {"refuse": "Ask me", **{rule: remedies.LABELS[rule] for rule in FILLINGS}}
AGGREGATES = {"mean": "Their mean", "sum": "Their sum", "last": "The last", "max": "The highest"}
_COMPACT = Path(__file__).with_suffix(".css")
_REFUSED = "refused_regressor_files"
_coverage = cached(coverage)


def show(work: Workspace) -> None:
    plan = work.analysis.plan
    uploader(work, "Regressors, their future values, or a list of event dates")
    for position, file in enumerate(plan.files):
        _file(work, file, position)
    if plan.terms:
        horizon = wanted_horizon(work)
        chart(timeline_figure(_coverage(plan, work.reading, horizon), work.series.data.index[-1]), "timeline")
    if columns := plan.of_type(Column):
        with st.expander("Gaps, and files at another frequency"):
            _matching(columns)
    for note in work.design.notes:
        st.caption(text.markdown(note))


def uploader(work: Workspace, label: str) -> None:
    with st.container(key="regressor_upload"):
        _input(work, label)
    refusals(work)


def compact_uploader(work: Workspace) -> None:
    """For a row of controls. `refusals` and `waiting` belong below that row."""
    st.html(_COMPACT)
    with st.container(key="exogenous_upload", width=170):
        _input(work, "Exogenous variables")


def waiting(work: Workspace) -> None:
    """The files of which no column is chosen yet."""
    plan = work.analysis.plan
    chosen = {term.name for term in plan.terms}
    for position, file in enumerate(plan.files):
        if chosen.isdisjoint(columns_in(file, plan, work.reading)):
            _file(work, file, position)


def _input(work: Workspace, label: str) -> None:
    """It empties after each upload: the files are listed from the plan, which outlives the widget."""

    def take(sources: list[Source]) -> None:
        st.session_state[_REFUSED] = {}
        for source in sources:
            _add(work, RegressorFile(source))

    explanation = (
        "Prices, promotions, weather or a list of event dates. History and future may come in one file or "
        "two. Rows are matched by date, columns by name."
    )
    file_input(label, "regressor_upload", take, accept_multiple_files=True, help=explanation)


def refusals(work: Workspace) -> None:
    """A question waits for its answer. An error is shown once."""
    refused = st.session_state.get(_REFUSED, {})
    for position, (name, (file, error)) in enumerate(list(refused.items())):
        if isinstance(error, Ambiguity):
            questions.ask(
                error, f"answer {position}", partial(_answer, work, file, error.option), f"{name}: "
            )
        else:
            st.error(text.markdown(f"{name}: {error}"), icon=":material/error:")
            del refused[name]


def _answer(work: Workspace, file: RegressorFile, option: str, value: str) -> None:
    _add(work, replace(file, options=file.options.updated({option: value})))


def _add(work: Workspace, file: RegressorFile) -> None:
    st.session_state.setdefault(_REFUSED, {}).pop(file.source.name, None)
    try:
        work.set("plan", editing.with_file(work.analysis.plan, work.reading, file))
    except LagscopeError as error:
        st.session_state[_REFUSED][file.source.name] = file, error


def _file(work: Workspace, file: RegressorFile, position: int) -> None:
    plan, reading, read = work.analysis.plan, work.reading, contents(file)
    chosen = editing.with_columns(plan, columns_in(file, plan, reading))
    with st.container(horizontal=True, vertical_alignment="center"):
        size = f"{counted(len(read.frame), 'row')}, {counted(read.frame.shape[1], 'column')}"
        notes = text.markdown(" ".join(read.notes)) or None
        st.markdown(f"**{text.markdown(file.source.name)}** :gray[{size}]", help=notes)
        if names := series_in(file):
            controls.bind(
                st.selectbox,
                "Rows of",
                names,
                key=f"rows of {position}",
                value=file.options.select,
                store=lambda name: _add(work, editing.selected(file, name)),
                placeholder="All",
                width=170,
            )
        if chosen != plan:
            st.button(
                "Use its columns", f"use {position}", type="primary", on_click=work.set, args=("plan", chosen)
            )
        without = editing.without_file(plan, reading, file)
        if work.series.step and read.frame.index.dtype.kind == "M" and chosen != plan:
            events = editing.with_events(without, reading, file)
            st.button(
                "Use its dates as events", f"events {position}", on_click=work.set, args=("plan", events)
            )
        st.button("Remove", f"remove {position}", type="tertiary", on_click=work.set, args=("plan", without))


def _matching(columns: list[Column]) -> None:
    named = {column.name: column for column in columns}
    with st.container(horizontal=True):
        column = named[st.selectbox("Column", list(named))]
        term_choice("Dates without a value", column, "gaps", GAP_RULES)
        term_choice("Several values in one step", column, "aggregate", AGGREGATES)
    term_setting(st.toggle, "A week's or month's value holds for all of it", column, "spread")
    term_setting(st.toggle, "Text matches whatever its letter case", column, "any_case")
