"""Where each column's future values come from: a file, the table, or a rule."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from components import controls, guard, jobs, text
from components.export.menu import download
from components.forecast.results import wanted_horizon
from components.regressors.files import uploader
from components.regressors.state import number_setting, opener, put, term_setting
from components.workspace import Workspace
from lagscope.errors import DataError
from lagscope.export.tables import template_table
from lagscope.forecasting.outlook import future_of
from lagscope.regressors.editing import with_edits, with_rule
from lagscope.regressors.future import Future
from lagscope.regressors.periods import date_text
from lagscope.regressors.plan import Column
from lagscope.regressors.typed import typed_number
from lagscope.regressors.uploaded import value_text

RULES = {
    "given": "Uploaded or typed",
    "extend": "Uploaded, then hold",
    "off": "Uploaded, then off",
    "hold": "Hold the last value",
    "constant": "A constant",
    "forecast": "Forecast it",
}
KNOWN_HELP = (
    "A column whose future is uploaded or typed counts as a plan, and backtests use its actual values. "
    "Untick it for what is only an estimate, such as a weather forecast."
)
_CLEARED = "typed_values_cleared"


def show(work: Workspace) -> None:
    plan = work.analysis.plan
    for column in plan.of_type(Column):
        _rule(work, column)
    future = jobs.run("Carrying the regressors on", future_of, work.design, wanted_horizon(work))
    inputs = future.inputs
    if inputs.columns.empty:
        st.write("Nothing is needed here: only uploaded columns lack a future. The calendar brings its own.")
        return
    _editor(work, future, inputs)
    with st.container(horizontal=True):
        if plan.of_type(Column):
            download("Download a template", lambda: template_table(future), work.analysis, "future.csv")
        if plan.typed:
            st.button("Clear typed values", type="tertiary", on_click=_clear, args=(work,))
    uploader(work, "The filled template, or another file of future values")
    # Below the table, which would otherwise jump as the last gap is filled.
    with guard.sentences():
        future.matrix()


def shortfall(future: Future) -> None:
    if future.shortfall:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f":orange[:material/event_busy:] {text.markdown(future.shortfall)}", width="stretch")
            opener("Extend them", "Future")


def _rule(work: Workspace, column: Column) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    given = work.design.given[column.name]
    with row:
        controls.bind(
            st.selectbox,
            f"Future of {text.markdown(column.name)}",
            [choice for choice in RULES if not (given.levels and choice == "forecast")],
            key=f"future of {column.name}",
            value=column.future,
            store=lambda new: put(with_rule(column, new, given)),
            format_func=RULES.get,
            width=200,
        )
        if column.future == "constant" and given.levels:
            term_setting(st.selectbox, "Constant", column, "constant", given.levels, width=120)
        elif column.future == "constant":
            number_setting("Constant", column, "constant", given.numbers)
        controls.bind(
            st.checkbox,
            controls.marked("Known in advance", column.known is None),
            key=f"known of {column.name}",
            value=work.design.is_known(column),
            store=lambda known: put(replace(column, known=known)),
            help=KNOWN_HELP,
        )


def _editor(work: Workspace, future: Future, inputs: pd.DataFrame) -> None:
    # The editor keeps its edits under its key, which must change whenever they no longer apply.
    plan = work.analysis.plan
    key = (
        f"future {hash((work.revision, plan.terms, plan.files, len(inputs), st.session_state.get(_CLEARED)))}"
    )

    def store() -> None:
        edited = inputs.copy()
        for row, cells in st.session_state[key]["edited_rows"].items():
            for name, value in cells.items():
                if value and inputs[name].dtype.kind == "f":
                    try:
                        value = typed_number(name, value, future.bases[name][name])
                    except DataError:
                        _reset_editor()  # or the grid would show what was refused
                        raise
                edited.loc[edited.index[int(row)], name] = None if value == "" else value
        work.set("plan", with_edits(work.analysis.plan, inputs, edited))

    # Numbers are edited as text, since the grid's own editor reads 7,25 as 725.
    choices = {
        name: st.column_config.SelectboxColumn(options=future.values[name].levels)
        if inputs[name].dtype.kind != "f"
        else st.column_config.TextColumn(alignment="right")
        for name in inputs.columns
    }
    shown = inputs.map(value_text, na_action="ignore").astype("str")
    st.container(key="future_table").data_editor(
        shown.set_axis(inputs.index.map(date_text)).rename_axis(""),
        key=key,
        column_config=choices,
        disabled=["_index"],
        on_change=guard.safely(store, "future_table"),
        height=240,
        row_height=28,
        placeholder="missing",
    )
    guard.refusal("future_table")


def _reset_editor() -> None:
    st.session_state[_CLEARED] = st.session_state.get(_CLEARED, 0) + 1


def _clear(work: Workspace) -> None:
    _reset_editor()
    work.set("plan", replace(work.analysis.plan, typed=()))
