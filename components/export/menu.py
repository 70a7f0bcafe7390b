"""The Export menu. Each file is built when its button is clicked, and not before."""

import re
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from components import guard, text
from components.workspace import Workspace
from lagscope.export import scripts, tables
from lagscope.export.report.analysis import report
from lagscope.export.spreadsheets import to_csv
from lagscope.forecasting.outlook import Outlook
from lagscope.forecasting.scores import Backtest
from lagscope.project.analysis import Analysis

_WIDTH = 340
_LONGEST_STEM = 60


def show(work: Workspace, outlook: Outlook | None) -> None:
    """Without an outlook, what needs no future."""
    popover = st.popover("Export", icon=":material/ios_share:", key="export_menu", on_change="rerun")
    if popover.open:
        with popover.container(width=_WIDTH, gap="xsmall"), guard.sentences():
            _offer(work, outlook)


def download(
    label: str, build: Callable[[], bytes | pd.DataFrame], analysis: Analysis, ending: str, **options: Any
) -> None:
    """The file is named after the data file, and its type follows from the `ending`. A table goes as CSV."""

    def content() -> bytes:
        return built if isinstance(built := build(), bytes) else to_csv(built)

    stem = re.sub(r"[^\w.-]+", "-", PurePath(analysis.source.name if analysis.source else "").stem)
    name = f"{stem[:_LONGEST_STEM]}-{ending}".lstrip("-.")
    options.setdefault("icon", ":material/download:")
    st.download_button(label, content, name, key=f"download {ending}", on_click="ignore", **options)


def backtest_downloads(work: Workspace, result: Backtest) -> None:
    with st.container(horizontal=True):
        download("Scores", lambda: tables.score_table(result), work.analysis, "scores.csv")
        download(
            "Forecasts at each origin", lambda: tables.origin_table(result), work.analysis, "backtest.csv"
        )


def _offer(work: Workspace, outlook: Outlook | None) -> None:
    analysis = work.analysis

    def item(label: str, icon: str, build: Callable[[], Any], ending: str, about: str = "") -> None:
        download(label, build, analysis, ending, icon=f":material/{icon}:", width="stretch")
        if about:
            st.caption(about)

    about = "One file that opens offline and prints well."
    item("Report", "article", lambda: report(analysis), "report.html", about)
    # A download cannot show a sentence, so a model without a fit has to fail here.
    fit, design = work.fit(), work.design
    item("Excel workbook", "table_view", lambda: tables.workbook(analysis), "tables.xlsx")
    if outlook:
        item("Totals (CSV)", "calendar_month", lambda: tables.totals_table(outlook), "totals.csv")
    item("Coefficients (CSV)", "functions", lambda: tables.coefficient_table(fit, design), "coefficients.csv")
    about = "The workbook holds these, the forecast and the scenarios." if outlook else ""
    item("Fitted and residuals (CSV)", "timeline", lambda: tables.fitted_table(fit), "fitted.csv", about)
    if outlook is None:
        st.caption("The forecast and the code wait for the regressors' future.")
    elif fit.is_exact:
        st.caption(
            "There is no code to export: the model fits without error, which statsmodels and R refuse."
        )
    else:
        about = "For statsmodels and base R, with the data."
        item("Python and R code", "code", lambda: scripts.bundle(analysis), "code.zip", about)
    if analysis.method != "model":
        st.caption(
            "The report and the workbook hold the forecast on show. Coefficients, residuals and code are "
            f"those of **{text.markdown(fit.spec.label)}**."
        )
