"""The batch's tables: its series, its totals, and how it fared."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from components import jobs, navigation, text
from components.batch.view import batch_on_request, recipe_of
from components.export.menu import download
from components.workspace import Workspace
from lagscope.batch.recipe import Recipe, name_in_batch
from lagscope.batch.result import Batch
from lagscope.batch.review import review
from lagscope.caching import cached
from lagscope.figures.sparkline import forecast_sparkline
from lagscope.project.analysis import Analysis

_CLICK, _NAMED, _OPENED = "batch_click", "batch_named", "_batch_opened"
_ROW_HEIGHT, _MOST_ROWS, _REVIEWED_ROWS = 34, 12, 7
_review = cached(review)
column = st.column_config


def follow_click() -> None:
    """A callback cannot switch pages, so it leaves that to the run after it."""
    if st.session_state.pop(_OPENED, False):
        st.switch_page(navigation.page("forecast"))


def open_series(work: Workspace, recipe: Recipe, name: str) -> None:
    """In the analysis that the series already has, if any, and with the numbers of its row."""
    fresh = recipe.analysis(name)
    for item in (work.item, *work.others_of_file):
        if name_in_batch(item.analysis, fresh) == name:
            work.switch(item)
            work.change(recipe.analysis(name, item.analysis))
            return
    work.open(fresh)


def series(work: Workspace, recipe: Recipe, batch: Batch) -> None:
    def open_named(name: str | None) -> None:
        if name is not None:
            open_series(work, recipe, name)
            st.session_state[_OPENED] = True

    def open_clicked() -> None:
        open_named(batch.ranked[st.session_state[_CLICK].row].name)

    table, style = _shown(batch), f"%{batch.style}"
    config = {
        "open": column.ButtonColumn("", width=70, key=_CLICK, on_click=open_clicked),
        "series": "Series",
        "next": column.NumberColumn("Next", format=style, help="The forecast of the first step."),
        "total": column.NumberColumn("Total", format=style, help="The forecasts over the horizon, added up."),
        "sketch": column.ImageColumn("Latest values | forecast", width=170),
        "concerns": column.TextColumn("Needs a look", width=190, help="Double-click a cell to read it all."),
        "share": column.NumberColumn("Share", format="%.1f%%", help="Of all series' total."),
        "error": column.NumberColumn(
            "Typical error",
            format=style,
            help="A step's mean miss on the last stretch, forecast from the rest.",
        ),
        "against_naive": column.NumberColumn(
            "Against naive",
            format="%.2f×",
            help="That error over the naive forecast's on the same dates. Under 1 is better than naive.",
        ),
        "model": "Model",
    }
    applies = {"share": batch.groups.parts, "concerns": any(each.concerns for each in batch.outcomes)}
    _show(table, {name: each for name, each in config.items() if applies.get(name, True)}, "batch_table")
    # The keyboard cannot press a grid's buttons.
    st.selectbox(
        "Open a series",
        [outcome.name for outcome in batch.ranked],
        index=None,
        key=_NAMED,
        on_change=lambda: open_named(st.session_state[_NAMED]),
        placeholder="Open a series by name",
        label_visibility="collapsed",
        width=320,
    )


@cached
def _shown(batch: Batch) -> pd.DataFrame:
    table = batch.table
    model = table["model"].str.removesuffix("; median")
    return table.assign(
        open="Open",
        share=100 * table["share"],
        model=model.mask(table["tuned"], "Tuned: " + model),
        sketch=pd.Series([forecast_sparkline(each.recent, each.ahead) for each in batch.ranked]),
    )


def totals(batch: Batch) -> None:
    level = f"{batch.level:g}%"
    headings = {"next": "Next", "total": "Total", "lower": f"Lower {level}", "upper": f"Upper {level}"}
    config = {"by": "By", "label": "Label", "series": "Series", **_figures(batch, headings)}
    _show(batch.totals, config, "batch_totals")
    st.caption(f"{batch.about_totals} The workbook has them by date too.")


def fared(before: Sequence[Analysis], after: Sequence[Analysis]) -> None:
    """The analyses of the old file, and of the newer one."""
    place = st.empty()
    old, new = recipe_of(before, place), recipe_of(after, place)
    if batch := batch_on_request(old, "Check"):
        result = jobs.run("Checking the old forecasts", _review, batch, new, place=place)
        st.markdown(f"**{text.markdown(result.verdict)}**")
        if len(table := result.table):
            figures = _figures(
                batch, {"actual": "Actual", "forecast": "Forecast", "error": "Mean miss a step"}
            )
            config = {"series": "Series", **figures, "held": "In the interval", "steps": "Of steps"}
            _show(table, config, "batch_review", _REVIEWED_ROWS)
            download("Download this table", lambda: table, new.shared, "last-forecast.csv")


def _figures(batch: Batch, headings: dict[str, str]) -> dict[str, Any]:
    return {
        name: column.NumberColumn(heading, format=f"%{batch.style}") for name, heading in headings.items()
    }


def _show(table: pd.DataFrame, config: dict[str, Any], key: str, most_rows: int = _MOST_ROWS) -> None:
    st.dataframe(
        table,
        key=key,
        hide_index=True,
        placeholder="–",
        row_height=_ROW_HEIGHT,
        height="content" if len(table) < most_rows else _ROW_HEIGHT * most_rows,
        column_order=list(config),
        column_config=config,
    )
