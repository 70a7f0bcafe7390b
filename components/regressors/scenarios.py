"""Named futures on one chart, and what each changes."""

from dataclasses import replace
from functools import partial
from itertools import count

import streamlit as st

from components import controls, guard, jobs, text
from components.chart import chart
from components.export.menu import download
from components.forecast.results import current_future, current_outlook
from components.forecast.tables import show_table
from components.regressors.state import opener
from components.workspace import Workspace
from lagscope.caching import cached
from lagscope.export.tables import scenario_table, scenario_totals_table
from lagscope.figures.forecast import scenario_figure
from lagscope.forecasting.scenarios import Comparison, compare, side_by_side
from lagscope.forecasting.totals import spans_for
from lagscope.regressors.future import Future
from lagscope.regressors.periods import date_text
from lagscope.regressors.plan import Scenario
from lagscope.regressors.scenarios import summary, typed_change, with_change

_START, _END = "the start", "the end"
_totals = cached(Comparison.totals)


def show(work: Workspace) -> None:
    future, scenarios = current_future(work), work.analysis.forecast.scenarios
    if names := list(future.inputs.columns):
        _form(work, future, names)
    else:
        st.write(
            "A scenario asks what if a regressor's future were different: no promotion, or a higher price."
        )
        opener("Add a column or events")
    for position, scenario in enumerate(scenarios):
        with st.container(horizontal=True, vertical_alignment="center"):
            with guard.sentences():
                changes = text.markdown(summary(scenario, future))
                st.markdown(f"**{text.markdown(scenario.name)}** &nbsp; {changes}", width="stretch")
            others = tuple(other for other in scenarios if other is not scenario)
            change = ("forecast.scenarios", others)
            st.button(
                "Remove", f"remove scenario {position}", type="tertiary", on_click=work.set, args=change
            )
    if scenarios and names:
        comparison = jobs.run("Comparing", compare, current_outlook(work))
        chart(scenario_figure(work.series, comparison), "scenarios", revision=len(future.index))
        _tables(work, comparison)
        analysis = work.analysis
        with st.container(horizontal=True):
            download("Scenarios by date", lambda: scenario_table(comparison), analysis, "scenarios.csv")
            totals = partial(scenario_totals_table, comparison)
            download("Scenario totals", totals, analysis, "scenario-totals.csv")


def _tables(work: Workspace, comparison: Comparison) -> None:
    planned, options = comparison.planned, comparison.planned.options
    spans, kind = spans_for(planned.table.index, work.series.step), "Average" if options.average else "Total"
    controls.setting(
        st.segmented_control,
        f"{kind}s over each",
        "forecast.totals_by",
        list(dict.fromkeys([*spans, options.totals_by])),
        format_func=str.title,
        required=True,
    )
    if options.totals_by != "horizon":
        table = side_by_side(jobs.run("Adding up", _totals, comparison, options.totals_by))
        with st.container(key="scenario_totals"):
            show_table(table, {name: name for name in table.columns}, options.totals_by.title())
    bounds = {side: f"{side.title()} {options.level:g}%" for side in ("lower", "upper")}
    whole = jobs.run("Adding up", _totals, comparison, "horizon").droplevel("period")
    show_table(whole, {"total": kind, "difference": "Difference", **bounds}, "Whole horizon")
    means = " Totals add mean forecasts, since medians do not add up." if planned.model.is_skewed else ""
    st.caption(
        f"By {text.markdown(planned.label)}.{means} The interval is the difference's, and comes from the "
        "uncertainty of the effects."
    )
    with st.expander("Forecasts by date"):
        forecasts = comparison.forecasts
        show_table(forecasts, {name: name for name in forecasts.columns}, "Date")


def _unused_name(scenarios: tuple[Scenario, ...]) -> str:
    taken = {scenario.name for scenario in scenarios}
    return next(name for number in count(len(scenarios) + 1) if (name := f"Scenario {number}") not in taken)


def _form(work: Workspace, future: Future, names: list[str]) -> None:
    dates = [date_text(date) for date in future.index]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "Scenario",
            key="scenario_name",
            placeholder="No promotion",
            max_chars=60,
            help="Use a name again to add another change to that scenario.",
        )
        regressor = st.selectbox("Set", names, key="scenario_regressor")
        levels = future.values[regressor].levels if regressor in future.values else ()
        if levels:
            st.selectbox("to", levels, key="scenario_level", width=130)
        else:
            explanation = "A value, or a change from the plan such as +10% or -5%."
            st.text_input("to", "0", key="scenario_value", width=100, help=explanation)
        st.selectbox("from", [_START, *dates], key="scenario_from", width=160)
        explanation = "The end follows the horizon, however long it becomes."
        st.selectbox("until", [_END, *dates], key="scenario_until", width=160, help=explanation)

        def add() -> None:
            # Read afresh: a name that was typed just before the click is newer than this run.
            state, scenarios = st.session_state, work.analysis.forecast.scenarios
            first, last = (
                state[key] if state[key] in dates else None for key in ("scenario_from", "scenario_until")
            )
            if first and last:
                first, last = sorted((first, last), key=dates.index)
            change = typed_change(future, regressor, state["scenario_level" if levels else "scenario_value"])
            title = state["scenario_name"].strip() or _unused_name(scenarios)
            work.set(
                "forecast.scenarios", with_change(scenarios, title, replace(change, first=first, last=last))
            )
            state["scenario_name"] = ""

        st.button("Add", key="add_scenario", icon=":material/add:", on_click=guard.safely(add, "scenario"))
    guard.refusal("scenario")
