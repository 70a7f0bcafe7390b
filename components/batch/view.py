"""The batch's controls, its result and its downloads."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import controls, jobs, text, workspace
from components.export.menu import download
from components.forecast.view import level_picker, point_picker
from components.on_request import on_request
from components.workspace import Workspace
from lagscope.batch import stored
from lagscope.batch.recipe import Recipe
from lagscope.batch.result import Batch
from lagscope.batch.running import run, with_tuned
from lagscope.caching import cached, call_key
from lagscope.export.batch import all_forecasts, batch_workbook
from lagscope.export.report.batch import report
from lagscope.export.spreadsheets import MAX_SHEET_ROWS
from lagscope.forecasting.outlook import usual_horizon
from lagscope.model.forecast import MAX_HORIZON
from lagscope.project.analysis import Analysis
from lagscope.wording import named

_AUTOMATIC, _CURRENT = "Automatic forecast", "Current model"
_run, _with_tuned, _recipe = cached(run), cached(with_tuned), cached(Recipe.saved)


def recipe_of(analyses: Sequence[Analysis], place: DeltaGenerator | None = None) -> Recipe:
    """The first is the open one."""
    return jobs.run("Listing the series", _recipe, analyses[0], tuple(analyses[1:]), place=place)


def open_analyses(work: Workspace) -> tuple[Analysis, ...]:
    return work.analysis, *(item.analysis for item in work.others_of_file)


def settings(work: Workspace) -> Recipe:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.bind(
            st.segmented_control,
            "Give each series the",
            [_AUTOMATIC, _CURRENT],
            key="batch_method",
            value=_CURRENT if work.analysis.model_for_all else _AUTOMATIC,
            store=lambda method: work.set("model_for_all", method == _CURRENT),
            required=True,
        )
        recipe = recipe_of(open_analyses(work))
        controls.setting(
            st.number_input,
            "Steps ahead",
            "forecast.horizon",
            1,
            MAX_HORIZON,
            suggested=recipe.shared.forecast.horizon or usual_horizon(work.series),
            width=150,
            help="On auto, a series whose regressors end early gets fewer.",
        )
        point_picker(work)
        level_picker(work)
    if work.analysis.model_for_all:
        about = f"{recipe.shared.spec().label} is fitted to each series."
    else:
        about = (
            "Each series gets its own blend of models. One that is often zero gets a mean rate, not SARIMA."
        )
    if names := [term.name for term in recipe.shared.plan.terms]:
        about += f" Regressors for all: {named(names)}."
    if names := [name for name, _ in recipe.tuned]:
        about += f" Tuned by you: {named(names)}."
    st.caption(text.markdown(about))
    return recipe


def batch_on_request(recipe: Recipe, verb: str = "Forecast") -> Batch | None:
    """The tuned series are forecast apart, so that a change to one does not outdate the rest."""
    why = "Each is also backtested. You can use other pages meanwhile."
    count, place = f"{len(recipe.names):,} series", st.empty()
    plain = replace(recipe, tuned=())
    autosave, batch = workspace.current().browser.autosave, None
    if autosave and call_key((plain,), {}) not in _run:
        batch = stored.load(autosave.batch(stored.name_of(plain)), plain)
    if batch is None:
        batch = on_request(
            f"{verb}ing {count}", f"{verb} {count}", _run, plain, at_once=False, lasts=True, why=why
        )
        if batch and autosave:
            autosave.keep_batch(stored.name_of(plain), stored.dump(batch))
    return batch and jobs.run("Forecasting the tuned series", _with_tuned, batch, recipe, place=place)


def verdict(recipe: Recipe, batch: Batch) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{batch.verdict}**", width="stretch")
        rows = sum(len(outcome.ahead) for outcome in batch.outcomes)
        if 0 < rows < MAX_SHEET_ROWS:
            download(
                "Excel workbook",
                lambda: batch_workbook(recipe, batch),
                recipe.shared,
                "forecasts.xlsx",
                type="primary",
                help="Every forecast, this table and the totals.",
            )
        if rows:
            download("All forecasts (CSV)", lambda: all_forecasts(batch), recipe.shared, "forecasts.csv")
            download("Report", lambda: report(recipe, batch), recipe.shared, "every-series.html")
